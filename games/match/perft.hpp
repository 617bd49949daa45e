#pragma once

#include <cstdint>
#include <vector>

#include "games/match/engine.hpp"
#include "games/match/progress.hpp"

namespace ruletick::games {

inline constexpr std::size_t max_perft_depth = 1000;

/// The number of sequences of 1, 2, ... `depth` joint moves. A terminal state has no successors. Uses all the
/// threads that oneTBB allows. Throws InputError if a count passes 64 bits.
std::vector<std::uint64_t> perft(const Engine& engine, std::size_t depth, const Progress& progress = {});

}  // namespace ruletick::games
