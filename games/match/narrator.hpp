#pragma once

#include <string>
#include <vector>

#include "games/match/engine.hpp"

namespace ruletick::games {

/// A match as text for people: each step's moves, what changed, the board if there is one, and the goals.
std::string narrate(const Engine& engine, const std::vector<JointMove>& moves);

}  // namespace ruletick::games
