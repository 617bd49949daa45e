#pragma once

#include <functional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "viz/scene/colour.hpp"
#include "viz/scene/geometry.hpp"

namespace ruletick::testing {

/// A child process, which ends with this object.
class Process {
 public:
  explicit Process(const std::string& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  /// Waits for its end.
  int exit_status();

 private:
  pid_t id_ = 0;
};

/// Tries again and again, for as long as the slowest machine could need.
bool eventually(const std::function<bool()>& holds);

/// The real program in its window, on an Xvfb server of its own, with xdotool as its user.
class Desktop {
 public:
  /// The program runs in the folder. Throws std::runtime_error if no window opens.
  Desktop(const std::string& folder, const std::string& arguments);

  Process& program() { return program_; }
  /// Runs a shell command on this display, and returns what it prints.
  [[nodiscard]] std::string run(const std::string& command) const;
  /// Commands of xdotool, in which `@` is the window.
  void act(const std::string& commands) const;
  void press(const std::string& keys) const { act("key --delay 40 " + keys); }
  void click(viz::Point at) const;
  void drag(viz::Point from, viz::Point to, int button = 1) const;

  /// Waits for the title to hold the text. Returns the text, or else the title as it is.
  [[nodiscard]] std::string await_title(const std::string& text) const;
  [[nodiscard]] viz::Colour pixel(viz::Point at) const;
  /// Waits for it.
  [[nodiscard]] bool shows(viz::Point at, viz::Colour colour) const;
  /// The part of the window that the colour covers.
  [[nodiscard]] viz::Rect extent_of(viz::Colour colour) const;
  [[nodiscard]] std::size_t pixels_of(viz::Colour colour) const;

 private:
  [[nodiscard]] std::string title() const;
  void for_each_pixel(const std::function<void(viz::Point, viz::Colour)>& visit) const;

  Process server_;
  std::string display_;
  Process program_;
  unsigned long window_ = 0;
};

}  // namespace ruletick::testing
