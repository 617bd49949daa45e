#pragma once

#include <cstdint>
#include <vector>

#include "reasoner/circuit/circuit.hpp"
#include "reasoner/compiled/move_logic.hpp"
#include "reasoner/ground/ground_game.hpp"

namespace ruletick::reasoner {

/// A ground game's derived atoms in an order for evaluation.
struct AtomOrder {
  explicit AtomOrder(const GroundGame& game);

  /// Each strongly connected component is contiguous and follows those that it depends on. All that depend
  /// on no move come first.
  std::vector<AtomId> atoms;
  std::size_t first_after_moves = 0;
  IdVector<AtomId, std::uint32_t> components;
};

/// A new input for each fluent.
IdVector<FluentId, Signal> add_fluent_inputs(const GroundGame& game, Circuit& circuit);

/// One step of a game as logic over the given fluent signals, which may be constant. Moves enter it as sets.
class GameCircuit {
 public:
  /// `false_bodies` is empty, or marks the bodies that the caller knows not to hold.
  GameCircuit(const GroundGame& game, const AtomOrder& order, Circuit& circuit,
              const IdVector<FluentId, Signal>& fluents, std::vector<bool> false_bodies = {});

  [[nodiscard]] Signal signal(AtomId atom) const { return signals_[atom]; }
  /// The atom's signal as a conjunction, as far as its rules show one.
  [[nodiscard]] Cube conjuncts(AtomId atom) const;
  MoveLogic& moves() { return moves_; }
  [[nodiscard]] const MoveLogic& moves() const { return moves_; }

 private:
  void build(std::span<const AtomId> atoms);
  void build_cycle(std::span<const AtomId> atoms);
  std::vector<Cube> cubes(AtomId atom);
  /// Returns false if the cube cannot hold.
  bool assume_legality(Cube& cube);

  const GroundGame* game_;
  const AtomOrder* order_;
  Circuit* circuit_;
  std::vector<bool> false_bodies_;
  MoveLogic moves_;
  IdVector<AtomId, Signal> signals_;
  absl::flat_hash_map<MoveId, Cube> conditions_;
  absl::flat_hash_map<NodeId, Cube> products_;  ///< The gates that were made from a single cube.
};

/// The goals of one role after another, without the rest of the game's logic.
Signals goal_signals(const GroundGame& game, const AtomOrder& order, Circuit& circuit,
                     const IdVector<FluentId, Signal>& fluents);

}  // namespace ruletick::reasoner
