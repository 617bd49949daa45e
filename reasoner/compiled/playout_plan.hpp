#pragma once

#include <optional>
#include <vector>

#include "reasoner/circuit/arithmetic.hpp"
#include "reasoner/compiled/playout_kernels.hpp"
#include "reasoner/compiled/timeline.hpp"

namespace ruletick::reasoner {

/// What all the kernels of random play agree on.
struct PlayoutPlan {
  explicit PlayoutPlan(const CompiledGame& compiled);

  [[nodiscard]] bool is_stored(FluentId fluent, std::size_t phase) const {
    return !timeline.clocked[fluent] &&
           timeline.phases[phase % timeline.phases.size()][fluent] == Known::either;
  }
  [[nodiscard]] Slot slot_of(FluentId fluent) const { return fluents[fluent].value_or(Slot{}); }
  Slot add_slot() { return static_cast<Slot>(slots++); }

  const CompiledGame* game;
  Timeline timeline;
  std::size_t oldest = 0;  ///< No clocked fluent tells greater ages apart.
  std::vector<Slot> age;   ///< Joint moves made, in binary.
  PlayoutKernels::Layout layout{};
  IdVector<FluentId, std::optional<Slot>> fluents;
  /// Costly goals wait for the next restart. Till then, a match that ends leaves the fluents that they read.
  bool defers_scoring = false;
  std::vector<std::pair<FluentId, Slot>> final_fluents;
  std::size_t slots = 0;
};

/// A circuit with its ports.
struct KernelDraft {
  Circuit circuit;
  KernelPlan ports;

  Signal read(Slot slot) { return ports.read(circuit, slot); }
  void write(std::size_t stage, Signal signal, Slot slot) {
    ports.stages[stage].outputs.push_back({signal, slot});
  }
  /// Leaves the other lanes as they are.
  void write_where(std::size_t stage, Signal lanes, Signal signal, Slot slot) {
    write(stage, circuit.select(lanes, signal, read(slot)), slot);
  }
  /// Fills in the layout's `goals` and `unscored` for the finished lanes, from the goals of one role after
  /// another.
  void write_goals(std::size_t stage, const PlayoutPlan& plan, Signal finished,
                   std::span<const Signal> goals);

  /// Before mapping, so the same on every executor.
  [[nodiscard]] std::size_t gates(bool with_optional_stages) const;
};

}  // namespace ruletick::reasoner
