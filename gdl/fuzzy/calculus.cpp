#include "gdl/fuzzy/calculus.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/toms748_solve.hpp>

#include "gdl/fuzzy/shape.hpp"

namespace ruletick::fuzzy {
namespace {

Moments<double> halve_and_integrate(Curve f, double left, double right, double middle, double whole_area,
                                    int halvings) {
  using Kronrod = boost::math::quadrature::gauss_kronrod<double, 15>;
  using Gauss = boost::math::quadrature::gauss<double, 7>;
  constexpr double tolerance = 1e-10;
  const double half = (right - left) / 2;
  const double centre = left + half;
  Moments<double> fine;
  Moments<double> coarse;
  for (std::size_t i = 0; i < Kronrod::abscissa().size(); ++i) {
    const double node = Kronrod::abscissa().at(i);
    const double after = f(centre + (half * node));
    const double before = i == 0 ? 0 : f(centre - (half * node));
    const auto add = [&](Moments<double>& sum, double weight) {
      sum.area += half * weight * (after + before);
      sum.moment += half * weight * node * (after - before);
    };
    add(fine, Kronrod::weights().at(i));
    if (i % 2 == 0) add(coarse, Gauss::weights().at(i / 2));
  }
  const double error = std::abs(fine.area - coarse.area) + std::abs(fine.moment - coarse.moment);
  // A complement near 0 is only as good as the last bits of 1, however often it is halved.
  const bool is_noise = halvings > 4 && error <= 4 * half * std::numeric_limits<double>::epsilon();
  constexpr int most_halvings = 40;
  if (error <= tolerance * std::max(fine.area, whole_area) || is_noise || halvings == most_halvings)
    return {fine.area, ((centre - middle) * fine.area) + (half * fine.moment)};
  whole_area = std::max(whole_area, fine.area);
  const Moments<double> first = halve_and_integrate(f, left, centre, middle, whole_area, halvings + 1);
  const Moments<double> second = halve_and_integrate(f, centre, right, middle, whole_area, halvings + 1);
  return {first.area + second.area, first.moment + second.moment};
}

double peak(Curve f, double left, double right) {
  const auto depth = [&](double share) { return -f(std::lerp(left, right, share)); };
  return std::lerp(
      left, right,
      boost::math::tools::brent_find_minima(depth, 0.0, 1.0, std::numeric_limits<double>::digits).first);
}

}  // namespace

Moments<double> quadrature(Curve f, double left, double right, double middle, double whole_area) {
  return halve_and_integrate(f, left, right, middle, whole_area, 0);
}

std::optional<double> crossing(Curve f, double left, double right, bool is_straight) {
  const double first = f(left);
  const double last = f(right);
  if (left >= right || first == 0 || last == 0 || (first < 0) == (last < 0)) return std::nullopt;
  if (is_straight) return std::lerp(left, right, first / (first - last));
  const double precision =
      std::max(1e-14 * (right - left), 4e-16 * std::max(std::abs(left), std::abs(right)));
  const auto is_close = [&](double a, double b) { return b - a <= precision; };
  std::uintmax_t steps = 100;
  const auto [low, high] = boost::math::tools::toms748_solve(f, left, right, first, last, is_close, steps);
  return (low + high) / 2;
}

std::vector<double> crossings(Curve f, double left, double right, bool is_straight) {
  std::vector<double> ends = is_straight ? std::vector<double>() : turning_points(f, std::array{left, right});
  ends.push_back(right);
  std::vector<double> found;
  for (const double end : ends) {
    if (const std::optional<double> x = crossing(f, std::exchange(left, end), end, is_straight))
      found.push_back(*x);
  }
  return found;
}

std::vector<double> turning_points(Curve f, std::span<const double> knots) {
  constexpr int samples = 24;  // Closer together near the knots.
  constexpr double nudge = 1e-6;
  constexpr double noise = 1e-14;
  std::vector<Point> graph;
  for (std::size_t i = 0; i + 1 < knots.size(); ++i) {
    for (int step = -1; step <= samples + 1; ++step) {
      // The outermost two show which way the curve leaves a knot.
      const double inner =
          std::clamp((1 - std::cos(std::numbers::pi * step / samples)) / 2, nudge, 1 - nudge);
      const double x =
          std::lerp(knots[i], knots[i + 1], step < 0 || step > samples ? std::round(inner) : inner);
      if (const double y = f(x); graph.empty() || std::abs(y - graph.back().y) > noise)
        graph.push_back({x, y});
    }
  }
  std::vector<double> turns;
  for (std::size_t i = 1; i + 1 < graph.size(); ++i) {
    const bool is_peak = graph[i].y > graph[i - 1].y;
    if (is_peak == (graph[i].y > graph[i + 1].y))
      turns.push_back(peak([&](double x) { return is_peak ? f(x) : -f(x); }, graph[i - 1].x, graph[i + 1].x));
  }
  return turns;
}

}  // namespace ruletick::fuzzy
