#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "reasoner/circuit/circuit.hpp"

namespace ruletick::reasoner {

/// A function of three bits, as `vpternlog` takes it: bit 4a + 2b + c is its value at (a, b, c).
using TruthTable = std::uint8_t;

/// The tables of the three inputs themselves.
inline constexpr std::array<TruthTable, 3> input_tables{0xF0, 0xCC, 0xAA};

/// The table's function, bit by bit. Applied to tables, it composes them.
template <class Word>
constexpr Word apply(TruthTable table, Word a, Word b, Word c) {
  const auto mux = [](Word when, Word then, Word otherwise) {
    return Word(otherwise ^ (when & (then ^ otherwise)));
  };
  const auto of_c = [&](unsigned at) {
    return mux(c, Word(-Word((table >> (at + 1)) & 1U)), Word(-Word((table >> at) & 1U)));
  };
  return mux(a, mux(b, of_c(6), of_c(4)), mux(b, of_c(2), of_c(0)));
}

/// A node's function of up to three nodes below it: one machine instruction.
struct Cut {
  std::array<NodeId, 3> nodes{};  ///< Ascending.
  std::uint8_t size = 0;
  TruthTable table = 0;

  [[nodiscard]] std::span<const NodeId> leaves() const { return {nodes.data(), size}; }
};

/// Gives each gate in the roots' cone a cut of at most `width` leaves, so that few cuts are needed in all.
/// An arithmetic node's cut has just its operands. It minimises area flow over priority cuts (Mishchenko,
/// Cho, Chatterjee and Brayton).
IdVector<NodeId, Cut> map_to_cuts(const Circuit& circuit, std::span<const Signal> roots, std::size_t width);

}  // namespace ruletick::reasoner
