#include "reasoner/kernel/allocation.hpp"

#include <algorithm>
#include <numeric>

#include <absl/container/flat_hash_map.h>

#include "reasoner/kernel/slot_allocation.hpp"

namespace ruletick::reasoner {
namespace {

constexpr std::uint32_t not_again = ~std::uint32_t{0};

class Allocator {
 public:
  Allocator(const Block& block, std::size_t registers, std::size_t first_spill)
      : operations_(&block.operations),
        values_(operations_->size()),
        later_uses_(operations_->size()),
        holders_(registers),
        first_spill_(first_spill),
        result_{.slots = first_spill} {
    for (const ValueId id : operations_->ids() | std::views::reverse) {
      const Operation& operation = (*operations_)[id];
      for (std::size_t i = 0; i < operation.arity; ++i)
        later_uses_[id].at(i) = values_[operation.values.at(i)].next_use;
      for (const ValueId operand : operation.operands())
        values_[operand].next_use = static_cast<std::uint32_t>(id);
      if (operation.input) inputs_[*operation.input] = id;
      values_[id].slot = operation.input;
    }
  }

  Allocation run() && {
    for (const ValueId id : operations_->ids()) {
      now_ = static_cast<std::uint32_t>(id);
      if (!(*operations_)[id].input) compute(id);
    }
    return std::move(result_);
  }

 private:
  struct Value {
    std::uint32_t next_use = not_again;
    std::optional<Location> held;
    std::optional<Slot> slot;
  };

  void copy(Location to, Location from) {
    result_.instructions.push_back({.result = to, .operands = {from}});
  }

  [[nodiscard]] Location location(ValueId id) const {
    return values_[id].held.value_or(Location::of(values_[id].slot.value_or(Slot{})));
  }

  /// How good it is to give up a value's register. One that is in memory already saves a store.
  [[nodiscard]] std::uint64_t idleness(ValueId id) const {
    const Value& value = values_[id];
    return std::uint64_t{value.next_use - now_} * (value.slot ? 3 : 1);
  }

  [[nodiscard]] std::uint32_t idlest_register() const {
    std::uint32_t best = 0;
    std::uint64_t most = 0;
    for (std::uint32_t i = 0; i < holders_.size(); ++i) {
      const std::optional<ValueId> holder = holders_[i];
      if (!holder) return i;
      if (const std::uint64_t idle = idleness(*holder); idle > most) {
        most = idle;
        best = i;
      }
    }
    return best;
  }

  void evict(Location held) {
    const std::optional<ValueId> holder = std::exchange(holders_[held.number], std::nullopt);
    if (!holder) return;
    Value& value = values_[*holder];
    value.held.reset();
    if (value.slot || value.next_use == not_again) return;
    if (free_spills_.empty()) free_spills_.push_back(static_cast<Slot>(result_.slots++));
    value.slot = free_spills_.back();
    copy(Location::of(free_spills_.back()), held);
    free_spills_.pop_back();
  }

  /// Never one of the present operands', whose next use is now.
  Location take_register() {
    const Location chosen{.number = idlest_register()};
    evict(chosen);
    return chosen;
  }

  void hold(ValueId id, Location held) {
    values_[id].held = held;
    holders_[held.number] = id;
  }

  void load(ValueId id) {
    if (values_[id].held) return;
    const Location held = take_register();
    copy(held, location(id));
    hold(id, held);
  }

  void release_if_dead(ValueId id) {
    Value& value = values_[id];
    if (value.next_use != not_again) return;
    if (value.held) evict(*value.held);
    if (value.slot && index(*value.slot) >= first_spill_ && !WindowSlot::is_one(*value.slot))
      free_spills_.push_back(*value.slot);
    value.slot.reset();
  }

  /// Whether a value used next at `use` would be the first to lose its register anyway.
  [[nodiscard]] bool is_far(std::uint32_t use) const {
    const std::optional<ValueId> rival = holders_[idlest_register()];
    return use == not_again || (rival && std::uint64_t{use - now_} * 3 >= idleness(*rival));
  }

  /// The operands' positions in the instruction: last the one to read from memory, first the one to
  /// overwrite.
  [[nodiscard]] std::array<std::size_t, 3> arrange(ValueId id) const {
    const Operation& operation = (*operations_)[id];
    std::array<std::size_t, 3> order{0, 1, 2};
    const auto used = std::span(order).first(operation.arity);
    if (used.size() < 2 || operation.opcode) return order;
    const auto unheld_longest = [&](std::size_t i) {
      return std::pair(!values_[operation.values.at(i)].held, later_uses_[id].at(i));
    };
    std::iter_swap(std::ranges::max_element(used, {}, unheld_longest), used.end() - 1);
    if (used.size() < 3) return order;
    const bool last_is_held = values_[operation.values.at(order[2])].held.has_value();
    const auto candidates = used.first(last_is_held ? 3 : 2);
    std::iter_swap(
        std::ranges::max_element(candidates, {}, [&](std::size_t i) { return later_uses_[id].at(i); }),
        used.begin());
    return order;
  }

  void compute(ValueId id) {
    const Operation& operation = (*operations_)[id];
    const std::array<std::size_t, 3> order = arrange(id);
    Instruction gate{.kind = operation.opcode ? Instruction::Kind::arithmetic : Instruction::Kind::gate,
                     .arity = operation.arity,
                     .opcode = operation.opcode.value_or(Opcode{})};
    std::array<TruthTable, 3> inputs{};
    for (std::size_t position = 0; position < operation.arity; ++position) {
      const std::size_t i = order.at(position);
      const ValueId operand = operation.values.at(i);
      const bool may_stay_in_memory = position > 0 && position + 1 == operation.arity;
      if (!may_stay_in_memory || !is_far(later_uses_[id].at(i))) load(operand);
      gate.operands.at(position) = location(operand);
      inputs.at(i) = input_tables.at(position);
    }
    gate.table = apply(operation.table, inputs[0], inputs[1], inputs[2]);

    // Reuse the first operand's register if it is done with, or can be read again and is not needed soon.
    const ValueId first = operation.values.at(order[0]);
    const std::uint32_t again = later_uses_[id].at(order[0]);
    const bool overwrite =
        operation.arity > 0 && (again == not_again || (values_[first].slot && is_far(again)));
    gate.result = overwrite ? gate.operands[0] : take_register();
    if (operation.arity == 3 && !overwrite) copy(gate.result, std::exchange(gate.operands[0], gate.result));
    if (operation.opcode || gate.arity != 1 || gate.table != input_tables[0] || !overwrite)
      result_.instructions.push_back(gate);

    for (std::size_t i = 0; i < operation.arity; ++i)
      values_[operation.values.at(i)].next_use = later_uses_[id].at(i);
    for (const ValueId operand : operation.operands()) release_if_dead(operand);
    evict(gate.result);
    hold(id, gate.result);
    for (const Slot slot : operation.outputs) store(id, slot);
    release_if_dead(id);
  }

  void store(ValueId id, Slot slot) {
    // The slot's old value moves to a register first, if the block is not done with it.
    if (const auto input = inputs_.find(slot);
        input != inputs_.end() && values_[input->second].next_use != not_again) {
      const std::uint32_t next_use = std::exchange(values_[id].next_use, now_);
      load(input->second);
      values_[input->second].slot.reset();
      values_[id].next_use = next_use;
    }
    copy(Location::of(slot), location(id));
    values_[id].slot = slot;
  }

  const IdVector<ValueId, Operation>* operations_;
  IdVector<ValueId, Value> values_;
  IdVector<ValueId, std::array<std::uint32_t, 3>> later_uses_;  ///< Of each operand, after this operation.
  absl::flat_hash_map<Slot, ValueId> inputs_;
  std::vector<std::optional<ValueId>> holders_;  ///< Of each register.
  std::vector<Slot> free_spills_;
  std::size_t first_spill_;
  std::uint32_t now_ = 0;
  Allocation result_;
};

}  // namespace

Allocation allocate_registers(const Block& block, std::size_t registers, std::size_t first_spill) {
  if (registers == 0) return allocate_slots(block, first_spill);
  return Allocator(block, registers, first_spill).run();
}

}  // namespace ruletick::reasoner
