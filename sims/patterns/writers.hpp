#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>

#include "sims/patterns/pattern.hpp"

namespace ruletick::sims {

// A writer that refuses throws std::invalid_argument before it has written anything.

/// In a header, for a rule that no rule string names.
inline constexpr const char* unnamed_rule = "Unnamed";

/// The most cells that are written with a character each.
inline constexpr std::int64_t max_picture_cells = std::int64_t{1} << 30;

/// Keeps the states, the position, the rule and the grid. Refuses a grid that has no suffix.
void write_rle(std::ostream& out, const Pattern& pattern);

/// Keeps only the live cells' shape. Refuses cells in states above 1, and too large a bounding box.
void write_plaintext(std::ostream& out, const Pattern& pattern);

/// The line `Generation k`, then rows of 0 and 1. They span a finite axis, and the cells along an unbounded
/// one. Refuses too large an area.
void write_generation(std::ostream& out, std::uint64_t k, const reasoner::Bitmap& cells,
                      const gdl::GridAxes& grid);

/// The top left corner and an RLE body on one line, such as `-1,4 bo$2bo$3o!`.
std::string encode_cells(const reasoner::Bitmap& cells);
/// Throws std::invalid_argument.
reasoner::Bitmap decode_cells(std::string_view text);

}  // namespace ruletick::sims
