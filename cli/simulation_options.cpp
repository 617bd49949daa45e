#include "cli/simulation_options.hpp"

#include <fmt/core.h>

#include "cli/game_options.hpp"

namespace ruletick::cli {
namespace {

gdl::GridAxes grid_of(const std::string& suffix) {
  try {
    return sims::parse_grid(suffix);
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("--grid: {}", error.what()));
  }
}

}  // namespace

sims::Request request_of(const SimulationOptions& options, std::uint64_t seed, const Console& console) {
  sims::Request request{.library = console.library / "sims",
                        .file = options.file,
                        .settings = settings_of(options.parameters),
                        .pattern = options.pattern,
                        .state = options.state,
                        .seed = seed};
  if (!options.grid.empty()) request.settings.grid = grid_of(options.grid);
  if (!options.soup.empty()) request.soup = {options.soup.front(), options.soup.back(), options.density};
  return request;
}

sims::World open_world(const SimulationOptions& options, std::uint64_t seed, const Console& console) {
  sims::World world = sims::set_up(request_of(options, seed, console));
  for (const gdl::Diagnostic& warning : world.warnings) *console.err << render(warning);
  return world;
}

std::optional<reasoner::Executor> executor_for(const std::string& engine) {
  return engine == "interpreter" ? std::nullopt : std::optional(reasoner::default_executor());
}

void require_compiled(const reasoner::Simulation& simulation) {
  if (simulation.is_compiled()) return;
  gdl::Diagnostic error{.place = {.file = simulation.program().source().name()},
                        .message = "the rules cannot be compiled: none is a stencil, or about one agent",
                        .help = "`ruletick inspect` gives the reason for each rule"};
  const std::vector<reasoner::RulePath> paths = simulation.paths();
  const auto refused = std::ranges::find_if(
      paths, [](const reasoner::RulePath& rule) { return rule.cause.source != nullptr; });
  if (refused != paths.end()) error.notes.push_back({refused->reason, gdl::place_of(refused->cause)});
  throw games::NotCompilable(std::move(error));
}

}  // namespace ruletick::cli
