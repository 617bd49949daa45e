#pragma once

#include <ostream>
#include <span>
#include <string_view>

#include "sims/patterns/canvas.hpp"

namespace ruletick::sims {

// The body of an RLE file: `bo$2bo$3o!` is a glider. `b` or `.` is an empty cell, `o` or `A` state 1, `B` to
// `X` states 2 to 24, `pA` state 25, and so on to `yO`. `$` ends a row, and a number repeats what follows it.

/// Draws a body, a part of the source, with its top left cell at `origin`. It ends at `!` or with the text.
void read_runs(const Lines& lines, std::string_view body, reasoner::Cell origin, Canvas& canvas);

struct RunStyle {
  bool multi_state = false;        ///< `.` and `A` in place of `b` and `o`.
  std::size_t columns = SIZE_MAX;  ///< The longest line.
};

/// Writes the body up to its `!`. No cell lies above or left of `origin`, or is in two states.
void write_runs(std::ostream& out, std::span<const reasoner::Bitmap> states, reasoner::Cell origin,
                RunStyle style);

}  // namespace ruletick::sims
