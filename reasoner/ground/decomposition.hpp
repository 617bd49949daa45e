#pragma once

#include <vector>

#include "gdl/program.hpp"
#include "reasoner/interpreter/planner.hpp"

namespace ruletick::reasoner {

/// Part of a rule's body, to be grounded once for each value of its context.
///
/// Grounding `(<= h (a ?x) (b ?x ?y) (c ?x ?z))` flat takes X·Y·Z bodies. But once `?x` has a value, `b` and
/// `c` share no variable, so each becomes a subgoal with an atom of its own, for X·(Y+Z). A subgoal that
/// mentions few of the outer variables is shared by all values of the others.
struct Subgoal {
  std::vector<gdl::VariableId> context;  ///< Bound further out, and mentioned in here.
  std::vector<gdl::Literal> generators;  ///< They give the subgoal's own variables their values.
  std::vector<gdl::Literal> tests;       ///< The other literals that those values make ground.
  bool branches = false;                 ///< The generators have several answers.
  std::vector<Subgoal> parts;            ///< The remaining literals, in independent groups.
};

/// Searches for the decomposition with the fewest ground bodies. The root's context is the head's variables.
Subgoal decompose(const gdl::Rule& rule, Planner& planner);

}  // namespace ruletick::reasoner
