#pragma once

#include <cstdint>
#include <span>

#include "reasoner/circuit/circuit.hpp"

namespace ruletick::reasoner {

/// An unsigned number in each lane, least significant bit first. Its bound keeps it narrow.
struct Number {
  Signals bits;
  std::uint64_t most = 0;

  static Number of(std::uint64_t constant);

  [[nodiscard]] Signal bit(std::size_t i) const { return i < bits.size() ? bits[i] : never; }
  /// Drops the bits that a number up to `bound` cannot have.
  [[nodiscard]] Number at_most(std::uint64_t bound) const;
};

Number add(Circuit& circuit, const Number& a, const Number& b);
Number add_all(Circuit& circuit, std::span<const Number> numbers);
/// How many of the signals hold.
Number count(Circuit& circuit, std::span<const Signal> signals);
/// The position of the one signal that holds, or 0 if none does.
Number position_of(Circuit& circuit, std::span<const Signal> signals);
/// The number where the condition holds, and 0 elsewhere.
Number only_if(Circuit& circuit, Signal condition, Number number);
Signal equals(Circuit& circuit, const Number& number, std::uint64_t value);
/// Returns the lanes whose rank is at least `left`, and takes that much from theirs. The other lanes count
/// from the far end, `left` - 1 - rank, which is as uniform and saves two gates for each bit.
Signal split_rank(Circuit& circuit, Number& rank, const Number& left);

}  // namespace ruletick::reasoner
