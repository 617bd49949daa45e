#pragma once

#include <optional>

#include "sims/run/states.hpp"

namespace ruletick::sims {

/// A running state, for rules that were edited or given other parameters. Nothing if the run has to start
/// again: the grid has changed, or a fluent is gone or has another shape, or only the rules of the start have
/// changed.
std::optional<Snapshot> carry_over(const gdl::Program& before, const Snapshot& state,
                                   const gdl::Program& after);

}  // namespace ruletick::sims
