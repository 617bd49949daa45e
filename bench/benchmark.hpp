#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ruletick::bench {

struct Measurement {
  double seconds = 0;
  std::string signature;  ///< Of the result. A pure speed-up leaves it alone.
};

/// A library that does the same job in this process.
struct LinkedPeer {
  std::string name;
  double work = 0;
  std::function<Measurement()> run;
};

struct Benchmark {
  std::string name;
  double work = 0;  ///< In one run.
  std::string unit;
  std::function<Measurement()> run;
  std::string peer_kind;  ///< Empty if no peer does the same job.
  std::function<std::vector<std::string>()> peer_arguments;
  std::optional<LinkedPeer> linked_peer;
};

std::vector<Benchmark> simulation_benchmarks();
std::vector<Benchmark> fuzzy_benchmarks();
std::vector<Benchmark> frame_benchmarks();
std::vector<Benchmark> batch_benchmarks();

/// Like `1.35 M`.
std::string with_prefix(double per_second);

/// What a program prints. Nothing if it cannot be started, or fails.
std::optional<std::string> output_of(const std::string& program, const std::vector<std::string>& arguments);
/// Runs a program that prints the seconds that it took. Throws std::runtime_error if it does not.
double time_peer(const std::string& program, const std::vector<std::string>& arguments);

}  // namespace ruletick::bench
