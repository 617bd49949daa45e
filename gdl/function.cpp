#include "gdl/function.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace ruletick::gdl {
namespace {

double mix_bits(double a, double b) {
  const std::uint64_t z = scramble(std::bit_cast<std::uint64_t>(a) ^ std::bit_cast<std::uint64_t>(b));
  return std::bit_cast<double>((z >> non_mantissa_bits) | std::bit_cast<std::uint64_t>(1.0)) - 1;
}

}  // namespace

double apply(Function function, double a, double b) {
  // clang-format off
  switch (function) {
    case Function::copy: return a;
    case Function::add: return a + b;
    case Function::subtract: return a - b;
    case Function::multiply: return a * b;
    case Function::divide: return a / b;
    case Function::minimum: return a < b ? a : b;
    case Function::maximum: return a > b ? a : b;
    case Function::absolute: return std::abs(a);
    case Function::floor: return std::floor(a);
    case Function::root: return std::sqrt(a);
    case Function::modulo: {
      const double rest = a - (b * std::floor(a / b));
      return rest == b ? 0 : rest;
    }
    case Function::nearest_image: return a - (b * std::nearbyint(a * (1 / b)));
    case Function::power: return std::pow(a, b);
    case Function::exponential: return std::exp(a);
    case Function::logarithm: return std::log(a);
    case Function::sine: return std::sin(a);
    case Function::cosine: return std::cos(a);
    case Function::tangent: return std::tan(a);
    case Function::arc_sine: return std::asin(a);
    case Function::arc_cosine: return std::acos(a);
    case Function::arc_tangent: return std::atan2(a + 0.0, b + 0.0);  // Terms have no negative zero.
    case Function::hyperbolic_tangent: return std::tanh(a);
    case Function::mix: return mix_bits(a, b);
    case Function::within: return b < 0 ? std::numeric_limits<double>::quiet_NaN() : a;
    case Function::step:
    case Function::less: return a < b ? 1 : 0;
    case Function::less_or_equal: return a <= b ? 1 : 0;
    default: return std::numeric_limits<double>::quiet_NaN();
  }
  // clang-format on
}

const char* explain_failure(Function function, bool last_is_zero) {
  if (divides(function) && last_is_zero) return "division by zero";
  if (function == Function::root) return "a negative number has no square root";
  if (function == Function::logarithm) return "only a number above 0 has a logarithm";
  if (function == Function::arc_sine || function == Function::arc_cosine)
    return "a sine or cosine lies from -1 to 1";
  if (function == Function::within) return "this input is given a value outside its range";
  if (function == Function::power) return "this power is not a finite number";
  return "the result is too large for a number";
}

}  // namespace ruletick::gdl
