#pragma once

#include <span>
#include <vector>

#include "reasoner/compiled/compiled_game.hpp"
#include "reasoner/kernel/kernel.hpp"

namespace ruletick::reasoner {

/// The code for any reachable states and chosen moves, one state in each lane. Threads may share it.
class StepKernels {
 public:
  explicit StepKernels(const CompiledGame& game);

  [[nodiscard]] const GroundGame& ground() const { return game_->ground; }
  [[nodiscard]] FluentId fluent(Term term) const { return game_->fluent_ids.at(term); }
  [[nodiscard]] MoveId move(RoleId role, Term term) const {
    return game_->move_ids.at(std::pair(role, term));
  }

 private:
  friend class Batch;

  /// Where each group of slots starts.
  struct Layout {
    std::size_t state, moves, next, legal, terminal;
    PerRole<std::size_t> goals;
    std::size_t end;
  };

  const CompiledGame* game_;
  Layout layout_{};
  std::unique_ptr<Kernel> observe_;
  std::unique_ptr<Kernel> score_;
  std::unique_ptr<Kernel> advance_;
};

/// 512 states, as one Lanes for each fluent. Fill in the inputs, run a step, and read its results.
class Batch {
 public:
  explicit Batch(const StepKernels& kernels);

  /// By FluentId.
  std::span<Lanes> state() { return slots(layout().state, layout().moves); }
  /// By MoveId. A lane has one legal move for each role.
  std::span<Lanes> moves() { return slots(layout().moves, layout().next); }

  void observe() { kernels_->observe_->run(0, memory_); }
  const Lanes& terminal() { return slots(layout().terminal, layout().end).front(); }
  /// By MoveId.
  std::span<const Lanes> legal() { return slots(layout().legal, layout().terminal); }

  void score() { kernels_->score_->run(0, memory_); }
  /// In the order of the ground game's goals.
  std::span<const Lanes> goals(RoleId role) {
    return slots(layout().goals[role], layout().goals[role] + kernels_->ground().goals[role].size());
  }

  void advance() { kernels_->advance_->run(0, memory_); }
  /// By FluentId.
  std::span<const Lanes> next() { return slots(layout().next, layout().legal); }

 private:
  [[nodiscard]] const StepKernels::Layout& layout() const { return kernels_->layout_; }
  std::span<Lanes> slots(std::size_t begin, std::size_t end) { return {memory_.data() + begin, end - begin}; }

  const StepKernels* kernels_;
  Memory memory_;
};

}  // namespace ruletick::reasoner
