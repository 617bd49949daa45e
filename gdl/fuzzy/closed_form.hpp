#pragma once

#include <optional>
#include <span>

#include "gdl/fuzzy/aggregated_set.hpp"
#include "gdl/fuzzy/number.hpp"

namespace ruletick::fuzzy {

/// The aggregated set's area and moment as plain arithmetic on the activations' strengths, where the norms
/// allow that: piecewise-linear sets cut by `min` and joined by `max` or `sum`, and any sets scaled by
/// `product` and joined by `sum`.
std::optional<Moments<Number>> closed_moments(const OutputSets& sets, std::span<const Number> strengths);

}  // namespace ruletick::fuzzy
