#pragma once

#include <array>
#include <span>

#include "reasoner/kernel/lanes.hpp"

namespace ruletick::reasoner {

// The vector loops of a sparse sheet, whose tiles are 64 cells square with a `core` in the middle.

/// Writes `vectors` vectors of the middle one of nine tiles, with its halo filled from the others' cores.
void join_tiles(const std::array<const Lanes*, 9>& tiles, std::size_t vectors, std::int64_t core, Lanes* out);

/// Writes the bits of `result` that each plane's `mask` has to `out`. Returns the bits in which any vector
/// then differs from `before`, and those that any has set.
std::pair<Lanes, Lanes> keep_core(const Lanes* result, const std::array<Lanes, word_count>& mask,
                                  std::size_t vectors, const Lanes* before, Lanes* out);

}  // namespace ruletick::reasoner
