#pragma once

#include <array>
#include <span>

#include "reasoner/kernel/lanes.hpp"

namespace ruletick::reasoner {

// The vector loops of a sparse sheet, whose tiles are 64 cells square with a `core` in the middle. The halo
// around it is 8 or 16 cells wide.

/// The columns in which something has changed: in the rows of the core that the tiles above can see, in all
/// its rows, and in those that the tiles below can see.
using Change = std::array<std::uint64_t, 3>;

/// From the bits that changed in any of a tile's vectors.
inline Change change_of(const Lanes& bits, std::int64_t core) {
  const std::size_t margin = (word_count - (core / word_count)) / 2;
  Change change{bits.words[margin] | bits.words[(2 * margin) - 1], 0,
                bits.words[word_count - 1 - margin] | bits.words[word_count - (2 * margin)]};
  for (const std::uint64_t word : bits.words) change[1] |= word;
  return change;
}

/// Writes `vectors` vectors of the middle one of nine tiles, with its halo filled from the others' cores.
/// Returns a hash of them, whose high bits are the good ones.
std::uint64_t join_tiles(const std::array<const Lanes*, 9>& tiles, std::size_t vectors, std::int64_t core,
                         Lanes* out);

/// Writes the bits of `result` that each plane's `mask` has to `out`, and notes how they differ from
/// `before`. Returns whether any is set.
bool keep_core(const Lanes* result, const std::array<Lanes, word_count>& mask, std::size_t vectors,
               std::int64_t core, const Lanes* before, Lanes* out, Change& change);

}  // namespace ruletick::reasoner
