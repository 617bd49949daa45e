#pragma once

#include "sims/patterns/lines.hpp"
#include "sims/patterns/pattern.hpp"

namespace ruletick::sims {

// One reader for each format. Each starts at the file's first line that is not blank.

Pattern read_rle(Lines lines);
Pattern read_plaintext(Lines lines);
Pattern read_life_105(Lines lines);
Pattern read_life_106(Lines lines);
Pattern read_macrocell(Lines lines);
Pattern read_classroom(Lines lines);

/// Whether the line starts as `x = 3, y = 3` does.
bool is_rle_header(std::string_view line);

/// Reads a position such as `-3 7` or `-3,7`, which must be all of `text`.
reasoner::Cell read_position(const Lines& lines, std::string_view text);

}  // namespace ruletick::sims
