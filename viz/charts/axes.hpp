#pragma once

#include "gdl/fuzzy/rule_base.hpp"
#include "viz/scene/scene.hpp"

namespace ruletick::viz {

// A chart is about a thousand units wide.
inline constexpr double label_font = 14;
inline constexpr double heading_font = 18;
inline constexpr Colour rule_colour = rgb(0xDDD9CF);
inline constexpr Colour no_value_colour = rgb(0xD5D2CA);

struct Range {
  double low = 0;
  double high = 1;

  static Range of(const fuzzy::Variable& variable) { return {variable.low, variable.high}; }

  /// From 0 at the low end to 1 at the high one, and no further.
  [[nodiscard]] double share_of(double value) const {
    return std::clamp((value - low) / (high - low), 0.0, 1.0);
  }
  [[nodiscard]] double at(double share) const { return std::lerp(low, high, std::clamp(share, 0.0, 1.0)); }
  /// Round numbers within it, about so many.
  [[nodiscard]] std::vector<double> ticks(int count = 5) const;
};

/// Two ranges, laid over a part of a scene with y upwards.
struct Axes {
  Rect area;
  Range x;
  Range y;

  [[nodiscard]] Point at(double across, double up) const {
    return {area.low.x + (area.size().x * x.share_of(across)),
            area.high.y - (area.size().y * y.share_of(up))};
  }
  /// The numbers along the bottom and the left.
  void label(Scene& scene, int ticks_up = 5) const;
  /// A white ground with lines at the ticks, and the numbers.
  void draw(Scene& scene, int ticks_up = 5) const;
  /// The area under a curve.
  void fill(Scene& scene, std::span<const fuzzy::Point> curve, Colour colour) const;
  void stroke(Scene& scene, std::span<const fuzzy::Point> curve, double width, Colour colour) const;
};

/// The point that the inputs have.
void mark_point(Scene& scene, Point at);
std::string short_number(double value, int digits = 4);
std::string name_of(const fuzzy::Variable& variable);
/// From dark blue to yellow, and ever lighter, so that it reads in grey too.
Colour heat_colour(double share);
/// A proposition's membership across its variable's range, with its corners sharp.
std::vector<fuzzy::Point> membership_curve(const fuzzy::RuleBase& base,
                                           const fuzzy::Proposition& proposition);

}  // namespace ruletick::viz
