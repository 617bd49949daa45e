#include "executors.hpp"

#include <cmath>

namespace ruletick::testing {
namespace {

using reasoner::Instruction;
using reasoner::Lanes;
using reasoner::Opcode;

constexpr std::size_t model_registers = 32;

std::uint64_t model_arithmetic(Opcode opcode, std::uint64_t a, std::uint64_t b) {
  const auto x = std::bit_cast<double>(a);
  const auto y = std::bit_cast<double>(b);
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  // clang-format off
  switch (opcode.kind) {
    case Opcode::Kind::add: return bits(x + y);
    case Opcode::Kind::subtract: return bits(x - y);
    case Opcode::Kind::multiply: return bits(x * y);
    case Opcode::Kind::divide: return bits(x / y);
    case Opcode::Kind::minimum: return x < y ? a : b;
    case Opcode::Kind::maximum: return x > y ? a : b;
    case Opcode::Kind::less: return x < y ? ~std::uint64_t{0} : 0;
    case Opcode::Kind::equal_words: return a == b ? ~std::uint64_t{0} : 0;
    case Opcode::Kind::multiply_words: return a * b;
    case Opcode::Kind::root: return bits(std::sqrt(x));
    case Opcode::Kind::floor: return bits(std::floor(x));
    case Opcode::Kind::round_to_even: return bits(std::nearbyint(x));
    case Opcode::Kind::shift_left: return a << opcode.detail;
    default: return a >> opcode.detail;
  }
  // clang-format on
}

class ModelCode final : public reasoner::Code {
 public:
  explicit ModelCode(std::span<const Instruction> instructions)
      : instructions_(instructions.begin(), instructions.end()) {}

  void run(Lanes* memory, const reasoner::Sweep& sweep) const override {
    std::array<Lanes, model_registers> registers;
    for (reasoner::Sweep step = sweep; step.count-- > 0; step.move_by(step.stride)) {
      const auto word = [&](reasoner::Location location, std::size_t i) -> std::uint64_t& {
        const reasoner::Slot slot{location.number};
        if (!reasoner::WindowSlot::is_one(slot))
          return (location.in_memory ? memory : registers.data())[location.number].words[i];
        const auto place = reasoner::WindowSlot::of(slot);
        return *(static_cast<std::uint64_t*>(step.windows.at(place.window)) + place.words +
                 (place.broadcast ? 0 : i));
      };
      for (const Instruction& instruction : instructions_) {
        for (std::size_t i = 0; i < reasoner::word_count; ++i) {
          // A three-input gate reads its first operand from where its result goes.
          const std::uint64_t a =
              word(instruction.arity == 3 ? instruction.result : instruction.operands[0], i);
          const std::uint64_t b = word(instruction.operands[1], i);
          word(instruction.result, i) =
              instruction.kind == Instruction::Kind::arithmetic
                  ? model_arithmetic(instruction.opcode, a, b)
                  : reasoner::apply(instruction.table, a, b, word(instruction.operands[2], i));
        }
      }
    }
  }

 private:
  std::vector<Instruction> instructions_;
};

}  // namespace

std::vector<reasoner::Executor> tested_executors() {
  std::vector<reasoner::Executor> executors = reasoner::available_executors();
  executors.push_back(
      {.name = "model",
       .gate_width = 3,
       .registers = model_registers,
       .computes = [](Opcode opcode) { return opcode.kind != Opcode::Kind::library; },
       .translate = [](std::span<const Instruction> instructions, bool) -> std::unique_ptr<reasoner::Code> {
         return std::make_unique<ModelCode>(instructions);
       }});
  return executors;
}

}  // namespace ruletick::testing
