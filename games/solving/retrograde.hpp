#pragma once

#include "games/solving/exploration.hpp"

namespace ruletick::games {

/// Finds the start's value by retrograde analysis (Ströhlein; Thompson), which uses up the space's endings.
/// The space has no refusal. `progress` is told the distance from the endings, often and on any thread.
/// Throws MemoryBudget::Exhausted.
PerfectPlay find_perfect_play(const Engine& engine, StateSpace& space, MemoryBudget& budget,
                              const std::function<void(std::size_t)>& progress);

}  // namespace ruletick::games
