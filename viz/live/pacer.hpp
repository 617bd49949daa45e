#pragma once

#include <algorithm>
#include <cstdint>

namespace ruletick::viz {

/// Says how many ticks are due, so that they come at a fixed rate however often it is asked.
class Pacer {
 public:
  /// The ticks that are due after some more time.
  std::uint64_t due_after(double seconds, double rate) {
    constexpr double most = 1e12;
    owed_ = std::min(owed_ + (seconds * rate), most);
    return static_cast<std::uint64_t>(owed_);
  }
  void pay(std::uint64_t ticks) { owed_ -= static_cast<double>(ticks); }
  /// A machine that cannot keep up runs slower, and does not hurry afterwards.
  void forgive(double rate) {
    constexpr double grace_seconds = 0.25;
    owed_ = std::min(owed_, 1 + (grace_seconds * rate));
  }
  [[nodiscard]] double seconds_to_next(double rate) const { return std::max(0.0, (1 - owed_) / rate); }

 private:
  double owed_ = 0;
};

}  // namespace ruletick::viz
