#pragma once

#include <utility>

#include "reasoner/compiled/game_circuit.hpp"
#include "reasoner/kernel/executor.hpp"

namespace ruletick::reasoner {

/// A grounded game, from which each kind of kernel is made when a command needs it.
struct CompiledGame {
  CompiledGame(GroundGame grounded, const Executor& target)
      : ground(std::move(grounded)), order(ground), executor(target) {}

  GroundGame ground;
  AtomOrder order;
  Executor executor;
};

}  // namespace ruletick::reasoner
