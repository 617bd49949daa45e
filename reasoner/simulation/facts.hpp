#pragma once

#include <cstdint>

#include "reasoner/interpreter/evaluator.hpp"
#include "reasoner/simulation/snapshot.hpp"

namespace ruletick::reasoner {

// What passes between an evaluator and a simulation's state.

/// Replaces the facts of a given relation.
void give(Evaluator& evaluator, gdl::RelationId relation, const Rows& rows);

/// Gives the number from which all draws of this tick follow.
void give_chance(const gdl::Program& program, Evaluator& evaluator, std::uint64_t seed, std::uint64_t tick);

/// Throws InputError at a rule of the relation that derives the row.
Reject blaming(const gdl::Program& program, Evaluator& evaluator, gdl::RelationId relation);

/// The facts of a family's `init` or `next`, admitted. Throws InputError.
Rows derive(const gdl::Program& program, Evaluator& evaluator, FamilyId family, gdl::RelationId relation);

}  // namespace ruletick::reasoner
