#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "gdl/ids.hpp"
#include "reasoner/circuit/opcode.hpp"

namespace ruletick::reasoner {

enum class NodeId : std::uint32_t {};
/// Loops are numbered from 1, each after those whose results it reads.
enum class LoopId : std::uint32_t { none = 0 };

/// A node's output or its negation: the node's number above a negation bit. Node 0 is constant false.
class Signal {
 public:
  constexpr Signal() = default;
  constexpr explicit Signal(NodeId node) : bits_(static_cast<std::uint32_t>(node) << 1U) {}
  static constexpr Signal constant(bool value) { return Signal().negated_if(value); }

  [[nodiscard]] constexpr NodeId node() const { return NodeId{bits_ >> 1U}; }
  [[nodiscard]] constexpr bool is_negated() const { return (bits_ & 1U) != 0; }
  [[nodiscard]] constexpr bool is_constant() const { return bits_ < 2; }
  [[nodiscard]] constexpr Signal negated_if(bool condition) const {
    Signal result = *this;
    result.bits_ ^= condition ? 1U : 0U;
    return result;
  }
  constexpr Signal operator~() const { return negated_if(true); }

  friend constexpr bool operator==(Signal, Signal) = default;
  friend constexpr std::strong_ordering operator<=>(Signal a, Signal b) { return a.bits_ <=> b.bits_; }
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, Signal signal) {
    return Hash::combine(std::move(hash), signal.bits_);
  }

 private:
  std::uint32_t bits_ = 0;
};

inline constexpr Signal never = Signal::constant(false);
inline constexpr Signal always = Signal::constant(true);

using Signals = std::vector<Signal>;

/// A network of two-input `and` and `xor` gates, each after its inputs. Making a gate folds constants and
/// reuses an identical gate. Arithmetic on words may stand among the gates.
///
/// Recursion is a loop: its latches start false and take their definitions' values until none changes.
/// Definitions must be monotone in the latches, so that this ends, at the least fixpoint.
class Circuit {
 public:
  enum class Kind : std::uint8_t { zero, input, latch, conjunction, parity, arithmetic };
  struct Node {
    Kind kind = Kind::zero;
    Opcode opcode;  ///< Of arithmetic.
    Signal a;       ///< Of a latch, its definition.
    Signal b;
    LoopId loop = LoopId::none;  ///< The last loop whose latches this node reads, directly or not.

    [[nodiscard]] bool is_gate() const { return kind == Kind::conjunction || kind == Kind::parity; }
    [[nodiscard]] bool is_computed() const { return kind >= Kind::conjunction; }
  };

  [[nodiscard]] const IdVector<NodeId, Node>& nodes() const { return nodes_; }

  Signal add_input() { return Signal(nodes_.add({.kind = Kind::input})); }
  LoopId add_loop() { return LoopId{++loops_}; }
  Signal add_latch(LoopId loop) { return Signal(nodes_.add({.kind = Kind::latch, .loop = loop})); }
  void define_latch(Signal latch, Signal definition) { nodes_[latch.node()].a = definition; }

  Signal both(Signal a, Signal b);
  Signal differ(Signal a, Signal b);
  Signal either(Signal a, Signal b) { return ~both(~a, ~b); }
  /// A unary operation ignores `b`.
  Signal compute(Opcode opcode, Signal a, Signal b = never);
  Signal select(Signal condition, Signal then, Signal otherwise);
  /// Chains, not trees: a three-input gate then takes two more operands, or one more product.
  Signal all_of(std::span<const Signal> signals);
  Signal any_of(std::span<const Signal> signals);

  /// Copies another circuit's cones, which have no loop, with the signal that `input` gives for each input.
  Signals add_copy(const Circuit& other, std::span<const Signal> roots,
                   const std::function<Signal(NodeId)>& input);

  /// The nodes that the roots depend on.
  [[nodiscard]] IdVector<NodeId, bool> cone(std::span<const Signal> roots) const;

  /// Rewires the roots' cones so that each node in `definitions` is replaced by its signal there, which
  /// may be a later node. Returns the new roots.
  Signals substitute(std::span<const Signal> roots, const absl::flat_hash_map<NodeId, Signal>& definitions);

 private:
  Signal gate(Kind kind, Signal a, Signal b);

  IdVector<NodeId, Node> nodes_{Node{}};
  absl::flat_hash_map<std::pair<Signal, Signal>, NodeId>
      gates_;  ///< A parity's key has the larger input first.
  std::map<std::tuple<Opcode, Signal, Signal>, NodeId> operations_;
  std::uint32_t loops_ = 0;
};

}  // namespace ruletick::reasoner
