#pragma once

#include "sims/fuzzy/controller.hpp"

namespace ruletick::sims {

enum class Goal : std::uint8_t { minimum, maximum };

/// A point at which an output is least or greatest, over the ranges of the inputs that are not `given`.
/// Nothing if it has no value anywhere that was tried.
///
/// It tries a grid that has the corners of all terms, and climbs from the best places of that. So it can miss
/// a peak that is narrower than the grid's step and has no corner in it.
std::optional<std::vector<double>> find_extremum(Controller& controller,
                                                 std::span<const std::optional<double>> given,
                                                 std::size_t output, Goal goal);

}  // namespace ruletick::sims
