#include <random>

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/game_options.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/summary_table.hpp"
#include "games/match/narrator.hpp"
#include "games/match/random_play.hpp"
#include "games/match/summary.hpp"
#include "games/trace/trace_writer.hpp"

namespace ruletick::cli {
namespace {

Json to_json(const games::Engine& engine, std::uint64_t seed, const games::Tally& tally) {
  const games::Game& game = engine.game();
  Json outcomes = Json::array();
  for (const games::Share& share : games::shares(tally)) {
    Json goals;
    for (const games::RoleId role : game.roles.ids())
      goals[game.terms().text(game.roles[role])] = share.outcome[role];
    outcomes.push_back({{"goals", goals},
                        {"matches", share.matches},
                        {"share", share.share},
                        {"interval", {share.low, share.high}}});
  }
  return {{"matches", tally.matches},   {"seed", seed},
          {"engine", engine.name()},    {"mean_length", tally.mean_length()},
          {"shortest", tally.shortest}, {"longest", tally.longest},
          {"outcomes", outcomes}};
}

}  // namespace

Status PlayCommand::run(const Console& console) const {
  const games::Game rules = open_game(game);
  check_players(players, rules, std::array{"random"});
  const games::Engine engine = open_engine(game, rules, [&] {
    return matches == 1 ? 0 : games::Sample(rules).work_of_matches(static_cast<double>(matches));
  });

  ProgressBar bar(console);
  games::PlayOptions options{.matches = matches,
                             .seed = seed ? *seed : std::random_device()(),
                             .step_limit = step_limit,
                             .progress = std::ref(bar)};
  std::unique_ptr<StreamedFile> file;
  if (!trace.empty()) {
    file = std::make_unique<StreamedFile>(trace, files_of(game, rules));
    file->write(
        games::trace_header(engine, options.seed, games::PerRole<std::string>(rules.roles.size(), "random")));
    options.trace = [&](std::string_view lines) { file->write(lines); };
  }
  std::vector<games::JointMove> moves;
  if (matches == 1 && !game.json) options.moves = [&](const auto& played) { moves = played; };
  const games::Tally tally = games::play_random_matches(engine, options);
  bar.wipe();

  if (game.json) {
    print(to_json(engine, options.seed, tally), *console.out);
  } else {
    *console.out << fmt::format("{}: {}, seed {}, {}\n\n", game.file, counted(matches, "random match", "es"),
                                options.seed, engine.name())
                 << (matches == 1 ? games::narrate(engine, moves) : summary_table(rules, tally));
  }
  return Status::success;
}

}  // namespace ruletick::cli
