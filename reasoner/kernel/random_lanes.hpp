#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "reasoner/kernel/lanes.hpp"

namespace ruletick::reasoner {

/// Eight of Doty-Humphrey's SFC64 generators side by side, one for each word of a Lanes. Every instruction
/// set gives the same numbers.
class RandomLanes {
 public:
  /// Each pair gives its own stream.
  RandomLanes(std::uint64_t seed, std::uint64_t stream);

  void fill(std::span<Lanes> out);

  /// Gives each of these lanes a number below its bound, exactly uniform, and the others 0. Both spans hold
  /// one Lanes for each bit, the least significant first.
  ///
  /// Gates would multiply a random fraction by the bound in some 60 operations for each bit of the fraction.
  /// So the bounds are transposed into 16-bit numbers, which the processor multiplies, and the rare product
  /// that would bias the result is drawn again (Lemire, "Fast random integer generation in an interval").
  void below(std::span<const Lanes> bounds, const Lanes& lanes, std::span<Lanes> out);

 private:
  RandomWords spare_;  ///< For seeding, and for the draws that are repeated.
  std::array<Lanes, 4> state_;
};

}  // namespace ruletick::reasoner
