#pragma once

#include <optional>
#include <string>
#include <vector>

#include "games/match/engine.hpp"

namespace ruletick::games {

/// A game whose states leave some fluents out.
struct ReducedGame {
  Game game;
  gdl::Diagnostics warnings;  ///< Where more than the ending depends on them.
};

/// Takes the fluents with these names out of the state. Rules that ask for them see the values that they have
/// at the start, so a counter never runs out. Throws std::invalid_argument for a name that no fluent has.
ReducedGame ignore_fluents(const Game& game, const std::vector<std::string>& names);

/// The name of a fluent that only counts moves and so multiplies the positions, if a few random matches show
/// one: it never repeats in a match, no move depends on it, and states recur that differ in nothing else.
std::optional<std::string> find_multiplying_counter(const Engine& engine);

}  // namespace ruletick::games
