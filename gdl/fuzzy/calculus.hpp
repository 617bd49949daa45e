#pragma once

#include <optional>
#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

namespace ruletick::fuzzy {

using Curve = absl::FunctionRef<double(double)>;

/// The area of a set, and its moment about the middle of the range.
template <class T>
struct Moments {
  T area = 0;
  T moment = 0;
};

/// Of a smooth curve, about `middle`, by adaptive Gauss-Kronrod quadrature. The estimated error of each part,
/// which is far above the true one, is below 1e-10 of its own area or of `whole_area`.
Moments<double> quadrature(Curve f, double left, double right, double middle, double whole_area);

/// Where the curve changes sign, if it has another at each end.
std::optional<double> crossing(Curve f, double left, double right, bool is_straight = false);

/// All such places, from left to right, of a curve that has no narrow feature.
std::vector<double> crossings(Curve f, double left, double right, bool is_straight);

/// The peaks and valleys of a curve that has no narrow feature between the knots.
std::vector<double> turning_points(Curve f, std::span<const double> knots);

}  // namespace ruletick::fuzzy
