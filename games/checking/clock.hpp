#pragma once

#include <set>

#include "games/checking/walker.hpp"

namespace ruletick::games::checking {

/// The name and arity of some fluents, or of some moves.
using Family = std::pair<gdl::SymbolId, std::size_t>;

inline Family family_of(Term term) { return {term.functor(), term.arguments().size()}; }

/// The part of a state that follows from the number of moves alone. It is found by playing, not by name.
struct Clock {
  /// Moves the walker.
  explicit Clock(Walker& walker);

  std::set<Family> timed;  ///< They change, and alike in all matches: a step counter, or whose turn it is.
  /// After how many moves the clock ends the game, if all else stays as it was at the start.
  std::optional<std::size_t> step_limit;
  Outcome goals_at_limit;

 private:
  void find_limit(Walker& walker);
};

}  // namespace ruletick::games::checking
