#pragma once

#include <map>

#include "games/solving/changes.hpp"
#include "games/solving/position_set.hpp"
#include "games/solving/solve.hpp"
#include "reasoner/tally.hpp"

namespace ruletick::games {

/// Terminal positions, by their goals.
using Endings = std::map<reasoner::Outcome, RowList>;

/// All that play can reach.
struct StateSpace {
  StateSpace(const Engine& engine, MemoryBudget& budget);

  PositionSet positions;
  std::uint64_t terminal = 0;
  std::size_t depth = 0;
  std::optional<Refusal> refusal;  ///< For the reason that lies nearest the start, or for a fault.

  // What finding the value needs. They are incomplete after a refusal.
  Endings endings;
  Changes changes;
};

/// Fills a new space, breadth first. `progress` is called often, on any thread. Throws
/// MemoryBudget::Exhausted.
void explore(const Engine& engine, StateSpace& space, MemoryBudget& budget,
             const std::function<void()>& progress);

}  // namespace ruletick::games
