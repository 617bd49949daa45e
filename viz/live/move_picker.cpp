#include "viz/live/move_picker.hpp"

#include <set>

namespace ruletick::viz {

bool MovePicker::is_open(const Gesture& gesture) const {
  return gesture.points.size() >= clicked_.size() &&
         std::ranges::equal(clicked_, std::span(gesture.points).first(clicked_.size()));
}

const Gesture* MovePicker::nearest(Point at) const {
  const Gesture* best = nullptr;
  double least = Rect::far;
  for (const Gesture& gesture : gestures_) {
    if (!is_open(gesture) || gesture.points.size() == clicked_.size()) continue;
    const Point offset = gesture.points[clicked_.size()] - at;
    if (std::max(std::abs(offset.x), std::abs(offset.y)) > gesture.radius || offset.length() >= least)
      continue;
    best = &gesture;
    least = offset.length();
  }
  return best;
}

bool MovePicker::continues_at(Point at) const {
  const Gesture* gesture = clicked_.empty() ? nullptr : nearest(at);
  return gesture != nullptr && gesture->points[clicked_.size()] != clicked_.back();
}

std::vector<gdl::Term> MovePicker::click(Point at) {
  if (nearest(at) == nullptr) cancel();
  const Gesture* hit = nearest(at);
  if (hit == nullptr) return {};
  clicked_.push_back(hit->points[clicked_.size()]);
  std::set<gdl::Term> moves;
  bool is_complete = false;
  for (const Gesture& gesture : gestures_) {
    if (!is_open(gesture)) continue;
    moves.insert(gesture.move);
    is_complete |= gesture.points.size() == clicked_.size();
  }
  if (!is_complete) return {};
  cancel();
  return {moves.begin(), moves.end()};
}

void MovePicker::draw_hints(Scene& scene, std::optional<Point> mouse) const {
  const double largest = std::min(scene.bounds.size().x, scene.bounds.size().y) / 10;
  std::map<Point, double> radii;
  for (const Gesture& gesture : gestures_) {
    if (is_open(gesture) && gesture.points.size() > clicked_.size())
      radii[gesture.points[clicked_.size()]] = std::min(gesture.radius, largest);
  }
  // Rings leave the pieces and their labels in sight.
  for (const auto& [at, radius] : radii) {
    scene.ring(at, 0.88 * radius, 0.09 * radius, colours::white.faded(0.6));
    scene.ring(at, 0.88 * radius, 0.05 * radius, colours::green);
  }
  std::vector<Point> ringed = clicked_;
  if (const Gesture* under = mouse ? nearest(*mouse) : nullptr)
    ringed.push_back(under->points[clicked_.size()]);
  for (const Point at : ringed)
    scene.ring(at, 0.88 * radii.begin()->second, 0.16 * radii.begin()->second, colours::green);
}

}  // namespace ruletick::viz
