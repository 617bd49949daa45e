#pragma once

#include <array>

#include "games/checking/state_graph.hpp"

namespace ruletick::games::checking {

/// One for the reference, and one for the game that is compared with it.
template <class T>
using Both = std::array<T, 2>;

/// Moves of the same number in each game, after which the two do not look alike.
using Parting = Both<Moves>;

struct Refinement {
  std::optional<Parting> parting;  ///< A shortest one that no pairing of the moves avoids.
  std::size_t depth = 0;           ///< The games are alike for so many moves.
  bool is_final = false;           ///< They are alike for any number.
};

/// Compares two games up to bisimulation, by colour refinement. In round 0 a state's colour is its
/// appearance. In each later round it is that, with the old colours that each role's moves lead to, counted
/// but not named. So the two starts have one colour in round n exactly if the games are alike for n moves.
Refinement refine(const Both<const StateGraph*>& graphs, std::size_t most_rounds);

}  // namespace ruletick::games::checking
