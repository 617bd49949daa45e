#include <algorithm>
#include <filesystem>
#include <iostream>
#include <limits>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "benchmark.hpp"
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

std::string rate(double per_second) {
  for (const auto& [size, prefix] : {std::pair(1e9, 'G'), std::pair(1e6, 'M'), std::pair(1e3, 'k')}) {
    if (per_second >= size) return fmt::format("{:.3g} {}", per_second / size, prefix);
  }
  return fmt::format("{:.3g}", per_second);
}

void report(const Benchmark& benchmark, const std::vector<std::pair<std::string, std::string>>& peers) {
  const auto [seconds, signature] = best_measurement(benchmark.run);
  std::cout << fmt::format("{:<34}{:>8} {:<10} {:<26}", benchmark.name, rate(benchmark.work / seconds),
                           benchmark.unit + "/s", signature);
  for (const auto& peer : peers) {
    if (peer.first != benchmark.peer_kind) continue;
    const std::vector<std::string> arguments = benchmark.peer_arguments();
    const double theirs = best_of([&] { return time_peer(peer.second, arguments); });
    std::cout << fmt::format("  {:.2f} x {} ({})", theirs / seconds,
                             std::filesystem::path(peer.second).filename().string(),
                             rate(benchmark.work / theirs));
  }
  if (const std::optional<LinkedPeer>& peer = benchmark.linked_peer) {
    const Measurement theirs = best_measurement(peer->run);
    std::cout << fmt::format("  {:.2f} x {} ({}, {})",
                             (benchmark.work / seconds) / (peer->work / theirs.seconds), peer->name,
                             rate(peer->work / theirs.seconds), theirs.signature);
  }
  std::cout << '\n' << std::flush;
}

int run(int argc, char** argv) {
  CLI::App app("Times ruletick, and peers beside it.");
  std::string filter;
  int threads = 1;
  std::vector<std::pair<std::string, std::string>> peers;
  app.add_option("FILTER", filter, "Only the benchmarks whose names hold this");
  app.add_option("--threads", threads, "1 by default")->check(CLI::PositiveNumber);
  app.add_option("--peer", peers,
                 "A program that prints the seconds of its ticks. By KIND, it is given\n"
                 "  life      SIDE TICKS\n  pattern   FILE.rle TICKS\n  flocking  BOIDS SIZE RADIUS TICKS")
      ->type_name("KIND PROGRAM")
      ->allow_extra_args(false);
  CLI11_PARSE(app, argc, argv);
  std::cout << fmt::format("executor {}, threads {}\n", reasoner::default_executor().name, threads);
  tbb::task_arena(threads).execute([&] {
    std::vector<Benchmark> benchmarks = simulation_benchmarks();
    for (const auto more : {fuzzy_benchmarks, frame_benchmarks})
      std::ranges::move(more(), std::back_inserter(benchmarks));
    for (const Benchmark& benchmark : benchmarks) {
      if (benchmark.name.find(filter) != std::string::npos) report(benchmark, peers);
    }
  });
  return 0;
}

}  // namespace
}  // namespace ruletick::bench

int main(int argc, char** argv) {
  try {
    return ruletick::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
