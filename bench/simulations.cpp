#include <chrono>
#include <fstream>

#include <fmt/core.h>

#include "benchmark.hpp"
#include "reasoner/simulation/simulation.hpp"
#include "sims/patterns/writers.hpp"
#include "sims/run/csv.hpp"
#include "sims/run/set_up.hpp"

namespace ruletick::bench {
namespace {

using Parameters = std::vector<std::pair<std::string, std::string>>;
using Words = std::vector<std::string>;

constexpr std::uint64_t generations = 1000;
constexpr std::uint64_t flocking_ticks = 100;  // As in ABMFrameworksComparison. Flocks get denser with time.

std::filesystem::path library() { return std::filesystem::path(RULETICK_SOURCE_DIR) / "sims"; }

sims::Request request_for(const std::string& name, Parameters parameters = {}) {
  return {.library = library(),
          .file = library() / (name + ".kif"),
          .settings = {std::move(parameters)},
          .seed = 1};
}

sims::Request on_soup(sims::Request request, std::int64_t side, bool is_bounded) {
  const gdl::Axis axis{gdl::Axis::Kind::bounded, static_cast<double>(side)};
  if (is_bounded) request.settings.grid = {axis, axis};
  request.soup = {side, side};
  return request;
}

/// Times the ticks alone. The signature is a relation's facts at the end.
std::function<Measurement()> ticks_of(const sims::Request& request, std::uint64_t ticks,
                                      const std::string& relation) {
  return [=] {
    const sims::World world = sims::set_up(request);
    reasoner::Simulation simulation(world.program, world.start, request.seed, reasoner::default_executor());
    const auto start = std::chrono::steady_clock::now();
    simulation.advance(ticks);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    const std::string line = sims::CsvTable(*world.program, relation).lines(simulation);
    const std::size_t first = line.find(',') + 1;
    return Measurement{elapsed.count(),
                       fmt::format("{} {:.12}", relation, line.substr(first, line.find('\n') - first))};
  };
}

Benchmark bounded(const std::string& name, const sims::Request& rules, std::int64_t side,
                  const std::string& relation = "population") {
  return {.name = fmt::format("{} {}x{}", name, side, side),
          .work = static_cast<double>(side * side) * generations,
          .unit = "cells",
          .run = ticks_of(on_soup(rules, side, true), generations, relation)};
}

Benchmark life(std::int64_t side) {
  Benchmark result = bounded("life", request_for("life"), side);
  result.peer_kind = "life";
  result.peer_arguments = [=] { return Words{std::to_string(side), std::to_string(generations)}; };
  return result;
}

Benchmark unbounded(const std::string& name, const sims::Request& request, std::uint64_t ticks) {
  const auto write_start = [=] {
    const std::filesystem::path path = std::filesystem::path(RULETICK_BINARY_DIR) / "bench" / "start.rle";
    std::ofstream file(path);
    sims::write_rle(file, {.states = {sims::set_up(request).start.layers.begin()->second}});
    return Words{path.string(), std::to_string(ticks)};
  };
  return {"life unbounded " + name,
          static_cast<double>(ticks),
          "ticks",
          ticks_of(request, ticks, "population"),
          "pattern",
          write_start};
}

Benchmark pattern(const std::string& name, std::uint64_t ticks) {
  sims::Request request = request_for("life");
  request.pattern = library() / "patterns" / "library" / (name + ".rle");
  return unbounded(name, request, ticks);
}

Benchmark flocking(std::uint64_t boids, int size) {
  const Parameters parameters{
      {"boids", std::to_string(boids)}, {"size", std::to_string(size)}, {"radius", "15"}};
  Benchmark result{fmt::format("flocking {}", boids), static_cast<double>(boids * flocking_ticks), "updates",
                   ticks_of(request_for("flocking", parameters), flocking_ticks, "polarisation")};
  // A hundred ticks of a million would keep the peer for hours.
  if (boids <= 100'000) result.peer_kind = "flocking";
  result.peer_arguments = [=] {
    return Words{parameters[0].second, parameters[1].second, parameters[2].second,
                 std::to_string(flocking_ticks)};
  };
  return result;
}

}  // namespace

std::vector<Benchmark> simulation_benchmarks() {
  return {
      life(1024),
      life(4096),
      unbounded("soup 256x256", on_soup(request_for("life"), 256, false), generations),
      unbounded("soup 1024x1024", on_soup(request_for("life"), 1024, false), generations),
      unbounded("soup 4096x4096", on_soup(request_for("life"), 4096, false), generations),
      pattern("acorn", 5206),
      pattern("gosper_glider_gun", 10'000),
      bounded("day and night", request_for("lifelike", {{"birth", "3,6,7,8"}, {"survival", "3,4,6,7,8"}}),
              1024),
      bounded("star wars", request_for("lifelike", {{"birth", "2"}, {"survival", "3,4,5"}, {"states", "4"}}),
              1024),
      bounded("larger than life", request_for("larger_than_life"), 1024),
      bounded("wireworld", request_for("wireworld"), 1024, "electrons"),
      {"forest fire 1024x1024", 1024.0 * 1024 * 100, "cells",
       ticks_of(request_for("forest_fire", {{"width", "1024"}, {"height", "1024"}}), 100, "census")},
      {"langtons ant", 100'000, "ticks", ticks_of(request_for("langtons_ant"), 100'000, "black_cells")},
      flocking(400, 150),
      flocking(100'000, 2370),
      flocking(1'000'000, 7500),
      {"boids show", 250.0 * 1500, "updates", ticks_of(request_for("boids"), 1500, "polarisation")},
      {"predator prey", 1000, "ticks", ticks_of(request_for("predator_prey"), 1000, "census")},
  };
}

}  // namespace ruletick::bench
