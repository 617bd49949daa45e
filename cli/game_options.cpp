#include "cli/game_options.hpp"

namespace ruletick::cli {

games::Game open_game(const GameOptions& options) {
  games::Game game = games::load_game(gdl::read_source(options.file));
  if (!options.state.empty()) game.start = games::read_state(*gdl::read_source(options.state), game);
  return game;
}

games::Engine open_engine(const GameOptions& options, const games::Game& game,
                          const std::function<double()>& work) {
  if (options.engine == "interpreter") return games::Engine::interpreter(game);
  if (options.engine == "compiled") return games::Engine::compiled(game, reasoner::default_executor());
  return games::Engine::for_work(game, work(), reasoner::default_executor());
}

}  // namespace ruletick::cli
