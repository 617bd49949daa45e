#pragma once

#include <memory>

#include "gdl/source.hpp"
#include "reasoner/game.hpp"

namespace ruletick::games {

using gdl::Term;
using reasoner::Game;
using reasoner::JointMove;
using reasoner::PerRole;
using reasoner::RoleId;
using reasoner::State;

/// Throws InputError with every error in the rules.
Game load_game(std::shared_ptr<const gdl::Source> source, const gdl::Settings& settings = {});

/// Sorted, and without repeats.
State as_set(State fluents);
/// Of sorted states.
State without(const State& state, const State& other);

/// Reads a position: fluents in KIF, each bare or inside `init` or `true`. Throws InputError.
State read_state(const gdl::Source& source, const Game& game);

}  // namespace ruletick::games
