#include "cli/game_options.hpp"

#include <fmt/ranges.h>

#include "cli/output.hpp"

namespace ruletick::cli {
namespace {

games::Game at_start(games::Game game, const GameOptions& options) {
  if (!options.state.empty()) game.start = games::read_state(*gdl::read_source(options.state), game);
  return game;
}

}  // namespace

gdl::Settings settings_of(const std::vector<std::string>& assignments) {
  gdl::Settings settings;
  for (const std::string& text : assignments) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0)
      throw UsageError(fmt::format("--set: `{}` is not NAME=VALUE", text));
    settings.parameters.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  }
  return settings;
}

games::Game open_game(const GameOptions& options) {
  return at_start(games::load_game(gdl::read_source(options.file), settings_of(options.parameters)), options);
}

games::Game open_game(const GameOptions& options, std::shared_ptr<const gdl::Program> program) {
  return at_start(games::Game(std::move(program)), options);
}

std::vector<std::string> files_of(const GameOptions& options, const games::Game& game) {
  std::vector files{options.state};
  for (const auto& source : game.program->sources) files.push_back(source->name());
  return files;
}

void check_players(const std::vector<std::string>& players, const games::Game& game,
                   std::span<const char* const> known) {
  for (const std::string& player : players) {
    if (std::ranges::count(known, player) == 0)
      throw UsageError(fmt::format("--players: there is no player `{}`; the players are: {}", player,
                                   fmt::join(known, ", ")));
  }
  if (!players.empty() && players.size() != game.roles.size()) {
    throw UsageError(fmt::format("--players names {}, but the game has {}", counted(players.size(), "player"),
                                 counted(game.roles.size(), "role")));
  }
}

games::Engine open_engine(const GameOptions& options, const games::Game& game,
                          const std::function<double()>& work) {
  if (options.engine == "interpreter") return games::Engine::interpreter(game);
  if (options.engine == "compiled") return games::Engine::compiled(game, reasoner::default_executor());
  return games::Engine::for_work(game, work(), reasoner::default_executor());
}

}  // namespace ruletick::cli
