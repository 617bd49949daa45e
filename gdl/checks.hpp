#pragma once

#include "gdl/clause.hpp"

namespace ruletick::gdl {

/// Applies GDL's static rules other than stratification: safety, the recursion restriction and the places
/// of keywords.
///
/// Play never uses `base` and `input`, and published games often get them wrong. So unless another rule
/// reads them, their faults are warnings and their clauses are removed.
void check_clauses(Description& description, Diagnostics& diagnostics);

/// Reports the parts that every game needs and this one lacks.
void check_game_is_complete(const Description& description, Diagnostics& diagnostics);

}  // namespace ruletick::gdl
