#include "cli/progress_bar.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace ruletick::cli {
namespace {

constexpr int width = 40;
constexpr std::chrono::milliseconds interval(100);
constexpr const char* erase_line = "\r\033[K";

}  // namespace

void ProgressBar::operator()(double done) {
  const Clock::time_point now = Clock::now();
  if (!console_->interactive || now < next_ || done <= 0) return;
  next_ = now + interval;
  visible_ = true;
  done = std::min(done, 1.0);
  const double left = std::chrono::duration<double>(now - start_).count() * (1 - done) / done;
  *console_->err << fmt::format("{}[{:<{}}] {:3.0f}%  {:.0f} s left", erase_line,
                                std::string(static_cast<std::size_t>(done * width), '#'), width, 100 * done,
                                left)
                 << std::flush;
}

void ProgressBar::wipe() {
  if (std::exchange(visible_, false)) *console_->err << erase_line << std::flush;
}

}  // namespace ruletick::cli
