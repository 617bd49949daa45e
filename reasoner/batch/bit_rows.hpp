#pragma once

#include <cstdint>
#include <span>

#include "reasoner/bit_words.hpp"
#include "reasoner/kernel/lanes.hpp"

namespace ruletick::reasoner {

// A matrix of bits has two forms. Searches keep *rows*: each is a state or a set of moves, in consecutive
// words, with bit i at `row[i / 64] >> (i % 64)`. Kernels want *planes*: one Lanes for each bit, with a row
// in each lane.

/// Transposes up to 512 rows of `planes.size()` bits. The lanes after them are cleared.
void to_planes(std::span<const BitWord> rows, std::span<Lanes> planes);
/// Transposes as many of the first lanes as `rows` has room for.
void to_rows(std::span<const Lanes> planes, std::span<BitWord> rows);

/// Puts row i into the lanes from `starts[i]` up to the next row's start, and the last row into all the rest.
/// The starts ascend from 0.
void spread_to_planes(std::span<const BitWord> rows, std::span<const std::uint16_t> starts,
                      std::span<Lanes> planes);

/// Counts in each lane the planes that are set. `digits`, least significant first, must be able to hold that.
void count_in_lanes(std::span<const Lanes> planes, std::span<Lanes> digits);

/// Leaves in `taken` only the first of the planes that is set in each lane, and clears that in the `spending`
/// lanes. Returns the lanes that have one.
Lanes take_first(std::span<Lanes> planes, const Lanes& spending, std::span<Lanes> taken);

}  // namespace ruletick::reasoner
