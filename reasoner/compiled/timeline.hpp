#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "reasoner/compiled/partial_machine.hpp"

namespace ruletick::reasoner {

/// What is known of a match's states from their step number alone, whatever the moves.
struct Timeline {
  /// A fluent that has its usual value at all steps but a few, like `(step 7)`.
  struct Clocked {
    bool usual = false;
    std::vector<std::size_t> exceptions;
  };

  /// Step t is in phase t modulo their number. Turn-taking makes `(control white)` known in each.
  std::vector<Partial> phases;
  IdVector<FluentId, std::optional<Clocked>> clocked;
  std::optional<std::size_t> horizon;  ///< No match gets past this step.
};

/// Plays the game once in three-valued logic, with every move unknown unless it is the only one.
Timeline find_timeline(const GroundGame& game, const AtomOrder& order);

}  // namespace ruletick::reasoner
