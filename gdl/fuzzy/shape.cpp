#include "gdl/fuzzy/shape.hpp"

#include "gdl/fuzzy/calculus.hpp"
#include "gdl/fuzzy/formulas.hpp"

namespace ruletick::fuzzy {
namespace {

using Kind = Shape::Kind;

/// Where a curve without corners does something, and over what distance.
struct Feature {
  double centre;
  double scale;
};

std::vector<Feature> features_of(const Shape& shape) {
  const std::vector<double>& p = shape.parameters;
  switch (shape.kind) {
    case Kind::gaussian:
      return {{p[0], p[1]}};
    case Kind::gaussian2:
      return {{p[0], p[1]}, {p[2], p[3]}};
    case Kind::bell:
      if (std::abs(p[2]) <= 4) return {{p[0], p[1]}};
      return {{p[0], p[1]}, {p[0] - p[1], p[1] / p[2]}, {p[0] + p[1], p[1] / p[2]}};
    case Kind::sigmoid:
      return {{p[0], 2 / p[1]}};
    case Kind::sigmoid_difference:
    case Kind::sigmoid_product:
      return {{p[0], 2 / p[1]}, {p[2], 2 / p[3]}};
    case Kind::spike:
      return {{p[0], p[1] / 5}};
    case Kind::concave:
      return {{p[1], p[1] - p[0]}};
    default:
      return {};
  }
}

/// Where its formula changes.
std::vector<double> joints_of(const Shape& shape) {
  const std::vector<double>& p = shape.parameters;
  std::vector<double> joints;
  if (shape.is_piecewise_linear()) {
    for (const Point corner : shape.corners()) joints.push_back(corner.x);
  } else if (shape.kind == Kind::cosine) {
    joints = {p[0] - (p[1] / 2), p[0], p[0] + (p[1] / 2)};
  } else if (shape.kind >= Kind::s_shape && shape.kind <= Kind::pi_shape) {
    for (std::size_t i = 0; i < p.size(); i += 2)
      joints.insert(joints.end(), {p[i], (p[i] + p[i + 1]) / 2, p[i + 1]});
  }
  return joints;
}

std::string_view fault_in_points(const std::vector<Point>& points) {
  if (!std::ranges::is_sorted(points, {}, &Point::x))
    return "the points must be in order, from left to right";
  const bool are_degrees = std::ranges::all_of(points, [](Point p) { return p.y >= 0 && p.y <= 1; });
  return are_degrees ? "" : "a membership lies from 0 to 1";
}

}  // namespace

std::span<const ShapeForm> shape_forms() {
  static constexpr auto forms = std::to_array<ShapeForm>({
      {"triangle", 3, "LEFT PEAK RIGHT"},
      {"trapezoid", 4, "LEFT TOP_LEFT TOP_RIGHT RIGHT"},
      {"rectangle", 2, "LEFT RIGHT"},
      {"ramp", 2, "FOOT TOP"},
      {"points", 0, "X Y X Y..."},
      {"gaussian", 2, "CENTRE DEVIATION"},
      {"gaussian2", 4, "LEFT DEVIATION RIGHT DEVIATION"},
      {"bell", 3, "CENTRE WIDTH SLOPE"},
      {"sigmoid", 2, "CENTRE SLOPE"},
      {"sigmoid_difference", 4, "CENTRE SLOPE CENTRE SLOPE"},
      {"sigmoid_product", 4, "CENTRE SLOPE CENTRE SLOPE"},
      {"s_shape", 2, "LEFT RIGHT"},
      {"z_shape", 2, "LEFT RIGHT"},
      {"pi_shape", 4, "LEFT TOP_LEFT TOP_RIGHT RIGHT"},
      {"cosine", 2, "CENTRE WIDTH"},
      {"spike", 2, "CENTRE WIDTH"},
      {"concave", 2, "HALFWAY TOP"},
  });
  return forms;
}

double Shape::at(double x) const { return membership(*this, x); }

std::vector<Point> Shape::corners() const {
  const std::vector<double>& p = parameters;
  if (kind == Kind::triangle) return {{p[0], 0}, {p[1], height}, {p[2], 0}};
  if (kind == Kind::trapezoid) return {{p[0], 0}, {p[1], height}, {p[2], height}, {p[3], 0}};
  if (kind == Kind::rectangle) return {{p[0], 0}, {p[0], height}, {p[1], height}, {p[1], 0}};
  if (kind == Kind::ramp && p[0] <= p[1]) return {{p[0], 0}, {p[1], height}};
  if (kind == Kind::ramp) return {{p[1], height}, {p[0], 0}};
  std::vector<Point> points;
  for (std::size_t i = 0; i < p.size(); i += 2) points.push_back({p[i], p[i + 1] * height});
  return points;
}

std::vector<double> Shape::knots(double low, double high) const {
  constexpr double spread = 4;  // Each stretch is so much longer than the one nearer the centre.
  std::vector<double> result = joints_of(*this);
  const auto tidy = [&] {
    std::erase_if(result, [&](double x) { return x <= low || x >= high; });
    std::ranges::sort(result);
    result.erase(std::ranges::unique(result).begin(), result.end());
  };
  const std::vector<Feature> features = features_of(*this);
  for (const auto [centre, scale] : features) {
    result.push_back(centre);
    double distance = 2 * std::abs(scale);
    while (distance > 0 && (centre - distance > low || centre + distance < high)) {
      result.insert(result.end(), {centre - distance, centre + distance});
      distance *= spread;
    }
  }
  tidy();
  if (features.size() == 2 || (kind == Kind::pi_shape && parameters[1] > parameters[2])) {
    result.insert(result.begin(), low);
    result.push_back(high);
    std::ranges::copy(turning_points([&](double x) { return at(x); }, result), std::back_inserter(result));
    tidy();
  }
  return result;
}

std::pair<double, double> Shape::extent() const {
  constexpr double reach = 4;
  std::vector<double> places = joints_of(*this);
  for (const auto [centre, scale] : features_of(*this))
    places.insert(places.end(), {centre - (reach * scale), centre + (reach * scale)});
  return {std::ranges::min(places), std::ranges::max(places)};
}

std::string_view Shape::fault() const {
  if (height <= 0 || height > 1) return "a set's height is above 0 and at most 1";
  if (is_piecewise_linear()) return fault_in_points(corners());
  if (kind >= Kind::s_shape && kind <= Kind::pi_shape) {
    const bool is_ordered = parameters[0] <= parameters[1] && parameters.end()[-2] <= parameters.back();
    return is_ordered ? "" : "the points must be in order, from left to right";
  }
  constexpr double least_scale = 1e-50;
  const auto is_flat = [](Feature f) { return !std::isfinite(f.scale) || std::abs(f.scale) < least_scale; };
  if (std::ranges::any_of(features_of(*this), is_flat) || (kind == Kind::bell && parameters[2] == 0))
    return "a width, a deviation or a slope cannot be 0";
  return kind == Kind::cosine && parameters[1] < least_scale ? "the width must be above 0" : "";
}

}  // namespace ruletick::fuzzy
