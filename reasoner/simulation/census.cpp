#include "reasoner/simulation/census.hpp"

#include <algorithm>
#include <set>

namespace ruletick::reasoner {
namespace {

/// The helpers of the aggregates that add up just one column.
std::set<gdl::RelationId> single_sums(const gdl::Program& program) {
  std::set<gdl::RelationId> helpers;
  for (const gdl::Rule& rule : program.rules) {
    for (const gdl::Literal& literal : rule.body) {
      if (literal.kind == gdl::Literal::Kind::fold && literal.function == gdl::Function::add &&
          literal.atom.arguments.size() == literal.input_count + 1)
        helpers.insert(literal.atom.relation);
    }
  }
  return helpers;
}

}  // namespace

gdl::RelationId add_census(gdl::Program& program, gdl::RelationId relation, std::size_t ignored) {
  const gdl::Relation counted = program.relations[relation];
  const gdl::RelationId census =
      program.relations.add({.name = counted.name, .arity = counted.arity - ignored + 1, .is_given = true});
  const std::set<gdl::RelationId> sums = single_sums(program);
  for (gdl::Rule& rule : program.rules) {
    std::vector<gdl::Pattern>& head = rule.head.arguments;
    const std::size_t summed = program.relations[rule.head.relation].inputs;
    for (gdl::Literal& literal : rule.body) {
      if (!literal.is_positive() || literal.atom.relation != relation) continue;
      std::vector<gdl::Pattern>& arguments = literal.atom.arguments;
      const std::span<const gdl::Pattern> idle = std::span(arguments).first(ignored);
      // With an `or`, the same binding might come from two rules.
      const bool counts = sums.contains(rule.head.relation) && head[summed] == gdl::Pattern::of(1) &&
                          program.relations[rule.head.relation].rules.size() == 1;
      const std::span<const gdl::Pattern> passed_on = counts ? std::span(head).first(summed) : head;
      if (!std::ranges::all_of(
              idle, [&](const gdl::Pattern& each) { return is_singleton(each, passed_on, rule.body); }))
        continue;
      const gdl::Pattern number = gdl::Pattern::of(rule.variables.add("?;census"));
      if (counts) {
        for (const gdl::Pattern& variable : idle) std::ranges::replace(head, variable, gdl::Pattern::of(0));
        head[summed] = number;
      }
      arguments.erase(arguments.begin(), arguments.begin() + static_cast<std::ptrdiff_t>(ignored));
      arguments.push_back(number);
      literal.atom.relation = census;
    }
  }
  return census;
}

}  // namespace ruletick::reasoner
