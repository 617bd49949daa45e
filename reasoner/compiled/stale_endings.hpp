#pragma once

#include <vector>

#include "reasoner/compiled/partial_machine.hpp"

namespace ruletick::reasoner {

/// Marks the bodies that cannot hold after a step from a state like `before` to one like `after`, because
/// they end the match and so did not hold before, and the step cannot make any of their literals true. Only
/// the player who has just moved can have completed a line. None of them holds at the start, either.
std::vector<bool> find_stale_endings(const GroundGame& game, const AtomOrder& order, const Partial& before,
                                     const Partial& after);

}  // namespace ruletick::reasoner
