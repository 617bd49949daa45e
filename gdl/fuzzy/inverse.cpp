#include "gdl/fuzzy/inverse.hpp"

#include "gdl/fuzzy/formulas.hpp"

namespace ruletick::fuzzy {
namespace {

std::optional<Number> inverse_of_polyline(const Shape& shape, const Number& degree, double low, double high) {
  std::vector<Point> corners{{low, shape.at(low)}};
  std::ranges::copy_if(shape.corners(), std::back_inserter(corners),
                       [&](Point corner) { return low < corner.x && corner.x < high; });
  corners.push_back({high, shape.at(high)});
  if (corners.front().y > corners.back().y) std::ranges::reverse(corners);
  while (corners.size() > 1 && corners[0].y == corners[1].y) corners.erase(corners.begin());
  while (corners.size() > 1 && corners.back().y == corners.end()[-2].y) corners.pop_back();
  if (corners.size() < 2 ||
      std::ranges::adjacent_find(corners, std::greater_equal(), &Point::y) != corners.end())
    return std::nullopt;
  Number x = corners.front().x;
  for (std::size_t i = 1; i < corners.size(); ++i)
    x = x +
        (clamped(slope(degree, corners[i - 1].y, corners[i].y, 1), 0, 1) * (corners[i].x - corners[i - 1].x));
  return x;
}

}  // namespace

std::optional<Number> inverse(const Shape& shape, const Number& degree, double low, double high) {
  if (shape.is_piecewise_linear()) return inverse_of_polyline(shape, degree, low, high);
  constexpr double tiny = 1e-200;
  const std::vector<double>& p = shape.parameters;
  const Number y = least(degree / shape.height, 1);
  const auto logarithm = [&](const Number& x) { return compute(gdl::Function::logarithm, most(x, tiny)); };
  switch (shape.kind) {
    case Shape::Kind::sigmoid:
      return clamped(p[0] + ((logarithm(y) - logarithm(1 - y)) / p[1]), low, high);
    case Shape::Kind::s_shape:
      return clamped(p[0] + (inverse_of_ease(y) * (p[1] - p[0])), low, high);
    case Shape::Kind::z_shape:
      return clamped(p[1] + (inverse_of_ease(y) * (p[0] - p[1])), low, high);
    case Shape::Kind::concave:
      return clamped(p[1] - (((1 / most(y, tiny)) - 1) * (p[1] - p[0])), low, high);
    default:
      return std::nullopt;
  }
}

}  // namespace ruletick::fuzzy
