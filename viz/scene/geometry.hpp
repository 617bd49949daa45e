#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <limits>

namespace ruletick::viz {

/// x runs to the right and y downwards.
struct Point {
  double x = 0;
  double y = 0;

  [[nodiscard]] double length() const { return std::hypot(x, y); }

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(double factor, Point p) { return {factor * p.x, factor * p.y}; }
  friend auto operator<=>(Point, Point) = default;
};

/// Empty until it is given corners or includes a point.
struct Rect {
  static constexpr double far = std::numeric_limits<double>::infinity();

  Point low{far, far};
  Point high{-far, -far};

  static Rect between(Point a, Point b) { return Rect{a, a}.with({b, b}); }

  [[nodiscard]] bool is_empty() const { return low.x > high.x; }
  [[nodiscard]] Point size() const { return high - low; }
  [[nodiscard]] Point centre() const { return 0.5 * (low + high); }
  [[nodiscard]] Rect with(const Rect& other) const {
    return {{std::min(low.x, other.low.x), std::min(low.y, other.low.y)},
            {std::max(high.x, other.high.x), std::max(high.y, other.high.y)}};
  }
  [[nodiscard]] Rect grown(double margin) const {
    return {low - Point{margin, margin}, high + Point{margin, margin}};
  }
  /// Fit for a camera, even if it is empty or a point.
  [[nodiscard]] Rect with_margin() const {
    const double side = is_empty() ? 0 : std::max(size().x, size().y);
    return (is_empty() ? Rect{{}, {}} : *this).grown(side > 0 ? side / 16 : 1);
  }
  [[nodiscard]] bool meets(const Rect& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }
  friend bool operator==(const Rect&, const Rect&) = default;
};

/// Maps a scene onto a screen or a page.
struct Camera {
  Point origin;  ///< What is at the screen's top left corner.
  double scale = 1;

  /// Shows all of `world` in the middle of `screen`.
  static Camera fit(const Rect& world, const Rect& screen) {
    const double scale = std::min(screen.size().x / world.size().x, screen.size().y / world.size().y);
    return {world.centre() - ((1 / scale) * screen.centre()), scale};
  }

  [[nodiscard]] Point to_screen(Point p) const { return scale * (p - origin); }
  [[nodiscard]] Point to_world(Point p) const { return origin + ((1 / scale) * p); }
  [[nodiscard]] Rect sight(Point screen_size) const { return {origin, to_world(screen_size)}; }
  friend bool operator==(const Camera&, const Camera&) = default;
};

}  // namespace ruletick::viz
