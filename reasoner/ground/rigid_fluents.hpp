#pragma once

#include "reasoner/game.hpp"

namespace ruletick::reasoner {

/// Games keep their map in the state: `(<= (next (wall ?x ?y)) (true (wall ?x ?y)))`, and no other rule makes
/// a wall. Returns the game's rules, with a constant relation of the start's facts read in place of each
/// such fluent.
gdl::Program with_rigid_fluents_constant(const Game& game);

}  // namespace ruletick::reasoner
