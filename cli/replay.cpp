#include "games/trace/replay.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/game_options.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/simulation_options.hpp"
#include "cli/summary_table.hpp"
#include "games/match/narrator.hpp"
#include "sims/trace/replay.hpp"
#include "sims/trace/trace_writer.hpp"

namespace ruletick::cli {
namespace {

// What the interpreter spends on a byte of a full trace, roughly, and the compiled machine saves.
constexpr double work_per_byte = 1;

/// 0 for a pipe.
double size_of(const std::string& path) {
  std::error_code is_a_pipe;
  const std::uintmax_t size = std::filesystem::file_size(path, is_a_pipe);
  return is_a_pipe ? 0 : static_cast<double>(size);
}

Status replay_runs(const ReplayCommand& command, const std::shared_ptr<const gdl::Program>& program,
                   reasoner::TraceFile& file, const Console& console) {
  if (!command.game.state.empty()) throw UsageError("--state: a simulation's trace has its own first state");
  const double bytes = size_of(command.trace);
  ProgressBar bar(console);
  const std::uint64_t states =
      sims::replay(program, executor_for(command.game.engine), file,
                   [&](reasoner::Simulation& simulation, const sims::ReplayedState& each) {
                     if (command.game.engine == "compiled" && each.state->tick == 0)
                       require_compiled(simulation);
                     if (command.game.json)
                       *console.out << sims::trace_line(*program, each.run, *each.state,
                                                        simulation.is_terminal(), each.is_last);
                     if (bytes > 0) bar(static_cast<double>(file.bytes_read()) / bytes);
                   });
  bar.wipe();
  if (!command.game.json)
    *console.out << fmt::format("{}: {} agree with the rules\n", command.trace, counted(states, "state"));
  return Status::success;
}

Status replay_matches(const ReplayCommand& command, std::shared_ptr<const gdl::Program> program,
                      reasoner::TraceFile& file, const Console& console) {
  const GameOptions& game = command.game;
  const std::string& trace = command.trace;
  games::Game rules = open_game(game, std::move(program));
  games::TraceReader reader(file, rules);
  if (const std::optional<games::State>& start = reader.start(); start && game.state.empty())
    rules.start = *start;
  const double bytes = size_of(trace);
  const games::Engine engine = open_engine(game, rules, [&] { return bytes * work_per_byte; });

  ProgressBar bar(console);
  std::vector<games::JointMove> first_moves;
  games::ReplayObserver observer;
  if (game.json) observer.line = [&](std::string_view line) { *console.out << line; };
  observer.finished = [&](const games::Match& match) {
    if (first_moves.empty()) first_moves = match.history();
    if (bytes > 0) bar(static_cast<double>(file.bytes_read()) / bytes);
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

}  // namespace

Status ReplayCommand::run(const Console& console) const {
  std::ifstream stream = gdl::open_input(trace);
  reasoner::TraceFile file(stream, trace);
  gdl::Settings settings = file.header().settings;
  std::ranges::copy(settings_of(game.parameters).parameters, std::back_inserter(settings.parameters));
  const std::shared_ptr<const gdl::Program> program =
      sims::load_rules(game.file, settings, console.library / "sims");
  return program->declarations.is_simulation ? replay_runs(*this, program, file, console)
                                             : replay_matches(*this, program, file, console);
}

}  // namespace ruletick::cli
