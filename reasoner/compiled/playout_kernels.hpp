#pragma once

#include <cstdint>
#include <vector>

#include "reasoner/compiled/compiled_game.hpp"
#include "reasoner/kernel/kernel.hpp"

namespace ruletick::reasoner {

/// The code that plays random matches, one in each lane. Threads may share it.
///
/// All lanes are in the same phase of the turn cycle, and each phase has a kernel in which the fluents that
/// the phase decides are constant. A fluent that only counts steps is read off the lane's age.
struct PlayoutKernels {
  /// A match that is not over after `limit` joint moves is faulty.
  PlayoutKernels(const CompiledGame& game, std::uint32_t limit);

  /// A phase's stages.
  static constexpr std::size_t observe = 0;  ///< Sets `playing`.
  static constexpr std::size_t score = 1;    ///< Notes the goals. Needed only if a live lane is not playing.
  static constexpr std::size_t record = 2;   ///< Writes the codes of the moves that `advance` will make.
  static constexpr std::size_t advance = 3;  ///< Chooses moves and makes them.

  /// How to read which move a role made.
  struct MoveCode {
    std::vector<Slot> bits;
    absl::flat_hash_map<std::uint64_t, MoveId> moves;
  };
  /// Consecutive slots.
  struct Bits {
    Slot first{};
    std::size_t count = 0;

    [[nodiscard]] std::span<Lanes> in(Memory& memory) const { return {&memory[first], count}; }
  };
  /// `observe` counts a role's moves, and `advance` needs a random number below that.
  struct Draw {
    Bits total;  ///< None if plain random bits will do.
    Bits rank;
  };
  struct Phase {
    Kernel kernel;
    std::vector<Draw> draws;
    PerRole<MoveCode> codes;
  };
  struct Layout {
    Slot live;      ///< The lanes with a match under way.
    Slot playing;   ///< Those of them that can make another move.
    Slot chosen;    ///< The input of `restart` and of `deferred_score`.
    Slot stuck;     ///< Ended without a terminal state.
    Slot unscored;  ///< Ended without exactly one whole number as each role's goal.
    PerRole<std::vector<Slot>>
        goals;  ///< The position of the role's goal among its possible ones, in binary.
  };

  /// The counts are sums over the phases.
  struct Statistics {
    std::size_t clocked_fluents = 0;
    std::size_t mutexes = 0;
    std::size_t moves = 0;
    std::size_t options = 0;  ///< What is left of the moves after bundling.
    std::size_t gates = 0;    ///< Of the stages that always run, before mapping.
    double timeline_seconds = 0;
    double circuit_seconds = 0;  ///< With the mutexes.
    double code_seconds = 0;
  };

  Statistics statistics;
  const GroundGame* ground;
  std::uint32_t step_limit;
  Layout layout{};
  std::vector<Phase> phases;
  std::unique_ptr<Kernel> restart;  ///< Puts the `chosen` lanes into the initial state.
  /// Unless it is null, `score` only keeps final states, and this notes the goals of the `chosen` lanes.
  std::unique_ptr<Kernel> deferred_score;
  std::size_t slots = 0;
  /// What a restart and the scoring that follows it cost, in steps of one lane. The same on every executor.
  std::size_t restart_cost = 0;
};

}  // namespace ruletick::reasoner
