#include "desktop.hpp"

#include <csignal>
#include <thread>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <spawn.h>
#include <sys/wait.h>

#include "scratch.hpp"

// Last, because its macros have everyday names.
#include <X11/Xutil.h>

namespace ruletick::testing {
namespace {

/// Xvfb picks a free display, and writes its number once it is ready.
std::string await_display(const std::string& file) {
  std::string number;
  if (!eventually([&] { return std::getline(std::ifstream(file), number).good(); }))
    throw std::runtime_error("Xvfb did not start");
  return ':' + number;
}

}  // namespace

Process::Process(const std::string& command) {
  std::array<std::string, 3> words{"sh", "-c", command};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  if (posix_spawnp(&id_, "sh", nullptr, nullptr, arguments.data(), environ) != 0)
    throw std::runtime_error("cannot run " + command);
}

Process::~Process() {
  if (id_ != 0 && kill(id_, SIGTERM) == 0) exit_status();
}

int Process::exit_status() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool eventually(const std::function<bool()>& holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  for (; std::chrono::steady_clock::now() < end; std::this_thread::sleep_for(std::chrono::milliseconds(30))) {
    if (holds()) return true;
  }
  return false;
}

Desktop::Desktop(const std::string& folder, const std::string& arguments)
    : server_(fmt::format("exec Xvfb -displayfd 1 -nolisten tcp -noreset -dpi 96 -screen 0 1600x1000x24 "
                          ">'{}/display' 2>/dev/null",
                          folder)),
      display_(await_display(folder + "/display")),
      program_(fmt::format("cd '{}' && DISPLAY={} SDL_VIDEODRIVER=x11 exec '{}' {}", folder, display_,
                           RULETICK_PROGRAM, arguments)) {
  const auto is_drawn = [&] {
    window_ = std::strtoul(run(fmt::format("xdotool search --onlyvisible --pid {}", program_.id())).c_str(),
                           nullptr, 10);
    return window_ != 0 && title().find(" · ") != std::string::npos;
  };
  if (!eventually(is_drawn)) throw std::runtime_error("no window opened");
  act("windowfocus --sync @");
}

std::string Desktop::run(const std::string& command) const {
  return std::string(absl::StripTrailingAsciiWhitespace(
      output_of(fmt::format("export LC_ALL=C.UTF-8 DISPLAY={}; {}", display_, command))));
}

void Desktop::act(const std::string& commands) const {
  EXPECT_EQ(
      run(fmt::format("xdotool {} 2>&1", absl::StrReplaceAll(commands, {{"@", std::to_string(window_)}}))),
      "");
}

void Desktop::click(viz::Point at) const { drag(at, at); }

void Desktop::drag(viz::Point from, viz::Point to, int button) const {
  act(
      fmt::format("mousemove --window @ {:.0f} {:.0f} sleep 0.1 mousedown {} sleep 0.1 mousemove --window @ "
                  "{:.0f} {:.0f} sleep 0.1 mouseup {} sleep 0.2",
                  from.x, from.y, button, to.x, to.y, button));
}

std::string Desktop::title() const { return run(fmt::format("xdotool getwindowname {} 2>&1", window_)); }

std::string Desktop::await_title(const std::string& text) const {
  return eventually([&] { return title().find(text) != std::string::npos; }) ? text : title();
}

void Desktop::for_each_pixel(const std::function<void(viz::Point, viz::Colour)>& visit) const {
  const std::unique_ptr<Display, decltype(&XCloseDisplay)> display(XOpenDisplay(display_.c_str()),
                                                                   XCloseDisplay);
  XWindowAttributes window;
  XGetWindowAttributes(display.get(), window_, &window);
  XImage* image = XGetImage(display.get(), window_, 0, 0, window.width, window.height, AllPlanes, ZPixmap);
  for (int y = 0; y < window.height; ++y) {
    for (int x = 0; x < window.width; ++x) visit({1.0 * x, 1.0 * y}, viz::rgb(XGetPixel(image, x, y)));
  }
  XDestroyImage(image);
}

viz::Colour Desktop::pixel(viz::Point at) const {
  viz::Colour found;
  for_each_pixel(
      [&, wanted = viz::Point{std::round(at.x), std::round(at.y)}](viz::Point each, viz::Colour colour) {
        if (each == wanted) found = colour;
      });
  return found;
}

bool Desktop::shows(viz::Point at, viz::Colour colour) const {
  return eventually([&] { return pixel(at) == colour; });
}

viz::Rect Desktop::extent_of(viz::Colour colour) const {
  viz::Rect extent;
  for_each_pixel([&](viz::Point at, viz::Colour each) {
    if (each == colour) extent = extent.with({at, at + viz::Point{1, 1}});
  });
  return extent;
}

std::size_t Desktop::pixels_of(viz::Colour colour) const {
  std::size_t count = 0;
  for_each_pixel([&](viz::Point, viz::Colour each) { count += each == colour ? 1 : 0; });
  return count;
}

}  // namespace ruletick::testing
