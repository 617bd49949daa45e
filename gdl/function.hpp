#pragma once

#include <array>
#include <cstdint>

namespace ruletick::gdl {

/// What an `evaluate` literal computes, from one or two operands. The language's many functions are all
/// spelt in these.
enum class Function : std::uint8_t {
  copy,  ///< Of any term. All others take numbers, except for the second operand of `mix`.
  add,
  subtract,
  multiply,
  divide,
  minimum,
  maximum,
  absolute,
  floor,
  root,
  modulo,         ///< Has the divisor's sign, and never equals it.
  nearest_image,  ///< Takes the nearest multiple of the second operand from the first.
  power,
  exponential,
  logarithm,
  sine,
  cosine,
  tangent,
  arc_sine,
  arc_cosine,
  arc_tangent,
  hyperbolic_tangent,
  mix,     ///< A number in [0, 1) that looks independent of both operands.
  step,    ///< 1 if the first operand is less than the second, or else 0.
  within,  ///< The first operand, unless the second, its margin in some range, is negative.
  // Tests, which have no result.
  less,
  less_or_equal,
  // These need to know a vector's dimension, and are gone once vectors are flattened.
  scalar,
  component,
  dot,
  space_offset,
  confine,
};

/// The function's value, which is not finite where it is undefined. A test gives 1 or 0.
double apply(Function function, double a, double b);

/// Why the function has no value here, like "division by zero".
const char* explain_failure(Function function, bool last_is_zero = false);

inline bool divides(Function function) {
  return function == Function::divide || function == Function::modulo;
}

/// `mix` scrambles its operands' bits with SplitMix64's finaliser: shift, multiply, shift, multiply, shift.
inline constexpr std::array<unsigned, 3> mix_shifts{30, 27, 31};
inline constexpr std::array<std::uint64_t, 2> mix_factors{0xBF58476D1CE4E5B9U, 0x94D049BB133111EBU};
inline constexpr unsigned non_mantissa_bits = 12;

constexpr std::uint64_t scramble(std::uint64_t z) {
  z = (z ^ (z >> mix_shifts[0])) * mix_factors[0];
  z = (z ^ (z >> mix_shifts[1])) * mix_factors[1];
  return z ^ (z >> mix_shifts[2]);
}

}  // namespace ruletick::gdl
