#pragma once

#include <functional>

#include "cli/commands.hpp"
#include "games/match/engine.hpp"

namespace ruletick::cli {

/// Reads the values of `--set`.
gdl::Settings settings_of(const std::vector<std::string>& assignments);

/// The game, at the position that `--state` gives.
games::Game open_game(const GameOptions& options);
games::Game open_game(const GameOptions& options, std::shared_ptr<const gdl::Program> program);

/// All the files that the game was read from.
std::vector<std::string> files_of(const GameOptions& options, const games::Game& game);

/// Throws UsageError unless `--players` is left out, or gives each role one of the `known`.
void check_players(const std::vector<std::string>& players, const games::Game& game,
                   std::span<const char* const> known);

/// The engine that `--engine` names, or else the one that suits the interpreter's estimated `work`.
games::Engine open_engine(const GameOptions& options, const games::Game& game,
                          const std::function<double()>& work);

}  // namespace ruletick::cli
