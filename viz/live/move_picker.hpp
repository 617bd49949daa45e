#pragma once

#include "viz/looks/view_rules.hpp"

namespace ruletick::viz {

/// Narrows the legal moves down, click by click.
class MovePicker {
 public:
  explicit MovePicker(std::vector<Gesture> gestures = {}) : gestures_(std::move(gestures)) {}

  /// Returns the moves that the clicks so far complete: none yet, one, or several that only a list can tell
  /// apart. A click that continues no gesture may start another.
  std::vector<gdl::Term> click(Point at);
  /// Whether a click there would go on from the one before, so that a drag can stand for two clicks.
  [[nodiscard]] bool continues_at(Point at) const;
  void cancel() { clicked_.clear(); }
  /// Marks the points that were clicked, those that can be next, and the one under the mouse.
  void draw_hints(Scene& scene, std::optional<Point> mouse) const;

 private:
  [[nodiscard]] bool is_open(const Gesture& gesture) const;
  [[nodiscard]] const Gesture* nearest(Point at) const;

  std::vector<Gesture> gestures_;
  std::vector<Point> clicked_;
};

}  // namespace ruletick::viz
