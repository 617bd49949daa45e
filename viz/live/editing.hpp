#pragma once

#include "sims/patterns/pattern.hpp"
#include "sims/run/states.hpp"

namespace ruletick::viz {

// Changes to a grid by hand. A cell that gets a fluent loses its others, and cells beyond a bound are left
// out.

/// The layers that can be drawn: a pattern's states, and those that the state has.
std::vector<reasoner::Layer> brushes_of(const gdl::Program& program, const reasoner::Snapshot& state);

/// Without a brush it erases.
void draw_stroke(const gdl::Program& program, reasoner::Snapshot& state, reasoner::Cell from,
                 reasoner::Cell to, const std::optional<reasoner::Layer>& brush);

/// Adds the pattern's cells, moved by `offset`. Throws InputError if the grid has no fluent for one of its
/// states.
void paste(const gdl::Program& program, reasoner::Snapshot& state, const sims::Pattern& pattern,
           reasoner::Cell offset);

/// The state with only the cells that are inside the box, or only those outside it.
reasoner::Snapshot cropped(const gdl::Program& program, reasoner::Snapshot state, const reasoner::Box& box,
                           bool keep_inside);

}  // namespace ruletick::viz
