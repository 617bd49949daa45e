#include "games/trace/replay.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/game_options.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/summary_table.hpp"
#include "games/match/narrator.hpp"

namespace ruletick::cli {
namespace {

// What the interpreter spends on a byte of a full trace, roughly, and the compiled machine saves.
constexpr double work_per_byte = 1;

}  // namespace

Status ReplayCommand::run(const Console& console) const {
  games::Game rules = open_game(game);
  std::ifstream file = gdl::open_input(trace);
  games::TraceReader reader(file, trace, rules);
  if (const std::optional<games::State>& start = reader.header().start; start && game.state.empty())
    rules.start = *start;
  std::error_code is_a_pipe;
  const std::uintmax_t size = std::filesystem::file_size(trace, is_a_pipe);
  const double bytes = is_a_pipe ? 0 : static_cast<double>(size);
  const games::Engine engine = open_engine(game, rules, [&] { return bytes * work_per_byte; });

  ProgressBar bar(console);
  std::vector<games::JointMove> first_moves;
  games::ReplayObserver observer;
  if (game.json) observer.line = [&](std::string_view line) { *console.out << line; };
  observer.finished = [&](const games::Match& match) {
    if (first_moves.empty()) first_moves = match.history();
    if (bytes > 0) bar(static_cast<double>(reader.bytes_read()) / bytes);
  };
  observer.ill_formed = [&](const gdl::Diagnostic& error) {
    bar.wipe();
    *console.err << render(error);
  };
  const games::ReplayResult result = games::replay(engine, reader, observer);
  bar.wipe();

  if (!game.json) {
    *console.out << fmt::format("{}: {} in {} agree with the rules", trace, counted(result.states, "state"),
                                counted(result.matches, "match", "es"));
    if (result.tally.matches < result.matches)
      *console.out << fmt::format("; {} without an outcome", grouped(result.matches - result.tally.matches));
    *console.out << '\n';
    if (result.matches == 1) {
      *console.out << '\n' << games::narrate(engine, first_moves);
    } else if (result.tally.matches > 0) {
      *console.out << '\n' << summary_table(rules, result.tally);
    }
  }
  return result.ill_formed == 0 ? Status::success : Status::bad_input;
}

}  // namespace ruletick::cli
