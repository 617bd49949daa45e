#pragma once

#include "gdl/diagnostic.hpp"
#include "gdl/program.hpp"

namespace ruletick::gdl {

/// Infers where vectors stand, and rewrites the safe rules so that a vector is a column for each component
/// and all arithmetic is on single numbers. Reports each rule whose dimensions do not fit.
void flatten_vectors(Program& program, Diagnostics& diagnostics);

}  // namespace ruletick::gdl
