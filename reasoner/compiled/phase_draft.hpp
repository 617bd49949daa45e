#pragma once

#include <functional>
#include <vector>

#include "reasoner/compiled/move_choice.hpp"
#include "reasoner/compiled/mutexes.hpp"
#include "reasoner/compiled/playout_plan.hpp"

namespace ruletick::reasoner {

/// One step of random play in one phase of the turn cycle, as a circuit.
class PhaseDraft : public KernelDraft {
 public:
  struct Bundling {
    MoveChoice::Kinship kinship;
    LazyMutexes* mutexes;
  };

  PhaseDraft(const PlayoutPlan& plan, std::size_t phase, const std::vector<bool>& stale_endings,
             std::optional<Bundling> bundling);
  PhaseDraft(const PhaseDraft&) = delete;
  PhaseDraft& operator=(const PhaseDraft&) = delete;
  ~PhaseDraft() = default;

  [[nodiscard]] bool has_bundles() const { return has_bundles_; }
  [[nodiscard]] const PerRole<MoveChoice>& choices() const { return choices_; }
  /// The gates that only the goals need.
  [[nodiscard]] std::size_t goal_gates() const;

  /// Adds the stage `score`, once the plan says whether scoring is deferred.
  void add_scoring();
  PlayoutKernels::Phase compile();

 private:
  Number read_age();
  IdVector<FluentId, Signal> read_fluents();
  MoveChoice::Bundles bundle(const std::vector<Cube>& legal, const std::vector<std::size_t>& kin);
  Number rank_below(const Number& total);
  Signals read_ending();
  void add_advance();

  const PlayoutPlan* plan_;
  const GroundGame* ground_;
  std::size_t phase_;
  std::optional<Bundling> bundling_;
  Number age_;
  IdVector<FluentId, Signal> fluents_;
  GameCircuit logic_;
  std::vector<PlayoutKernels::Draw> draws_;
  PerRole<MoveChoice> choices_;
  Signals goals_;
  Signal finished_;
  bool has_bundles_ = false;
};

}  // namespace ruletick::reasoner
