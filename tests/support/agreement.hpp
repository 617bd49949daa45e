#pragma once

#include <cstdint>

#include "games/match/engine.hpp"

namespace ruletick::testing {

/// Plays random matches on the engine's machine and on the interpreter side by side, and expects the same of
/// both in every state.
void expect_machines_agree(const games::Engine& engine, int matches, std::size_t most_steps);

/// Expects the interpreter to accept every match that the playout kernels record, to end it where they do,
/// and to arrive at the same tally.
void expect_playouts_agree(const games::Engine& engine, std::uint64_t matches, std::uint32_t step_limit);

}  // namespace ruletick::testing
