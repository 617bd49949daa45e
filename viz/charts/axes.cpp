#include "viz/charts/axes.hpp"

#include <fmt/core.h>

#include "viz/scene/fonts.hpp"

namespace ruletick::viz {

std::vector<double> Range::ticks(int count) const {
  const double rough = (high - low) / count;
  const double unit = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * unit;
  for (const double factor : {5, 2, 1}) step = rough <= 1.4 * factor * unit ? factor * unit : step;
  constexpr double slack = 1e-9;
  const double first = std::ceil((low / step) - slack);
  std::vector<double> result;
  for (int i = 0; i <= 3 * count && first + i <= (high / step) + slack; ++i)
    result.push_back(((first + i) * step) + 0.0);
  return result;
}

void Axes::label(Scene& scene, int ticks_up) const {
  for (const double tick : x.ticks())
    scene.text(at(tick, y.low) + Point{0, 15}, label_font, colours::faint_ink, short_number(tick, 6));
  for (const double tick : y.ticks(ticks_up))
    scene.text(at(x.low, tick) - Point{9, 0}, label_font, colours::faint_ink, short_number(tick, 6),
               Shape::Align::right);
}

void Axes::draw(Scene& scene, int ticks_up) const {
  scene.box(area, 0, colours::white);
  for (const double tick : x.ticks()) scene.line({at(tick, y.low), at(tick, y.high)}, 1, rule_colour);
  for (const double tick : y.ticks(ticks_up)) scene.line({at(x.low, tick), at(x.high, tick)}, 1, rule_colour);
  label(scene, ticks_up);
}

void Axes::fill(Scene& scene, std::span<const fuzzy::Point> curve, Colour colour) const {
  if (curve.empty()) return;
  std::vector points{at(curve.back().x, y.low), at(curve.front().x, y.low)};
  for (const fuzzy::Point point : curve) points.push_back(at(point.x, point.y));
  scene.polygon(std::move(points), colour);
}

void Axes::stroke(Scene& scene, std::span<const fuzzy::Point> curve, double width, Colour colour) const {
  std::vector<Point> points;
  for (const fuzzy::Point point : curve) points.push_back(at(point.x, point.y));
  if (!points.empty()) scene.line(std::move(points), width, colour);
}

void mark_point(Scene& scene, Point at) {
  scene.disc(at, 9, colours::white);
  scene.disc(at, 6.5, colours::red);
}

std::string short_number(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", std::abs(value), digits);
  return value < 0 ? "−" + text : text;
}

std::string name_of(const fuzzy::Variable& variable) { return printable(variable.name); }

Colour heat_colour(double share) {
  constexpr std::array stops{rgb(0x2B2A6E), rgb(0x2F649B), rgb(0x2A9A96), rgb(0x7CC862), rgb(0xF7E649)};
  const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const auto below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  return stops.at(below).towards(stops.at(below + 1), place - static_cast<double>(below));
}

std::vector<fuzzy::Point> membership_curve(const fuzzy::RuleBase& base,
                                           const fuzzy::Proposition& proposition) {
  const std::optional<fuzzy::Shape>& shape = base.term(proposition).shape;
  if (!shape) return {};
  const Range range = Range::of(base.variables[proposition.variable]);
  const int pieces = shape->is_piecewise_linear() && proposition.hedges.empty() ? 1 : 100;
  std::vector<double> places;
  for (int i = 0; i <= pieces; ++i) places.push_back(range.at(static_cast<double>(i) / pieces));
  std::vector<double> knots = shape->knots(range.low, range.high);
  knots.insert(knots.end(), {range.low, range.high});
  const double hair = 1e-6 * (range.high - range.low);
  for (const double knot : knots)
    places.insert(places.end(), {std::max(knot - hair, range.low), knot, std::min(knot + hair, range.high)});
  std::ranges::sort(places);
  std::vector<fuzzy::Point> curve;
  curve.reserve(places.size());
  for (const double x : places) curve.push_back({x, base.membership(proposition, x)});
  return curve;
}

}  // namespace ruletick::viz
