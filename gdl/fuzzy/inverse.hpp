#pragma once

#include <optional>

#include "gdl/fuzzy/number.hpp"
#include "gdl/fuzzy/shape.hpp"

namespace ruletick::fuzzy {

/// Tsukamoto's consequent: the x in the range at which the shape has this membership, or comes nearest to
/// it. Nothing if the shape both rises and falls there, or is level on the way.
std::optional<Number> inverse(const Shape& shape, const Number& degree, double low, double high);

}  // namespace ruletick::fuzzy
