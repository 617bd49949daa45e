#include "games/match/perft.hpp"

#include "cli/commands.hpp"
#include "cli/game_options.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"

namespace ruletick::cli {

Status PerftCommand::run(const Console& console) const {
  const games::Game rules = open_game(game);
  const games::Engine engine =
      open_engine(game, rules, [&] { return games::Sample(rules).work_of_tree(static_cast<double>(depth)); });
  ProgressBar bar(console);
  const std::vector<std::uint64_t> nodes = games::perft(engine, depth, std::ref(bar));
  bar.wipe();

  if (game.json) {
    print({{"nodes", nodes}, {"engine", engine.name()}}, *console.out);
  } else {
    std::vector<std::vector<std::string>> rows{{"depth", "sequences"}};
    for (const std::uint64_t count : nodes) rows.push_back({std::to_string(rows.size()), grouped(count)});
    *console.out << table(rows);
  }
  return Status::success;
}

}  // namespace ruletick::cli
