#pragma once

#include <cstddef>
#include <vector>

#include "reasoner/circuit/factoring.hpp"

namespace ruletick::reasoner {

inline constexpr std::size_t most_compared_cubes = 10'000;

/// Positions in a list of cubes, ascending.
using CubeGroup = std::vector<std::size_t>;

/// Sorts cubes into bundles in each of which at most one holds, given that at most one signal of each of the
/// `mutexes` does. Within a bundle, cubes of the same `kin` that share signals form a group.
///
/// Only one piece can reach a square from one side, as the nearer blocks the further. So the four thousand
/// moves of chess are a thousand bundles, and a group's disjunction factors into the ray that a bitboard
/// program would follow. Returns nothing if comparing the cubes would take too long.
std::vector<std::vector<CubeGroup>> bundle_exclusive(const Circuit& circuit, const std::vector<Cube>& cubes,
                                                     const std::vector<std::size_t>& kin,
                                                     const std::vector<Signals>& mutexes);

}  // namespace ruletick::reasoner
