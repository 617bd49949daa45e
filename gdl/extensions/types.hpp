#pragma once

#include "gdl/diagnostic.hpp"
#include "gdl/program.hpp"

namespace ruletick::gdl {

/// Infers what can stand in each column of a flattened program: numbers, other terms, or only the
/// coordinates of one axis of the grid. Then:
///
/// - arithmetic on what is never a number is reported, and on what is only sometimes one is marked
/// `may_fail`;
/// - on a wrapped axis, a number that goes into a column of coordinates is taken modulo the size.
void check_types(Program& program, Diagnostics& diagnostics);

}  // namespace ruletick::gdl
