#pragma once

#include <functional>
#include <string>
#include <vector>

namespace ruletick::bench {

struct Measurement {
  double seconds = 0;
  std::string signature;  ///< Of the result. A pure speed-up leaves it alone.
};

struct Benchmark {
  std::string name;
  double work = 0;  ///< In one run.
  std::string unit;
  std::function<Measurement()> run;
  std::string peer_kind;  ///< Empty if no peer does the same job.
  std::function<std::vector<std::string>()> peer_arguments;
};

std::vector<Benchmark> simulation_benchmarks();

/// Runs a program that prints the seconds that it took. Throws std::runtime_error if it does not.
double time_peer(const std::string& program, const std::vector<std::string>& arguments);

}  // namespace ruletick::bench
