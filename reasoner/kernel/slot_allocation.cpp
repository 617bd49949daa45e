#include "reasoner/kernel/slot_allocation.hpp"

#include <algorithm>
#include <tuple>

#include <absl/container/flat_hash_map.h>

namespace ruletick::reasoner {
namespace {

/// How many operations an operation may overtake. More make longer runs, but keep more values alive than the
/// first-level cache holds.
constexpr std::size_t run_reach = 256;

/// A gate and its mirror image differ only in the order of their operands, so they can share a run.
TruthTable mirrored(TruthTable table) {
  return apply(table, input_tables[1], input_tables[0], input_tables[2]);
}
bool is_mirrored(const Operation& operation) {
  return operation.arity == 2 && mirrored(operation.table) > operation.table;
}
TruthTable table_in_run(const Operation& operation) {
  return is_mirrored(operation) ? mirrored(operation.table) : operation.table;
}

/// The operations that need an instruction. Each joins the first run of its kind that is within reach, and
/// not before its operands. In a run, chains are interleaved, as each link waits for a store.
std::vector<ValueId> order_in_runs(const Block& block) {
  struct Run {
    std::tuple<std::optional<Opcode>, TruthTable, bool> kind;
    std::size_t founder = 0;
  };
  struct Rank {
    std::size_t run = 0;
    std::size_t depth = 0;
    auto operator<=>(const Rank&) const = default;
  };
  std::vector<Run> runs;
  std::size_t first_open = 0;
  IdVector<ValueId, Rank> ranks(block.operations.size());
  std::vector<ValueId> order;
  for (const ValueId id : block.operations.ids()) {
    const Operation& operation = block.operations[id];
    if (operation.input && !WindowSlot::is_one(*operation.input)) continue;
    while (first_open < runs.size() && runs[first_open].founder + run_reach < order.size()) ++first_open;
    Rank rank{.run = first_open};
    for (const ValueId operand : operation.operands()) rank = std::max(rank, ranks[operand]);
    const Run own{.kind = {operation.opcode, table_in_run(operation), operation.input.has_value()},
                  .founder = order.size()};
    while (rank.run < runs.size() && runs[rank.run].kind != own.kind) rank = {.run = rank.run + 1};
    if (rank.run == runs.size()) runs.push_back(own);
    ranks[id] = {.run = rank.run, .depth = rank.depth + 1};
    order.push_back(id);
  }
  std::ranges::stable_sort(order, {}, [&](ValueId id) { return ranks[id]; });
  return order;
}

class SlotAllocator {
 public:
  SlotAllocator(const Block& block, std::size_t first_temporary)
      : block_(&block),
        values_(block.operations.size()),
        first_temporary_(first_temporary),
        result_{.slots = first_temporary} {
    for (const ValueId id : block.operations.ids()) {
      const Operation& operation = block.operations[id];
      for (const ValueId operand : operation.operands()) ++values_[operand].uses;
      if (!operation.input) continue;
      inputs_[*operation.input] = id;
      values_[id].slot = *operation.input;
    }
  }

  Allocation run() && {
    for (const ValueId id : order_in_runs(*block_)) compute(id);
    result_.instructions.insert(result_.instructions.end(), last_copies_.begin(), last_copies_.end());
    return std::move(result_);
  }

 private:
  struct Value {
    Slot slot{};
    std::uint32_t uses = 0;  ///< That are still to come.
  };

  [[nodiscard]] bool can_overwrite(Slot slot) const {
    const auto input = inputs_.find(slot);
    return !WindowSlot::is_one(slot) && (input == inputs_.end() || values_[input->second].uses == 0);
  }

  /// The one freed last, which is the likeliest to be in the cache.
  Slot take_temporary() {
    if (free_.empty()) return static_cast<Slot>(result_.slots++);
    const Slot slot = free_.back();
    free_.pop_back();
    return slot;
  }

  Location use(ValueId id) {
    Value& value = values_[id];
    if (--value.uses == 0 && index(value.slot) >= first_temporary_) free_.push_back(value.slot);
    return Location::of(value.slot);
  }

  /// The instruction, but for its result.
  Instruction read_operands(const Operation& operation) {
    if (operation.input) return {.operands = {Location::of(*operation.input)}};
    Instruction instruction{
        .kind = operation.opcode ? Instruction::Kind::arithmetic : Instruction::Kind::gate,
        .table = table_in_run(operation),
        .arity = operation.arity,
        .opcode = operation.opcode.value_or(Opcode{})};
    for (std::size_t i = 0; i < operation.arity; ++i)
      instruction.operands.at(i) = use(operation.values.at(i));
    if (is_mirrored(operation)) std::swap(instruction.operands[0], instruction.operands[1]);
    return instruction;
  }

  /// Straight into one of its outputs, if the block is done with what that held.
  void compute(ValueId id) {
    const Operation& operation = block_->operations[id];
    Instruction instruction = read_operands(operation);
    const auto direct =
        std::ranges::find_if(operation.outputs, [&](Slot slot) { return can_overwrite(slot); });
    Value& value = values_[id];
    value.slot = direct == operation.outputs.end() ? take_temporary() : *direct;
    instruction.result = Location::of(value.slot);
    result_.instructions.push_back(instruction);
    for (const Slot output : operation.outputs) {
      if (output == value.slot) continue;
      last_copies_.push_back({.result = Location::of(output), .operands = {instruction.result}});
      ++value.uses;
    }
  }

  const Block* block_;
  IdVector<ValueId, Value> values_;
  absl::flat_hash_map<Slot, ValueId> inputs_;
  std::vector<Slot> free_;
  std::vector<Instruction> last_copies_;  ///< To the other outputs, once every input has been read.
  std::size_t first_temporary_;
  Allocation result_;
};

}  // namespace

Allocation allocate_slots(const Block& block, std::size_t first_temporary) {
  return SlotAllocator(block, first_temporary).run();
}

}  // namespace ruletick::reasoner
