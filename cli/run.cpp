#include <chrono>
#include <random>

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/recorders.hpp"
#include "cli/simulation_options.hpp"
#include "sims/run/picture.hpp"
#include "viz/window/windows.hpp"

namespace ruletick::cli {
namespace {

constexpr std::uint64_t default_ticks = 100;
constexpr std::uint64_t default_ticks_until_terminal = 100'000;

/// In ever longer stretches, which changes no result, so that the bar moves and the grid takes many ticks at
/// once.
void run_unobserved(reasoner::Simulation& simulation, std::uint64_t last, ProgressBar& bar) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds long_enough(50);
  for (std::uint64_t stretch = 16; simulation.tick() < last && !simulation.is_terminal();) {
    const Clock::time_point start = Clock::now();
    simulation.advance(std::min(stretch, last - simulation.tick()));
    if (Clock::now() - start < long_enough) stretch *= 2;
    bar(static_cast<double>(simulation.tick()) / static_cast<double>(last));
  }
}

Json summary_of(reasoner::Simulation& simulation, const reasoner::Snapshot& state) {
  const gdl::Program& program = simulation.program();
  Json result{{"tick", state.tick}};
  if (program.declarations.grid) {
    const reasoner::Bitmap cells = state.occupied(program);
    const reasoner::Box box = cells.bounds();
    result.update({{"population", cells.population()}, {"width", box.width}, {"height", box.height}});
  }
  result["terminal"] = simulation.is_terminal();
  IdVector<gdl::FamilyId, std::uint64_t> sizes;
  for (const reasoner::Rows& rows : state.rows) sizes.push_back(rows.size);
  for (const auto& [layer, cells] : state.layers) sizes[layer.family] += cells.population();
  result["fluents"] = Json::object();
  for (const gdl::FamilyId family : sizes.ids())
    result["fluents"][program.declarations.families[family].name] = sizes[family];
  result["engine"] = simulation.engine_name();
  return result;
}

std::string for_people(const std::string& file, const Json& summary) {
  std::string text =
      fmt::format("{}: {} {}", file, summary["terminal"].get<bool>() ? "ended at tick" : "tick",
                  grouped(summary["tick"]));
  if (summary.contains("seed")) text += fmt::format(", seed {}", summary["seed"].get<std::uint64_t>());
  text += fmt::format(", {}\n", summary["engine"].get<std::string>());
  if (summary.contains("population"))
    text += fmt::format("population {}, within {} by {}\n", grouped(summary["population"]),
                        grouped(summary["width"]), grouped(summary["height"]));
  return text;
}

Status run_in_window(const RunCommand& command, std::uint64_t seed, const Console& console) {
  viz::LiveRun run(request_of(command.simulation, seed, console), command.look.view,
                   executor_for(command.simulation.engine));
  if (command.simulation.engine == "compiled") require_compiled(run.simulation());
  *console.err << run.problem();
  viz::show_run({&run, command.ticks ? command.ticks : run.world().generations, {}, save_file});
  const bool is_random = run.program().declarations.chance || !command.simulation.soup.empty();
  *console.out << fmt::format("{}: tick {}{}\n", command.simulation.file, grouped(run.tick()),
                              is_random ? fmt::format(", seed {}", seed) : "");
  return Status::success;
}

}  // namespace

Status RunCommand::run(const Console& console) const {
  const std::uint64_t chosen_seed = seed ? *seed : std::random_device()();
  if (!headless && !json && output.empty() && format.empty() && csv.empty() && trace.empty())
    return run_in_window(*this, chosen_seed, console);
  sims::World world = open_world(simulation, chosen_seed, console);
  const gdl::Program& program = *world.program;
  const bool is_random = program.declarations.chance || !simulation.soup.empty();
  reasoner::Simulation running(world.program, world.start, is_random ? chosen_seed : 0,
                               executor_for(simulation.engine));
  world.start = reasoner::Snapshot(program);  // Frees its memory.
  if (simulation.engine == "compiled") require_compiled(running);
  const std::uint64_t last = ticks.value_or(
      world.generations.value_or(running.can_end() ? default_ticks_until_terminal : default_ticks));
  Recorders recorders(*this, world, running, console);

  ProgressBar bar(console);
  while (recorders.watch_every_tick()) {
    const bool is_last = running.tick() == last || running.is_terminal();
    recorders.record_tick(is_last);
    if (is_last) break;
    running.advance();
    bar(static_cast<double>(running.tick()) / static_cast<double>(last));
  }
  run_unobserved(running, last, bar);
  bar.wipe();

  const reasoner::Snapshot end = running.snapshot();
  recorders.finish(end);
  Json summary = summary_of(running, end);
  if (is_random) summary["seed"] = chosen_seed;
  if (json) {
    print(summary, *console.out);
  } else if (recorders.use_standard_output()) {
    *console.err << for_people(simulation.file, summary);
  } else {
    *console.out << for_people(simulation.file, summary);
    if (headless && output.empty()) *console.out << sims::text_picture(program, end);
  }
  return Status::success;
}

}  // namespace ruletick::cli
