#include "gdl/clause.hpp"

#include <algorithm>

namespace ruletick::gdl {

void add_mentioned(const Formula& formula, VariableSet& set) {
  for_each_literal(formula, [&](const Literal& literal) { add_variables(literal.atom.arguments, set); });
}

void add_certain_variables(const Formula& formula, const std::function<bool(const Literal&)>& binds,
                           VariableSet& bound) {
  if (formula.kind == Formula::Kind::literal) {
    if (binds(formula.literal) && all_bound(formula.literal.inputs(), bound))
      add_variables(formula.literal.atom.arguments, bound);
  } else if (formula.kind == Formula::Kind::all) {
    // A part may wait for the inputs that a later one supplies.
    bool waits = false;
    for_each_literal(formula, [&](const Literal& literal) { waits |= literal.input_count != 0; });
    VariableSet before;
    do {
      before = bound;
      for (const Formula& part : formula.parts) add_certain_variables(part, binds, bound);
    } while (waits && before != bound);
  } else {
    VariableSet common(bound.size(), true);
    for (const Formula& part : formula.parts) {
      VariableSet branch = bound;
      add_certain_variables(part, binds, branch);
      for (const VariableId variable : bound.ids()) common[variable] = common[variable] && branch[variable];
    }
    bound = std::move(common);
  }
}

}  // namespace ruletick::gdl
