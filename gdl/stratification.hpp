#pragma once

#include <vector>

#include "gdl/clause.hpp"
#include "gdl/components.hpp"

namespace ruletick::gdl {

/// The longest chain of relations, each defined by the next. Evaluation recurses along it.
inline constexpr std::size_t max_dependency_depth = 1000;

/// Which relation's clauses mention which. The three lists run in parallel.
struct Dependencies {
  explicit Dependencies(const Description& description);

  [[nodiscard]] bool on_one_cycle(RelationId a, RelationId b) const {
    return components[index(a)] == components[index(b)];
  }

  std::vector<Edge> edges;
  std::vector<const Clause*> clauses;
  std::vector<const Literal*> literals;

  std::vector<std::uint32_t> components;  ///< Of each relation.
};

/// Reports each cycle through negation.
///
/// A cycle among names need not be one among rules: `(goal ?r 0)` may rest on `(not (goal ?r 100))`. Such
/// relations are split, one part for each clause, so that later stages can stratify by name alone.
void break_negation_cycles(Description& description, Diagnostics& diagnostics);

/// For each relation, whether it is one of these or rests on one, directly or not.
std::vector<bool> users_of(const Program& program, const std::vector<RelationId>& relations);
/// For each relation, whether it is one of these or one of them rests on it.
std::vector<bool> suppliers_of(const Program& program, const std::vector<RelationId>& relations);

/// Fills in the strata, and each relation's rules, stratum and level. Throws InputError past the depth limit.
void stratify(Program& program);

}  // namespace ruletick::gdl
