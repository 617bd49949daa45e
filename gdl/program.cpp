#include "gdl/program.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace ruletick::gdl {
namespace {

std::string to_kif(const Program& program, const Rule& rule, const std::string& name,
                   std::span<const Pattern> arguments) {
  if (arguments.empty()) return name;
  std::string text = "(" + name;
  for (const Pattern& pattern : arguments) {
    text += ' ';
    text += pattern.kind == Pattern::Kind::variable
                ? rule.variables[pattern.variable]
                : to_kif(program, rule, program.terms->text(pattern.term), pattern.arguments);
  }
  return text + ")";
}

std::string to_kif(const Program& program, const Rule& rule) {
  std::string text = to_kif(program, rule, program.relations[rule.head.relation].name, rule.head.arguments);
  for (const Literal& literal : rule.body) {
    const std::string name =
        literal.has_relation() ? program.relations[literal.atom.relation].name : "distinct";
    const std::string atom = to_kif(program, rule, name, literal.atom.arguments);
    const bool negated = literal.kind == Literal::Kind::negative || literal.kind == Literal::Kind::same;
    text += negated ? fmt::format(" (not {})", atom) : fmt::format(" {}", atom);
  }
  return rule.body.empty() ? text : fmt::format("(<= {})", text);
}

}  // namespace

bool operator==(const Pattern& a, const Pattern& b) {
  return a.kind == b.kind && a.term == b.term && a.variable == b.variable && a.arguments == b.arguments;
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

std::string to_kif(const Program& program) {
  std::string text;
  for (const Stratum& stratum : program.strata) {
    for (const RelationId relation : stratum.relations) {
      for (const RuleId rule : program.relations[relation].rules)
        text += to_kif(program, program.rules[rule]) + '\n';
    }
  }
  return text;
}

}  // namespace ruletick::gdl
