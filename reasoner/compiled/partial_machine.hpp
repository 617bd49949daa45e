#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "reasoner/bit_words.hpp"
#include "reasoner/compiled/game_circuit.hpp"

namespace ruletick::reasoner {

/// The values that a bit may have: one flag for false, one for true.
enum class Known : std::uint8_t { no = 1, yes = 2, either = 3 };

inline Known known(bool value) { return value ? Known::yes : Known::no; }

/// What some states have in common.
using Partial = IdVector<FluentId, Known>;

/// Plays a game in three-valued logic, with every move unknown unless it is the only one. Only the gates
/// whose inputs differ from the last state's are evaluated.
class PartialMachine {
 public:
  PartialMachine(const GroundGame& game, const AtomOrder& order);

  /// The next state, or nothing if play cannot go on from this one.
  std::optional<Partial> step(const Partial& state);
  /// Roughly the gates that a kernel for this state would have.
  double cost(const Partial& state);
  /// The values computed so far.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  [[nodiscard]] Known value(Signal signal) const;
  [[nodiscard]] Known value(AtomId atom) const { return value(logic_.signal(atom)); }
  void assign(NodeId id, Known known_value);
  void settle();
  void choose_moves();

  const GroundGame* game_;
  Circuit circuit_;
  IdVector<FluentId, Signal> inputs_;
  GameCircuit logic_;
  std::vector<NodeId> gates_;
  std::vector<std::pair<NodeId, const MoveSet*>> sets_;
  IdVector<NodeId, std::uint32_t> first_user_;  ///< Into `users_`, with one more for the end.
  std::vector<NodeId> users_;
  IdVector<NodeId, Known> values_;  ///< A latch stays unknown.
  BitWords stale_;                  ///< A bit for each node.
  PerRole<std::size_t> options_;
  std::size_t work_ = 0;
};

}  // namespace ruletick::reasoner
