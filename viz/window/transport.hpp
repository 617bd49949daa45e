#pragma once

#include <cstdint>

#include "viz/window/stage.hpp"

namespace ruletick::viz {

/// The bar that plays, pauses, steps and scrubs through a match or a run, with its keys.
class Transport {
 public:
  struct Actions {
    std::function<void()> toggle;
    std::function<void()> rewind;
    std::function<void()> back;
    std::function<void()> forward;
    std::function<void()> finish;
    std::function<void(std::uint64_t)> seek;
  };
  struct Position {
    std::uint64_t first = 0;
    std::uint64_t now = 0;
    std::uint64_t last = 0;
    bool is_playing = false;
    std::string text;
  };

  /// The speed is a power of two between these.
  Transport(Window& window, Stage& stage, Actions actions, int slowest, int fastest)
      : window_(&window),
        stage_(&stage),
        actions_(std::move(actions)),
        slowest_(slowest),
        fastest_(fastest) {}

  [[nodiscard]] double speed() const { return std::ldexp(1, exponent_); }
  [[nodiscard]] bool shows_panel() const { return shows_panel_; }
  std::vector<Binding> bindings();
  void show(const Rect& area, const Position& position);

 private:
  void change_speed(int steps) { exponent_ = std::clamp(exponent_ + steps, slowest_, fastest_); }

  Window* window_;
  Stage* stage_;
  Actions actions_;
  int slowest_;
  int fastest_;
  int exponent_ = 0;
  bool shows_panel_ = true;
};

}  // namespace ruletick::viz
