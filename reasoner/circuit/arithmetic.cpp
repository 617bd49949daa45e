#include "reasoner/circuit/arithmetic.hpp"

#include <algorithm>
#include <bit>

namespace ruletick::reasoner {
namespace {

struct Digits {
  Signal sum;
  Signal carry;
};

/// Each output is one three-input gate after mapping.
Digits full_adder(Circuit& circuit, Signal a, Signal b, Signal c) {
  const Signal odd = circuit.differ(a, b);
  const Signal sum = circuit.differ(odd, c);
  const Signal pair = circuit.both(a, b);
  return {.sum = sum, .carry = circuit.either(pair, circuit.both(odd, c))};
}

Signals ripple(Circuit& circuit, const Number& a, const Number& b, Signal carry, std::size_t width) {
  Signals bits;
  for (std::size_t i = 0; i < width; ++i) {
    const Digits digits = full_adder(circuit, a.bit(i), b.bit(i), carry);
    bits.push_back(digits.sum);
    carry = digits.carry;
  }
  bits.push_back(carry);
  return bits;
}

}  // namespace

Number Number::at_most(std::uint64_t bound) const {
  Number result{.bits = bits, .most = std::min(most, bound)};
  result.bits.resize(std::bit_width(result.most), never);
  return result;
}

Number add(Circuit& circuit, const Number& a, const Number& b) {
  const Number sum{.bits = ripple(circuit, a, b, never, std::max(a.bits.size(), b.bits.size())),
                   .most = a.most + b.most};
  return sum.at_most(sum.most);
}

Number Number::of(std::uint64_t constant) {
  Number result{.most = constant};
  for (; constant != 0; constant >>= 1U) result.bits.push_back(Signal::constant((constant & 1U) != 0));
  return result;
}

Number add_all(Circuit& circuit, std::span<const Number> numbers) {
  Number result;
  for (const Number& number : numbers) result.most += number.most;
  Signals carries;
  while (result.bits.size() < static_cast<std::size_t>(std::bit_width(result.most))) {
    Signals column;
    for (const Number& number : numbers) column.push_back(number.bit(result.bits.size()));
    std::ranges::move(std::exchange(carries, {}), std::back_inserter(column));
    std::erase(column, never);
    // A running sum takes in two signals an adder, so few values are alive at once.
    Signal sum = column.empty() ? never : column.front();
    for (std::size_t i = 1; i < column.size(); i += 2) {
      const Digits digits =
          full_adder(circuit, column[i], i + 1 < column.size() ? column[i + 1] : never, sum);
      sum = digits.sum;
      carries.push_back(digits.carry);
    }
    result.bits.push_back(sum);
  }
  return result;
}

Number count(Circuit& circuit, std::span<const Signal> signals) {
  std::vector<Number> ones;
  for (const Signal signal : signals) ones.push_back({.bits = {signal}, .most = 1});
  return add_all(circuit, ones);
}

Number position_of(Circuit& circuit, std::span<const Signal> signals) {
  Number position{.most = std::max<std::size_t>(signals.size(), 1) - 1};
  position.bits.resize(std::bit_width(position.most), never);
  for (std::size_t i = 0; i < signals.size(); ++i) {
    for (std::size_t bit = 0; bit < position.bits.size(); ++bit) {
      if (((i >> bit) & 1U) != 0) position.bits[bit] = circuit.either(position.bits[bit], signals[i]);
    }
  }
  return position;
}

Number only_if(Circuit& circuit, Signal condition, Number number) {
  for (Signal& bit : number.bits) bit = circuit.both(condition, bit);
  return number;
}

Signal equals(Circuit& circuit, const Number& number, std::uint64_t value) {
  if (value > number.most) return never;
  Signal result = always;
  // From the top, so that tests for neighbouring values share gates.
  for (std::size_t i = number.bits.size(); i-- > 0;) {
    result = circuit.both(result, number.bits[i].negated_if(((value >> i) & 1U) == 0));
  }
  return result;
}

Signal split_rank(Circuit& circuit, Number& rank, const Number& left) {
  const std::size_t width = std::max(rank.bits.size(), left.bits.size());
  Number complement;
  for (std::size_t i = 0; i < width; ++i) complement.bits.push_back(~left.bit(i));
  const Signals difference = ripple(circuit, rank, complement, always, width);
  const Signal right = difference.back();
  for (std::size_t i = 0; i < rank.bits.size(); ++i) rank.bits[i] = circuit.differ(difference[i], ~right);
  return right;
}

}  // namespace ruletick::reasoner
