#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gdl/diagnostic.hpp"
#include "gdl/parser.hpp"
#include "gdl/program.hpp"

namespace ruletick::gdl {

/// A rule's body, with each `not` pushed down to a literal.
struct Formula {
  enum class Kind : std::uint8_t { all, any, literal };

  Kind kind = Kind::all;
  Literal literal;
  std::vector<Formula> parts;

  static Formula of(Literal literal) { return {.kind = Kind::literal, .literal = std::move(literal)}; }
};

/// A rule as its author wrote it: not checked yet, and perhaps with `or`.
struct Clause {
  Atom head;
  Formula body;
  IdVector<VariableId, std::string> variables;
};

/// A rule file between parsing and lowering.
struct Description {
  std::vector<std::shared_ptr<const Source>> sources;
  Declarations declarations;
  IdVector<RelationId, Relation> relations;
  std::vector<Clause> clauses;
};

template <class SomeFormula, class Visit>
void for_each_literal(SomeFormula& formula, const Visit& visit) {
  if (formula.kind == Formula::Kind::literal) visit(formula.literal);
  for (auto& part : formula.parts) for_each_literal(part, visit);
}

void add_mentioned(const Formula& formula, VariableSet& set);

/// Adds the variables that a literal passing `binds` supplies however the formula's `or`s are resolved.
void add_certain_variables(const Formula& formula, const std::function<bool(const Literal&)>& binds,
                           VariableSet& bound);

}  // namespace ruletick::gdl
