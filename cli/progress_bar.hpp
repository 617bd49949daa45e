#pragma once

#include <chrono>

#include "cli/cli.hpp"

namespace ruletick::cli {

/// Appears on a terminal once a job has proved long, and wipes itself when it goes.
class ProgressBar {
 public:
  explicit ProgressBar(const Console& console) : console_(&console) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { wipe(); }

  /// `done` runs from 0 to 1.
  void operator()(double done);
  void wipe();

 private:
  using Clock = std::chrono::steady_clock;

  const Console* console_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_ = start_ + std::chrono::milliseconds(500);
  bool visible_ = false;
};

}  // namespace ruletick::cli
