#include "reasoner/kernel/schedule.hpp"

#include <algorithm>
#include <deque>
#include <map>

namespace ruletick::reasoner {
namespace {

using Nodes = std::vector<NodeId>;

/// Depth first, except that a gate runs as soon as it can if that ends the life of an operand. So the
/// carry of an adder follows its sum, while their three inputs are still in registers.
class Order {
 public:
  explicit Order(const IdVector<NodeId, Cut>& cuts) : cuts_(&cuts), uses_(cuts.size()) {}

  /// Reorders gates, each of which comes after those of its operands that are in the list.
  Nodes improve(const Nodes& gates) {
    for (const NodeId gate : gates) {
      uses_[gate].pending = true;
      for (const NodeId leaf : (*cuts_)[gate].leaves()) uses_[leaf].toggle(gate, 1);
    }
    Nodes order;
    for (const NodeId first : gates) {
      for (Nodes candidates{first}; !candidates.empty();) {
        const NodeId gate = candidates.back();
        candidates.pop_back();
        const std::span<const NodeId> leaves = (*cuts_)[gate].leaves();
        if (!uses_[gate].pending ||
            std::ranges::any_of(leaves, [&](NodeId leaf) { return uses_[leaf].pending; }))
          continue;
        order.push_back(gate);
        uses_[gate].pending = false;
        if (uses_[gate].count == 1) candidates.push_back(uses_[gate].last());
        for (const NodeId leaf : leaves) {
          uses_[leaf].toggle(gate, -1);
          if (uses_[leaf].count == 1) candidates.push_back(uses_[leaf].last());
        }
      }
    }
    return order;
  }

 private:
  struct Uses {
    bool pending = false;
    int count = 0;
    std::uint32_t users = 0;  ///< Their numbers, xored together: with one left, that is its number.

    void toggle(NodeId user, int change) {
      users ^= static_cast<std::uint32_t>(user);
      count += change;
    }
    [[nodiscard]] NodeId last() const { return NodeId{users}; }
  };

  const IdVector<NodeId, Cut>* cuts_;
  IdVector<NodeId, Uses> uses_;
};

class Scheduler {
 public:
  Scheduler(const Circuit& circuit, const KernelPlan& plan, const Executor& executor)
      : circuit_(&circuit),
        executor_(&executor),
        cuts_(map_to_cuts(circuit, plan.roots(), executor.gate_width)),
        order_(cuts_),
        homes_(cuts_.size()),
        depths_(cuts_.size()),
        seen_(cuts_.size()),
        slots_(plan.reserved_slots) {
    for (const Port& input : plan.inputs) homes_[input.signal.node()] = {.ready = true, .slot = input.slot};
    for (const NodeId id : cuts_.ids()) {
      for (const NodeId leaf : cuts_[id].leaves()) depths_[id] = std::max(depths_[id], depths_[leaf] + 1);
    }
    // A three-input gate yields either polarity for free, so it yields the one that is stored.
    Signals roots = plan.roots();
    for (const Circuit::Node& each : circuit.nodes()) {
      if (each.kind == Circuit::Kind::arithmetic) roots.insert(roots.end(), {each.a, each.b});
    }
    for (const Signal root : roots) {
      if (executor.gate_width == 3 && node(root.node()).is_gate())
        homes_[root.node()].negated = root.is_negated();
    }
  }

  Schedule run(const KernelPlan& plan) && {
    std::vector<std::size_t> ends;
    for (const KernelPlan::Stage& stage : plan.stages) {
      const std::size_t first_block = blocks_.size();
      Signals roots = stage.early;
      for (const Port& output : stage.outputs) roots.push_back(output.signal);
      blocks_.emplace_back();
      add_loops(roots);
      add_gates(roots);
      for (const Port& output : stage.outputs) store(output);
      ends.push_back(blocks_.size());
      if (stage.optional) forget(first_block);
    }
    Schedule result{.stages = std::vector<std::vector<Block>>(ends.size()), .slots = slots_};
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      result.stages[std::ranges::upper_bound(ends, i) - ends.begin()].push_back(std::move(blocks_[i]));
    }
    return result;
  }

 private:
  static constexpr std::size_t nowhere = ~std::size_t{0};

  /// Where a node's value can be had.
  struct Home {
    bool ready = false;
    bool negated = false;
    std::optional<Slot> slot;
    std::size_t origin = nowhere;  ///< The block that computes it.
    std::size_t block = nowhere;   ///< The last block that had it, as `value`.
    ValueId value{};
  };

  [[nodiscard]] const Circuit::Node& node(NodeId id) const { return circuit_->nodes()[id]; }
  [[nodiscard]] std::size_t current() const { return blocks_.size() - 1; }
  Slot new_slot() { return static_cast<Slot>(slots_++); }
  ValueId add(Operation operation) { return blocks_.back().operations.add(std::move(operation)); }

  /// The gates that the roots still need, each after its operands, the deepest operand first.
  Nodes missing_gates(std::span<const Signal> roots) {
    ++search_;
    Nodes gates;
    for (const Signal root : roots) {
      for (Nodes stack{root.node()}; !stack.empty();) {
        const NodeId id = stack.back();
        const auto is_missing = [&](NodeId n) {
          return node(n).is_computed() && !homes_[n].ready && seen_[n] != search_;
        };
        auto leaves = cuts_[id].leaves() | std::views::filter(is_missing);
        if (is_missing(id) && !leaves.empty()) {
          stack.push_back(*std::ranges::max_element(leaves, {}, [&](NodeId leaf) { return depths_[leaf]; }));
          continue;
        }
        if (is_missing(id)) gates.push_back(id);
        seen_[id] = search_;
        stack.pop_back();
      }
    }
    return gates;
  }

  void add_gates(std::span<const Signal> roots) { emit(missing_gates(roots)); }

  void emit(const Nodes& gates) {
    for (const NodeId id : order_.improve(gates)) {
      if (!node(id).is_gate()) {
        emit_arithmetic(id);
        continue;
      }
      const Cut& cut = cuts_[id];
      Operation operation{.arity = cut.size};
      std::array<TruthTable, 3> inputs = input_tables;
      for (std::size_t i = 0; i < cut.size; ++i) {
        operation.values.at(i) = value_of(cut.nodes.at(i));
        if (homes_[cut.nodes.at(i)].negated) inputs.at(i) = ~inputs.at(i);
      }
      Home& home = homes_[id];
      operation.table = apply(cut.table, inputs[0], inputs[1], inputs[2]);
      // One instruction does any two-input gate that gives 0 for two 0s, and so the negation of any other.
      if (executor_->gate_width == 2) home.negated = (operation.table & 1U) != 0;
      if (home.negated) operation.table = ~operation.table;
      home = {.ready = true,
              .negated = home.negated,
              .origin = current(),
              .block = current(),
              .value = add(std::move(operation))};
    }
  }

  void emit_arithmetic(NodeId id) {
    const Circuit::Node& operation = node(id);
    const std::uint8_t arity = operation.opcode.is_unary() ? 1 : 2;
    const Signal last = arity == 1 ? operation.a : operation.b;
    if (executor_->computes(operation.opcode)) {
      const ValueId value = add(
          {.opcode = operation.opcode, .arity = arity, .values = {value_of(operation.a), value_of(last)}});
      homes_[id] = {.ready = true, .origin = current(), .block = current(), .value = value};
      return;
    }
    const std::array slots{new_slot(), new_slot()};
    store({operation.a, slots[0]});
    store({last, slots[1]});
    blocks_.push_back({.call = Instruction{.kind = Instruction::Kind::arithmetic,
                                           .arity = 2,
                                           .opcode = operation.opcode,
                                           .result = Location::of(slots[0]),
                                           .operands = {Location::of(slots[0]), Location::of(slots[1])}}});
    homes_[id] = {.ready = true, .slot = slots[0], .origin = current()};
    blocks_.emplace_back();
  }

  /// A value from an earlier block comes through a slot.
  ValueId value_of(NodeId id) {
    Home& home = homes_[id];
    if (home.block == current()) return home.value;
    if (!home.slot) {
      home.slot = new_slot();
      blocks_[home.origin].operations[home.value].outputs.push_back(*home.slot);
    }
    home.block = current();
    return home.value = add({.input = home.slot});
  }

  ValueId value_of(Signal signal) {
    if (signal.is_constant()) return add({.table = signal == always ? TruthTable{0xFF} : TruthTable{0}});
    const ValueId value = value_of(signal.node());
    if (signal.is_negated() == homes_[signal.node()].negated) return value;
    return add({.table = TruthTable(~input_tables[0]), .arity = 1, .values = {value}});
  }

  void store(const Port& output) {
    ValueId value = value_of(output.signal);
    const std::optional<Slot> source = blocks_.back().operations[value].input;
    if (source == output.slot) return;
    if (source) value = add({.table = input_tables[0], .arity = 1, .values = {value}});
    blocks_.back().operations[value].outputs.push_back(output.slot);
  }

  void add_loops(std::span<const Signal> roots) {
    const IdVector<NodeId, bool> cone = circuit_->cone(roots);
    std::map<LoopId, Nodes> loops;
    for (const NodeId id : cone.ids()) {
      if (cone[id] && node(id).kind == Circuit::Kind::latch && !homes_[id].ready)
        loops[node(id).loop].push_back(id);
    }
    for (const auto& [loop, latches] : loops) add_loop(loop, latches);
  }

  /// The last round changes no latch, so what it computed stays valid after the loop.
  void add_loop(LoopId loop, const Nodes& latches) {
    Signals definitions;
    for (const NodeId latch : latches) definitions.push_back(node(latch).a);
    Nodes invariant = missing_gates(definitions);
    std::erase_if(invariant, [&](NodeId id) { return node(id).loop == loop; });
    emit(invariant);
    std::vector<Slot> slots;
    for (const NodeId latch : latches) {
      homes_[latch] = {.ready = true, .slot = slots.emplace_back(new_slot()), .origin = current()};
      store({never, slots.back()});
    }

    const Slot changed = new_slot();
    blocks_.push_back({.repeat_while = changed});
    ValueId difference = value_of(never);
    for (std::size_t i = 0; i < latches.size(); ++i) {
      add_gates({&definitions[i], 1});
      const auto [a, b, c] = input_tables;
      const ValueId step = add({.table = TruthTable(a ^ b),
                                .arity = 2,
                                .values = {value_of(definitions[i]), value_of(latches[i])}});
      difference = add({.table = TruthTable(a | b), .arity = 2, .values = {difference, step}});
      store({definitions[i], slots[i]});
    }
    blocks_.back().operations[difference].outputs.push_back(changed);
    blocks_.emplace_back();
  }

  void forget(std::size_t first_block) {
    for (Home& home : homes_) {
      if (home.origin != nowhere && home.origin >= first_block) home = {.negated = home.negated};
    }
  }

  const Circuit* circuit_;
  const Executor* executor_;
  IdVector<NodeId, Cut> cuts_;
  Order order_;
  IdVector<NodeId, Home> homes_;
  IdVector<NodeId, std::uint32_t> depths_;
  IdVector<NodeId, std::uint32_t> seen_;  ///< By which search.
  std::uint32_t search_ = 0;
  std::deque<Block> blocks_;
  std::size_t slots_;
};

}  // namespace

Signals KernelPlan::roots() const {
  Signals signals;
  for (const Stage& stage : stages) {
    signals.insert(signals.end(), stage.early.begin(), stage.early.end());
    for (const Port& output : stage.outputs) signals.push_back(output.signal);
  }
  return signals;
}

Schedule schedule(const Circuit& circuit, const KernelPlan& plan, const Executor& executor) {
  return Scheduler(circuit, plan, executor).run(plan);
}

}  // namespace ruletick::reasoner
