#pragma once

// The formulas of shapes, norms and hedges. With T = double they give a value, and with T = Number they write
// the literals that do. So they never branch on a T, and every step stays finite.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <ranges>
#include <span>

#include "gdl/function.hpp"
#include "gdl/fuzzy/operators.hpp"
#include "gdl/fuzzy/shape.hpp"

namespace ruletick::fuzzy {

inline double compute(gdl::Function function, double a, double b = 0) {
  if (function == gdl::Function::minimum) return std::min(a, b);
  return function == gdl::Function::maximum ? std::max(a, b) : gdl::apply(function, a, b);
}

/// So that a constant may stand for a T.
template <class T>
using Like = const std::type_identity_t<T>&;

template <class T>
T least(const T& a, Like<T> b) {
  return compute(gdl::Function::minimum, a, b);
}
template <class T>
T most(const T& a, Like<T> b) {
  return compute(gdl::Function::maximum, a, b);
}
template <class T>
T clamped(const T& x, double low, double high) {
  return least(most(x, low), high);
}
/// 1 if a < b, or else 0.
template <class T>
T below(Like<T> a, Like<T> b) {
  return compute(gdl::Function::step, a, b);
}
/// The condition is 1 or 0.
template <class T>
T choose(const T& condition, Like<T> then, Like<T> otherwise) {
  return (condition * then) + ((1 - condition) * otherwise);
}
/// Of a denominator that is never negative, and 0 only if the numerator is.
template <class T>
T quotient(const T& numerator, const T& denominator) {
  return numerator / most(denominator, std::numeric_limits<double>::denorm_min());
}

/// 0 at `from`, 1 at `to`, and linear. If the two are one, it steps to 1 there, on the side of `sign`.
template <class T>
T slope(const T& x, double from, double to, int sign) {
  if (from != to) return (x - from) / (to - from);
  return 1 - (sign > 0 ? below<T>(x, to) : below<T>(to, x));
}

template <class T>
T trapezoid(const T& x, double a, double b, double c, double d) {
  const T sides = most(least(slope(x, a, b, 1), slope(x, d, c, -1)), 0);
  return b == c ? sides : least(sides, 1);
}

/// Through pairs of x and y, and level beyond them. At a step it takes the higher side.
template <class T>
T polyline(const T& x, std::span<const double> pairs) {
  T result =
      most((1 - below<T>(pairs[0], x)) * pairs[1], (1 - below<T>(x, pairs[pairs.size() - 2])) * pairs.back());
  for (std::size_t i = 0; i + 2 < pairs.size(); i += 2) {
    const auto [x0, y0, x1, y1] = std::array{pairs[i], pairs[i + 1], pairs[i + 2], pairs[i + 3]};
    if (y0 == 0 && y1 == 0) continue;
    const T inside = 1 - below<T>(x, x0) - below<T>(x1, x);
    result = most(
        result, inside * (x0 == x1 || y0 == y1 ? T(std::max(y0, y1)) : choose(slope(x, x0, x1, 1), y1, y0)));
  }
  return result;
}

/// Two parabolas from (0, 0) to (1, 1).
template <class T>
T ease(const T& t) {
  return choose(below<T>(t, 0.5), 2 * t * t, 1 - (2 * (1 - t) * (1 - t)));
}
template <class T>
T inverse_of_ease(const T& y) {
  const auto half_root = [](const T& v) { return compute(gdl::Function::root, most(0.5 * v, 0)); };
  return choose(below<T>(y, 0.5), half_root(y), 1 - half_root(1 - y));
}
template <class T>
T eased_slope(const T& x, double from, double to, int sign) {
  return ease(clamped(slope(x, from, to, sign), 0, 1));
}

template <class T>
T gaussian(const T& offset, double deviation) {
  const T z = offset / deviation;
  return compute(gdl::Function::exponential, -0.5 * z * z);
}

template <class T>
T sigmoid(const T& x, double centre, double steepness) {
  constexpr double largest_exponent = 700;
  return 1 / (1 + compute(gdl::Function::exponential, least((centre - x) * steepness, largest_exponent)));
}

template <class T>
T bell(const T& x, double centre, double width, double steepness) {
  const double cap = std::pow(1e300, std::min(1.0, 0.5 / std::abs(steepness)));
  const T distance = compute(gdl::Function::absolute, (x - centre) / width);
  return 1 / (1 + compute(gdl::Function::power,
                          steepness > 0 ? least(distance, cap) : most(distance, 1 / cap), T(2 * steepness)));
}

template <class T>
T membership(const Shape& shape, const T& x) {
  using F = gdl::Function;
  const std::vector<double>& p = shape.parameters;
  const auto of_height_one = [&]() -> T {
    switch (shape.kind) {
      case Shape::Kind::triangle:
        return trapezoid(x, p[0], p[1], p[1], p[2]);
      case Shape::Kind::trapezoid:
        return trapezoid(x, p[0], p[1], p[2], p[3]);
      case Shape::Kind::rectangle:
        return trapezoid(x, p[0], p[0], p[1], p[1]);
      case Shape::Kind::ramp:
        return clamped(slope(x, p[0], p[1], 1), 0, 1);
      case Shape::Kind::points:
        return polyline(x, p);
      case Shape::Kind::gaussian:
        return gaussian(x - p[0], p[1]);
      case Shape::Kind::gaussian2:
        return gaussian(least(x - p[0], 0), p[1]) * gaussian(most(x - p[2], 0), p[3]);
      case Shape::Kind::bell:
        return bell(x, p[0], p[1], p[2]);
      case Shape::Kind::sigmoid:
        return sigmoid(x, p[0], p[1]);
      case Shape::Kind::sigmoid_difference:
        return compute(F::absolute, sigmoid(x, p[0], p[1]) - sigmoid(x, p[2], p[3]));
      case Shape::Kind::sigmoid_product:
        return sigmoid(x, p[0], p[1]) * sigmoid(x, p[2], p[3]);
      case Shape::Kind::s_shape:
        return eased_slope(x, p[0], p[1], 1);
      case Shape::Kind::z_shape:
        return eased_slope(x, p[1], p[0], -1);
      case Shape::Kind::pi_shape:
        return eased_slope(x, p[0], p[1], 1) * eased_slope(x, p[3], p[2], -1);
      case Shape::Kind::cosine:
        return 0.5 * (1 + compute(F::cosine, clamped((x - p[0]) / (p[1] / 2), -1, 1) * std::numbers::pi));
      case Shape::Kind::spike:
        return compute(F::exponential, 0 - compute(F::absolute, (x - p[0]) / (p[1] / 10)));
      case Shape::Kind::concave:
        return 1 / (1 + most((p[1] - x) / (p[1] - p[0]), 0));
    }
    return 0;
  };
  return of_height_one() * shape.height;
}

template <class T>
T combine(TNorm norm, const T& a, const T& b) {
  switch (norm) {
    case TNorm::minimum:
      return least(a, b);
    case TNorm::product:
      return a * b;
    case TNorm::bounded:
      return most(least(a, b) - (1 - most(a, b)), 0);
    case TNorm::einstein:
      return a * b / (1 + ((1 - a) * (1 - b)));
    case TNorm::hamacher:
      return quotient(a * b, a + b - (a * b));
    case TNorm::drastic:
      return (1 - below<T>(most(a, b), 1)) * least(a, b);
    case TNorm::nilpotent:
      return below<T>(1 - most(a, b), least(a, b)) * least(a, b);
  }
  return 0;
}

template <class T>
T combine(SNorm norm, const T& a, const T& b) {
  switch (norm) {
    case SNorm::maximum:
      return most(a, b);
    case SNorm::algebraic:
      return most(a, b) + (least(a, b) * (1 - most(a, b)));
    case SNorm::bounded:
      return least(a + b, 1);
    case SNorm::einstein:
      return (a + b) / (1 + (a * b));
    case SNorm::hamacher: {
      const T odd = (a * (1 - b)) + (b * (1 - a));
      return most(quotient(odd, odd + ((1 - a) * (1 - b))), most(a, b));
    }
    case SNorm::drastic:
      return most(most(a, b), below<T>(0, least(a, b)));
    case SNorm::nilpotent:
      return most(most(a, b), 1 - below<T>(a + b, 1));
    case SNorm::sum:
      return a + b;
  }
  return 0;
}

template <class T>
T hedged(Hedge hedge, const T& degree) {
  switch (hedge.kind) {
    case Hedge::Kind::complement:
      return most(1 - degree, 0);
    case Hedge::Kind::power:
      if (hedge.amount == 2) return degree * degree;
      if (hedge.amount == 3) return degree * degree * degree;
      return hedge.amount == 0.5 ? compute(gdl::Function::root, degree)
                                 : compute(gdl::Function::power, degree, T(hedge.amount));
    case Hedge::Kind::indeed:
      return ease(degree);
    case Hedge::Kind::seldom:
      return inverse_of_ease(degree);
    case Hedge::Kind::weight:
      return degree * hedge.amount;
  }
  return 0;
}

template <class T>
T hedged(std::span<const Hedge> hedges, T degree) {
  for (const Hedge hedge : hedges | std::views::reverse) degree = hedged(hedge, degree);
  return degree;
}

}  // namespace ruletick::fuzzy
