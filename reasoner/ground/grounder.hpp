#pragma once

#include <cstdint>
#include <optional>

#include "reasoner/game.hpp"
#include "reasoner/ground/ground_game.hpp"

namespace ruletick::reasoner {

/// In join steps; a sixtieth as many literals may be kept. It is a size, not a time, so the verdict repeats.
/// Chess uses most of it, in nine seconds and a gigabyte.
inline constexpr std::uint64_t max_grounding_budget = 600'000'000;

/// An aggregate over the state or the moves, which cannot be grounded. Null if there is none.
const gdl::Literal* find_changing_aggregate(const gdl::Program& program);

/// Grounds the rules from the top down: only atoms that `legal`, `next`, `terminal` and `goal` rest on are
/// made, and constant relations are evaluated away. Returns nothing once it has spent the budget.
std::optional<GroundGame> ground(const Game& game, std::uint64_t budget);

}  // namespace ruletick::reasoner
