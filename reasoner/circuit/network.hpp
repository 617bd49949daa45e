#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reasoner/bit_words.hpp"
#include "reasoner/circuit/circuit.hpp"

namespace ruletick::reasoner {

/// A circuit of conjunctions, laid out to pass on changes: the work for one state is then in proportion to
/// how it differs from the last. Threads may share it, each with its own Propagator.
///
/// A chain of gates becomes one cell, which counts its false operands and holds when there is none.
class Network {
 public:
  /// An input that is constant is ignored.
  Network(const Circuit& circuit, std::span<const Signal> inputs, std::span<const Signal> outputs);

 private:
  friend class Propagator;
  /// The inputs come first, then the outputs, each from the start of a word.
  enum class CellId : std::uint32_t {};
  class Builder;

  struct Latch {
    LoopId loop;
    CellId cell;
    CellId definition;
    bool negated;
  };

  std::size_t first_output_word_ = 0;
  BitWords negated_outputs_;
  IdVector<CellId, std::uint32_t> first_use_;  ///< Into `uses_`, with one more for the end.
  std::vector<std::uint32_t> uses_;            ///< The user, above a negation bit.
  IdVector<CellId, std::int32_t> missing_;     ///< While every cell is false.
  std::vector<Latch> latches_;                 ///< By loop.
};

/// A network's values. All inputs start false.
class Propagator {
 public:
  explicit Propagator(const Network& network);

  /// These take effect with `settle`.
  void set(std::size_t input, bool value);
  /// Sets the first `count` inputs.
  void set_first(std::size_t count, std::span<const std::uint64_t> values);
  void settle();

  /// The outputs from 64 times this number on.
  [[nodiscard]] std::uint64_t output_word(std::size_t word) const {
    return values_[network_->first_output_word_ + word] ^ network_->negated_outputs_[word];
  }
  [[nodiscard]] bool output(std::size_t number) const {
    return ((output_word(number / word_bits) >> (number % word_bits)) & 1U) != 0;
  }

 private:
  void propagate();
  void solve_loops();

  const Network* network_;
  std::vector<std::int32_t> missing_;
  BitWords values_;                   ///< As each cell's users know it.
  std::vector<std::uint32_t> queue_;  ///< The cells whose value may be out of date.
  std::size_t queued_ = 0;
};

}  // namespace ruletick::reasoner
