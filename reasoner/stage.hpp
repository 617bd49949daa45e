#pragma once

#include <chrono>
#include <string>
#include <utility>

namespace ruletick::reasoner {

/// A step on the way from rules to machine code, for people to read.
struct Stage {
  std::string name;
  std::string size;
  double seconds = 0;
};

class Stopwatch {
 public:
  /// The seconds since the last lap, or since the start.
  double lap() {
    const auto before = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(last_ - before).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace ruletick::reasoner
