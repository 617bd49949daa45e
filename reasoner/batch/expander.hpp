#pragma once

#include <array>
#include <functional>

#include "reasoner/batch/packing.hpp"

namespace ruletick::reasoner {

/// Expands states into all their successors. It fills lanes with pairs of a state and a joint move, across
/// calls, and runs them when they are full.
class Expander {
 public:
  /// Successors, in the first lanes of `batch->next()`. Those of one parent are neighbours.
  struct Brood {
    Batch* batch;  ///< The receiver may use it for anything.
    std::size_t size;
    std::span<const BitWord> parents;       ///< A row each.
    std::span<const std::uint16_t> starts;  ///< Each parent's first lane.
    const PerRole<std::array<MoveId, lane_count>>* moves;
  };
  using Receiver = std::function<void(const Brood&)>;

  Expander(const StepKernels& kernels, Receiver receiver);

  /// `observed` has been observed with these `states` in its first lanes. Expands those that are `open`.
  void expand(std::span<const BitWord> states, Batch& observed, const Lanes& open);
  /// Runs the lanes that are waiting.
  void flush();

 private:
  /// One role's legal moves.
  struct Options {
    MoveRange range;
    std::vector<BitWord> rows;  ///< For each lane of the parents.
    std::vector<MoveId> moves;  ///< Of one parent: the first `count`.
    std::size_t count = 0;
    std::size_t chosen = 0;

    void list(std::size_t lane);
  };

  void add_successors(std::span<const BitWord> state);
  void add_lanes(std::span<const BitWord> state, RoleId varying);

  Batch batch_;
  Receiver receiver_;
  std::size_t width_;
  PerRole<Options> options_;

  std::size_t filled_ = 0;
  std::size_t parent_count_ = 0;
  bool parent_is_listed_ = false;
  std::vector<BitWord> parents_;
  std::array<std::uint16_t, lane_count> starts_{};
  PerRole<std::array<MoveId, lane_count>> moves_;
};

}  // namespace ruletick::reasoner
