#include <algorithm>
#include <filesystem>
#include <iostream>
#include <limits>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "benchmark.hpp"
#include "games.hpp"
#include "reasoner/kernel/executor.hpp"

namespace ruletick::bench {
namespace {

// The best of so many runs counts, or of as many as start within the time.
constexpr int most_runs = 15;
constexpr double most_seconds = 3;

double best_of(const std::function<double()>& run) {
  double best = std::numeric_limits<double>::infinity();
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(most_seconds);
  for (int i = 0; i < most_runs && std::chrono::steady_clock::now() < end; ++i) best = std::min(best, run());
  return best;
}

Measurement best_measurement(const std::function<Measurement()>& run) {
  Measurement last;
  const double seconds = best_of([&] { return (last = run()).seconds; });
  return {seconds, last.signature};
}

void report(const Benchmark& benchmark, const std::vector<std::pair<std::string, std::string>>& peers) {
  const auto [seconds, signature] = best_measurement(benchmark.run);
  std::cout << fmt::format("{:<34}{:>8} {:<10} {:<26}", benchmark.name, with_prefix(benchmark.work / seconds),
                           benchmark.unit + "/s", signature);
  for (const auto& peer : peers) {
    if (peer.first != benchmark.peer_kind) continue;
    const std::vector<std::string> arguments = benchmark.peer_arguments();
    const double theirs = best_of([&] { return time_peer(peer.second, arguments); });
    std::cout << fmt::format("  {:.2f} x {} ({})", theirs / seconds,
                             std::filesystem::path(peer.second).filename().string(),
                             with_prefix(benchmark.work / theirs));
  }
  if (const std::optional<LinkedPeer>& peer = benchmark.linked_peer) {
    const Measurement theirs = best_measurement(peer->run);
    std::cout << fmt::format("  {:.2f} x {} ({}, {})",
                             (benchmark.work / seconds) / (peer->work / theirs.seconds), peer->name,
                             with_prefix(peer->work / theirs.seconds), theirs.signature);
  }
  std::cout << '\n' << std::flush;
}

int run(int argc, char** argv) {
  CLI::App app("Times ruletick, and peers beside it.");
  std::string filter;
  int threads = 1;
  std::vector<std::pair<std::string, std::string>> peers;
  GameOptions games;
  app.add_option("FILTER", filter,
                 "Only the benchmarks whose names hold this; a game's are `games GAME JOB`");
  app.add_option("--games", games.files, "Time only these rule files, instead of all that is bundled")
      ->check(CLI::ExistingFile);
  app.add_option("--seconds", games.seconds, "About so long for each of a game's jobs; 1 by default")
      ->check(CLI::Range(0.01, 60.0));
  app.add_option("--chart", games.chart, "Draw the games' ratios")
      ->type_name("FILE.svg")
      ->check(
          [](const std::string& name) { return name.ends_with(".svg") ? "" : "the name must end in .svg"; });
  app.add_option("--threads", threads, "For all but the games; 1 by default")->check(CLI::PositiveNumber);
  app.add_option("--peer", peers,
                 "A program that prints the seconds of its ticks. By KIND, it is given\n"
                 "  life      SIDE TICKS\n  pattern   FILE.rle TICKS\n  flocking  BOIDS SIZE RADIUS TICKS\n"
                 "or a shell command that prints states_per_s=N of random matches, and perhaps setup_s=N\n"
                 "  game      FILE SECONDS")
      ->type_name("KIND PROGRAM")
      ->allow_extra_args(false);
  CLI11_PARSE(app, argc, argv);
  std::cout << fmt::format("executor {}, threads {}\n", reasoner::default_executor().name, threads);
  games.filter = filter;
  for (const auto& [kind, command] : peers) {
    if (kind == "game") games.peer = command;
  }
  const int status = report_games(games) ? 0 : 1;
  if (!games.files.empty()) return status;
  tbb::task_arena(threads).execute([&] {
    std::vector<Benchmark> benchmarks = simulation_benchmarks();
    for (const auto more : {fuzzy_benchmarks, frame_benchmarks, batch_benchmarks})
      std::ranges::move(more(), std::back_inserter(benchmarks));
    for (const Benchmark& benchmark : benchmarks) {
      if (benchmark.name.find(filter) != std::string::npos) report(benchmark, peers);
    }
  });
  return status;
}

}  // namespace

std::string with_prefix(double per_second) {
  for (const auto& [size, prefix] : {std::pair(1e9, 'G'), std::pair(1e6, 'M'), std::pair(1e3, 'k')}) {
    if (per_second >= 0.9995 * size) return fmt::format("{:.3g} {}", per_second / size, prefix);
  }
  return fmt::format("{:.3g}", per_second);
}

}  // namespace ruletick::bench

int main(int argc, char** argv) {
  try {
    return ruletick::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
