#pragma once

#include "gdl/clause.hpp"

namespace ruletick::gdl {

/// Adds to `program` rules without `or` that say what the safe `clause` says.
///
/// A few alternatives are multiplied out, a rule for each. Beyond that an `or` becomes a helper relation,
/// since twenty of them in one body would make a million rules. Throws InputError if neither will do.
void remove_disjunctions(const Clause& clause, Program& program);

}  // namespace ruletick::gdl
