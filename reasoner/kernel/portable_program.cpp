#include "reasoner/kernel/portable_program.hpp"

namespace ruletick::reasoner {
namespace {

struct DecodedSlot {
  std::uint8_t base = PortableProgram::memory;
  bool broadcast = false;
  std::int32_t words = 0;
};

DecodedSlot decode_slot(Location location) {
  const Slot slot{location.number};
  if (!WindowSlot::is_one(slot)) return {.words = static_cast<std::int32_t>(index(slot) * word_count)};
  const WindowSlot place = WindowSlot::of(slot);
  return {.base = static_cast<std::uint8_t>(place.window),
          .broadcast = place.broadcast,
          .words = static_cast<std::int32_t>(place.words)};
}

}  // namespace

PortableProgram::PortableProgram(std::span<const Instruction> instructions) {
  steps.reserve(instructions.size());
  for (const Instruction& instruction : instructions) {
    const DecodedSlot result = decode_slot(instruction.result);
    const DecodedSlot first = decode_slot(instruction.operands[0]);
    const DecodedSlot second = instruction.arity < 2 ? first : decode_slot(instruction.operands[1]);
    Action action{
        .table = instruction.table, .opcode = instruction.opcode, .from = first.base, .to = result.base};
    if (instruction.kind == Instruction::Kind::arithmetic) action.kind = Kind::arithmetic;
    if (first.broadcast) action.kind = Kind::broadcast;
    if (runs.empty() || runs.back().action != action) runs.push_back({.action = action});
    ++runs.back().length;
    steps.push_back({.result = result.words, .first = first.words, .second = second.words});
  }
}

}  // namespace ruletick::reasoner
