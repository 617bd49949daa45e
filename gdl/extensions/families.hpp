#pragma once

#include "gdl/clause.hpp"

namespace ruletick::gdl {

/// Makes `cell` the grid's points, and reports each relation that a body asks for and no rule defines. With
/// arithmetic about, that is most often a slip in a name or in the number of arguments.
void check_relations_exist(Description& description, Diagnostics& diagnostics);

/// Gives each name among a simulation's fluents its own three relations, in place of `init`, `true` and
/// `next`.
void split_into_families(Description& description, const TermPool& terms, Diagnostics& diagnostics);

}  // namespace ruletick::gdl
