#pragma once

#include <optional>

#include "sims/run/states.hpp"

namespace ruletick::sims {

/// Whether the change would not show in a run that goes on.
bool differ_only_at_the_start(const gdl::Program& before, const gdl::Program& after);

/// A running state, for rules that were edited or given other parameters. Nothing if the grid has changed, or
/// a fluent is gone or has another shape.
std::optional<Snapshot> carry_over(const gdl::Program& before, const Snapshot& state,
                                   const gdl::Program& after);

}  // namespace ruletick::sims
