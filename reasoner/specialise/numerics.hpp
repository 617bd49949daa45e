#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "gdl/function.hpp"
#include "reasoner/circuit/circuit.hpp"

namespace ruletick::reasoner {

/// What a signal changes with, as a set of flags. With none, it is the same in all lanes for a whole tick.
using Variation = std::uint8_t;
inline constexpr Variation with_lane = 1;   ///< The cell, or the agent.
inline constexpr Variation with_other = 2;  ///< The agent that a loop has come to.

/// A circuit that computes with numbers, bit for bit as gdl::apply does.
class Numerics : public Circuit {
 public:
  Signal add_input(Variation variation);
  Variation variation(Signal signal);

  Signal number(double value) { return word(std::bit_cast<std::uint64_t>(value)); }
  Signal word(std::uint64_t bits);
  [[nodiscard]] std::optional<double> constant_of(Signal signal) const;
  /// The inputs that stand for constants, with their bits.
  [[nodiscard]] const std::map<NodeId, std::uint64_t>& constants() const { return constants_; }

  Signal apply(gdl::Function function, Signal a, Signal b);
  /// Whether the two are the same term.
  Signal equal(Signal a, Signal b);
  Signal is_not_finite(Signal a);
  /// As `select`, but never negated, which arithmetic would have to undo.
  Signal choose(Signal condition, Signal then, Signal otherwise);
  /// Turns -0 into 0. Inputs have none.
  Signal normalised(Signal a);

  /// If the signal is `nearest_image` of a difference: that, and the period.
  [[nodiscard]] std::optional<std::pair<Signal, double>> before_wrapping(Signal signal) const;
  /// If the signal is an absolute value: of what.
  [[nodiscard]] std::optional<Signal> before_absolute(Signal signal) const;
  /// Whether some cheap reasoning shows that the two never hold together.
  [[nodiscard]] bool are_exclusive(Signal a, Signal b) const;

 private:
  Signal less(Signal a, Signal b);
  Signal mix(Signal a, Signal b);

  IdVector<NodeId, Variation> variations_;
  std::map<std::uint64_t, Signal> words_;
  std::map<NodeId, std::uint64_t> constants_;
  std::map<Signal, std::pair<Signal, double>> wrapped_;
  std::map<Signal, Signal> absolutes_;
};

}  // namespace ruletick::reasoner
