#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace ruletick::fuzzy {

struct Point {
  double x = 0;
  double y = 0;

  friend bool operator==(Point, Point) = default;
};

/// A membership function.
struct Shape {
  enum class Kind : std::uint8_t {
    // Piecewise linear.
    triangle,
    trapezoid,
    rectangle,
    ramp,
    points,
    // Curved.
    gaussian,
    gaussian2,
    bell,
    sigmoid,
    sigmoid_difference,
    sigmoid_product,
    s_shape,
    z_shape,
    pi_shape,
    cosine,
    spike,
    concave,
  };

  Kind kind = Kind::triangle;
  std::vector<double> parameters;
  double height = 1;

  [[nodiscard]] bool is_piecewise_linear() const { return kind <= Kind::points; }
  /// The membership of x.
  [[nodiscard]] double at(double x) const;
  /// The corners of a piecewise-linear shape, from left to right. It is level beyond them.
  [[nodiscard]] std::vector<Point> corners() const;
  /// The places strictly inside the range between which the shape is smooth, monotone and has no narrow
  /// feature. They are in order.
  [[nodiscard]] std::vector<double> knots(double low, double high) const;
  /// The least and the most x at which something happens.
  [[nodiscard]] std::pair<double, double> extent() const;
  /// What is wrong with the parameters, whose number is right. Empty if nothing is.
  [[nodiscard]] std::string_view fault() const;
};

/// How a kind of shape is written in rules.
struct ShapeForm {
  std::string_view name;
  std::size_t count;  ///< Of its parameters; 0 for any number of pairs.
  std::string_view parameters;
};

/// In the order of Shape::Kind.
std::span<const ShapeForm> shape_forms();

}  // namespace ruletick::fuzzy
