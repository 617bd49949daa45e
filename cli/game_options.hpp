#pragma once

#include <functional>

#include "cli/commands.hpp"
#include "games/match/engine.hpp"

namespace ruletick::cli {

/// The game, at the position that `--state` gives.
games::Game open_game(const GameOptions& options);

/// The engine that `--engine` names, or else the one that suits the interpreter's estimated `work`.
games::Engine open_engine(const GameOptions& options, const games::Game& game,
                          const std::function<double()>& work);

}  // namespace ruletick::cli
