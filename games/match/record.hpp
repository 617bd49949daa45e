#pragma once

#include <optional>
#include <vector>

#include "games/match/match.hpp"

namespace ruletick::games {

/// A match so far, with all that can be shown of each step.
struct Record {
  struct Step {
    State state;  ///< Sorted.
    PerRole<std::vector<Term>> legal;
    JointMove arrival;  ///< The moves that led here; empty at the start.
  };

  /// Adds the match's present state.
  void add(const Match& match);
  [[nodiscard]] std::size_t last() const { return steps.size() - 1; }

  std::uint64_t number = 0;
  std::optional<std::uint64_t> seed;  ///< If it is known, and decides the whole match.
  std::vector<Step> steps;
  std::optional<Outcome> outcome;
  std::optional<gdl::Diagnostic> fault;  ///< Why it goes no further, although it has no outcome.
};

/// Like `x: 100, o: 0`.
std::string describe(const Game& game, const Outcome& outcome);

/// The sorted states of a few random matches, the same in every run. It stops after a fraction of a second's
/// work, or at a fault in the rules.
std::vector<State> sample_states(const Game& game);

}  // namespace ruletick::games
