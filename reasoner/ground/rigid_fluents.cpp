#include "reasoner/ground/rigid_fluents.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "gdl/stratification.hpp"

namespace ruletick::reasoner {
namespace {

/// A functor and its arity.
using FluentKind = std::pair<gdl::SymbolId, std::size_t>;

FluentKind kind_of(Term fluent) { return {fluent.functor(), fluent.arguments().size()}; }
FluentKind kind_of(const gdl::Pattern& fluent) { return {fluent.term.functor(), fluent.parts().size()}; }

bool is_plain_frame(const gdl::Rule& rule) {
  return rule.body.size() == 1 && rule.body.front().is_positive() &&
         rule.body.front().atom.relation == gdl::keyword::truth &&
         rule.body.front().atom.arguments == rule.head.arguments;
}

bool keeps(const gdl::Rule& frame, Term fluent) {
  gdl::Bindings values(frame.variables.size());
  gdl::VariableSet bound(frame.variables.size());
  return gdl::match(frame.head.arguments, {&fluent, 1}, values, bound);
}

/// The start's fluents of each kind that never changes.
std::map<FluentKind, State> find_rigid(const Game& game) {
  const gdl::Program& program = *game.program;
  std::map<FluentKind, State> rigid;
  for (const Term fluent : game.start) rigid[kind_of(fluent)].push_back(fluent);
  std::map<FluentKind, std::vector<const gdl::Rule*>> frames;
  for (const gdl::RuleId id : program.relations[gdl::keyword::next].rules) {
    const gdl::Rule& rule = program.rules[id];
    const gdl::Pattern& fluent = rule.head.arguments.front();
    if (fluent.kind == gdl::Pattern::Kind::variable) return {};
    if (is_plain_frame(rule)) {
      frames[kind_of(fluent)].push_back(&rule);
    } else {
      rigid.erase(kind_of(fluent));
    }
  }
  std::erase_if(rigid, [&](const auto& kind) {
    return !std::ranges::all_of(kind.second, [&](Term fluent) {
      return std::ranges::any_of(frames[kind.first],
                                 [&](const gdl::Rule* rule) { return keeps(*rule, fluent); });
    });
  });
  return rigid;
}

}  // namespace

gdl::Program with_rigid_fluents_constant(const Game& game) {
  gdl::Program program = *game.program;
  std::map<FluentKind, gdl::RelationId> relations;
  for (const auto& [kind, fluents] : find_rigid(game)) {
    const gdl::RelationId relation = program.relations.add({.name = "true", .arity = kind.second});
    relations[kind] = relation;
    for (const Term fluent : fluents)
      program.rules.push_back({.head = {relation, gdl::Pattern{.term = fluent}.parts()}});
  }
  if (relations.empty()) return program;
  for (gdl::Rule& rule : program.rules) {
    for (gdl::Literal& literal : rule.body) {
      gdl::Atom& atom = literal.atom;
      if (!literal.has_relation() || atom.relation != gdl::keyword::truth ||
          atom.arguments.front().kind == gdl::Pattern::Kind::variable)
        continue;
      if (const auto rigid = relations.find(kind_of(atom.arguments.front())); rigid != relations.end())
        atom = {rigid->second, atom.arguments.front().parts(), atom.span};
    }
  }
  gdl::stratify(program);
  return program;
}

}  // namespace ruletick::reasoner
