#include "reasoner/simulation/facts.hpp"

#include <fmt/core.h>

#include "gdl/diagnostic.hpp"
#include "gdl/printer.hpp"
#include "reasoner/kernel/lanes.hpp"

namespace ruletick::reasoner {
namespace {

bool derives(Evaluator& evaluator, const gdl::Rule& rule, std::span<const Term> row) {
  gdl::Bindings values(rule.variables.size());
  gdl::VariableSet bound(rule.variables.size());
  if (!gdl::match(rule.head.arguments, row, values, bound)) return false;
  const std::vector<gdl::VariableId> known = gdl::members(bound);
  std::vector<Term> inputs;
  inputs.reserve(known.size());
  for (const gdl::VariableId variable : known) inputs.push_back(values[variable]);
  return evaluator.run(evaluator.prepare(rule.body, rule.variables.size(), known, {}), inputs).size() > 0;
}

}  // namespace

void give(Evaluator& evaluator, gdl::RelationId relation, const Rows& rows) {
  Table& table = evaluator.change(relation);
  table.clear();
  for (std::size_t i = 0; i < rows.size; ++i) table.append(rows[i]);
}

void give_chance(const gdl::Program& program, Evaluator& evaluator, std::uint64_t seed, std::uint64_t tick) {
  if (!program.declarations.chance) return;
  const double fraction = std::ldexp(static_cast<double>(RandomWords(seed, tick).next() >> 11U), -53);
  give(evaluator, *program.declarations.chance, {.arity = 1, .size = 1, .cells = {Term(fraction)}});
}

Reject blaming(const gdl::Program& program, Evaluator& evaluator, gdl::RelationId relation) {
  return [&program, &evaluator, relation](std::span<const Term> row, const std::string& reason) {
    gdl::Span place{.source = &program.source()};
    for (const gdl::RuleId id : program.relations[relation].rules) {
      place = program.rules[id].head.span;
      if (derives(evaluator, program.rules[id], row)) break;
    }
    throw gdl::InputError(gdl::error_at(
        place, fmt::format("{}: this makes `{}`", reason, gdl::fact_text(program, relation, row))));
  };
}

Rows derive(const gdl::Program& program, Evaluator& evaluator, FamilyId family, gdl::RelationId relation) {
  if (program.relations[relation].rules.empty()) return {.arity = program.relations[relation].arity};
  Rows rows = Rows::of(evaluator.facts(relation));
  admit(program, family, rows, blaming(program, evaluator, relation));
  return rows;
}

}  // namespace ruletick::reasoner
