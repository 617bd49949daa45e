#pragma once

#include <compare>
#include <cstdint>

namespace ruletick::reasoner {

/// An operation on 64-bit words. Gates see the same vector as 512 bits, so a test's result (all ones or all
/// zeros in each word) can mask or select numbers.
struct Opcode {
  enum class Kind : std::uint8_t {
    // On doubles.
    add,
    subtract,
    multiply,
    divide,
    minimum,
    maximum,
    less,
    library,  ///< The detail is a gdl::Function.
    // On the bits.
    equal_words,
    multiply_words,
    // These take one operand.
    root,
    floor,
    round_to_even,
    shift_left,  ///< The detail is the distance.
    shift_right,
  };

  Kind kind = Kind::add;
  std::uint8_t detail = 0;

  [[nodiscard]] bool is_unary() const { return kind >= Kind::root; }
  friend auto operator<=>(Opcode, Opcode) = default;
};

}  // namespace ruletick::reasoner
