#pragma once

#include <utility>

#include "reasoner/compiled/game_circuit.hpp"
#include "reasoner/kernel/executor.hpp"

namespace ruletick::reasoner {

/// A grounded game, from which each kind of kernel is made when a command needs it.
struct CompiledGame {
  CompiledGame(GroundGame grounded, const Executor& target)
      : ground(std::move(grounded)), order(ground), executor(target) {
    for (const FluentId id : ground.fluents.ids()) fluent_ids[ground.fluents[id].term] = id;
    for (const MoveId id : ground.moves.ids()) move_ids[{ground.moves[id].role, ground.moves[id].term}] = id;
  }

  GroundGame ground;
  AtomOrder order;
  Executor executor;
  absl::flat_hash_map<Term, FluentId> fluent_ids;
  absl::flat_hash_map<std::pair<RoleId, Term>, MoveId> move_ids;
};

}  // namespace ruletick::reasoner
