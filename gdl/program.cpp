#include "gdl/program.hpp"

#include <algorithm>

namespace ruletick::gdl {

Pattern Pattern::of(SymbolId functor, std::vector<Pattern> arguments, const TermPool& terms) {
  std::vector<Term> values;
  for (const Pattern& argument : arguments) {
    if (argument.kind == Kind::ground) values.push_back(argument.term);
  }
  if (values.size() == arguments.size()) return {.term = terms.compound(functor, values)};
  return {.kind = Kind::compound, .term = Term(functor), .arguments = std::move(arguments)};
}

std::vector<Pattern> Pattern::parts() const {
  std::vector<Pattern> result = arguments;
  for (const Term argument : term.arguments()) result.push_back({.term = argument, .span = span});
  return result;
}

bool operator==(const Pattern& a, const Pattern& b) {
  return a.kind == b.kind && a.term == b.term && a.variable == b.variable && a.arguments == b.arguments;
}

bool has_fluent(const Program& program, SymbolId name, std::size_t arity) {
  const auto fits = [&](const Atom& atom) {
    if (atom.relation != keyword::init && atom.relation != keyword::next && atom.relation != keyword::truth)
      return false;
    const Pattern& pattern = atom.arguments.front();
    return pattern.kind == Pattern::Kind::variable ||
           (pattern.term.functor() == name && pattern.parts().size() == arity);
  };
  return std::ranges::any_of(program.rules, [&](const Rule& rule) {
    return fits(rule.head) ||
           std::ranges::any_of(rule.body, [&](const Literal& l) { return l.has_relation() && fits(l.atom); });
  });
}

void add_variables(std::span<const Pattern> patterns, VariableSet& set) {
  for_each_variable(patterns, [&](const Pattern& use) { set[use.variable] = true; });
}

bool all_bound(std::span<const Pattern> patterns, const VariableSet& bound) {
  bool all = true;
  for_each_variable(patterns, [&](const Pattern& use) { all = all && bound[use.variable]; });
  return all;
}

std::vector<VariableId> members(const VariableSet& set) {
  std::vector<VariableId> variables;
  for (const VariableId variable : set.ids()) {
    if (set[variable]) variables.push_back(variable);
  }
  return variables;
}

bool is_singleton(const Pattern& pattern, std::span<const Pattern> head, std::span<const Literal> body) {
  std::size_t uses = 0;
  const auto note = [&](const Pattern& use) { uses += use.variable == pattern.variable ? 1 : 0; };
  for_each_variable(head, note);
  for (const Literal& literal : body) for_each_variable(literal.atom.arguments, note);
  return pattern.kind == Pattern::Kind::variable && uses == 1;
}

Atom atom_over(RelationId relation, std::span<const VariableId> variables) {
  Atom atom{.relation = relation};
  for (const VariableId variable : variables) atom.arguments.push_back(Pattern::of(variable));
  return atom;
}

bool match(std::span<const Pattern> patterns, std::span<const Term> terms, Bindings& values,
           VariableSet& bound) {
  return std::ranges::equal(patterns, terms, [&](const Pattern& pattern, Term term) {
    if (pattern.kind == Pattern::Kind::ground) return pattern.term == term;
    if (pattern.kind == Pattern::Kind::compound) {
      return pattern.term.functor() == term.functor() &&
             match(pattern.arguments, term.arguments(), values, bound);
    }
    if (!bound[pattern.variable]) values[pattern.variable] = term;
    bound[pattern.variable] = true;
    return values[pattern.variable] == term;
  });
}

std::vector<const Literal*> ready_literals(std::span<const Literal* const> remaining,
                                           const VariableSet& bound) {
  std::vector<const Literal*> ready;
  std::ranges::copy_if(remaining, std::back_inserter(ready),
                       [&](const Literal* literal) { return all_bound(literal->inputs(), bound); });
  if (std::ranges::none_of(ready, &Literal::may_fail)) return ready;

  VariableSet at_risk(bound.size());
  const auto is_at_risk = [&](const Literal* literal) {
    bool found = literal->may_fail;
    for_each_variable(literal->atom.arguments,
                      [&](const Pattern& use) { found |= at_risk[use.variable] && !bound[use.variable]; });
    return found;
  };
  for (VariableSet before; before != at_risk;) {
    before = at_risk;
    for (const Literal* literal : remaining) {
      if (literal->input_count != 0 && is_at_risk(literal))
        add_variables(std::span(literal->atom.arguments).subspan(literal->input_count), at_risk);
    }
  }
  const Literal* first_risky = *std::ranges::find_if(ready, &Literal::may_fail);
  std::erase_if(ready, is_at_risk);
  return ready.empty() ? std::vector{first_risky} : ready;
}

}  // namespace ruletick::gdl
