#pragma once

#include "reasoner/game.hpp"
#include "reasoner/interpreter/evaluator.hpp"

namespace ruletick::reasoner {

/// With arithmetic, a number that the rules do not bound would take up any budget.
inline constexpr std::size_t max_counter_values = 2000;

/// A game in which fluents never cease and all legal moves are made at once. Negations that depend on the
/// state are dropped, so whatever holds in some real state holds in this one.
class Relaxation {
 public:
  /// Plays until nothing new appears. Throws Exhausted after `budget` units of work.
  Relaxation(const Game& game, const gdl::Program& rules, std::uint64_t budget);

  /// Answers questions about the final state, under the game's own relation numbers.
  Evaluator& evaluator() { return evaluator_; }

 private:
  void tabulate_constants(std::uint64_t allowance);
  /// Makes the reached fluents true, but of a name that occurs from `first` on, only those from there.
  void show_fluents(Row first);
  bool add_moves(const Game& game);
  std::vector<gdl::RelationId> add_fluents(const std::vector<gdl::RelationId>& sources);

  std::vector<gdl::RelationId> sources_;  ///< One for each `next` rule that can make a new fluent.
  gdl::Program program_;
  Evaluator evaluator_;
  Table reached_{1};
  Row newest_ = 0;  ///< Where the last round's fluents start.
};

}  // namespace ruletick::reasoner
