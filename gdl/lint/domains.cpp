#include "gdl/lint/domains.hpp"

#include <algorithm>

namespace ruletick::gdl::lint {
namespace {

void visit_slot(const Pattern& pattern, const Slot& slot, SlotVisit visit) {
  visit(pattern, slot);
  for (std::size_t i = 0; i < pattern.arguments.size(); ++i)
    visit_slot(pattern.arguments[i], {.functor = Functor::of(pattern), .position = i}, visit);
}

Values either(const Values& a, const Values& b) {
  Values all;
  std::ranges::set_union(a, b, std::back_inserter(all));
  return all;
}

}  // namespace

bool has(const Values& values, Functor functor) { return std::ranges::binary_search(values, functor); }

Values common(const Values& a, const Values& b) {
  Values both;
  std::ranges::set_intersection(a, b, std::back_inserter(both));
  return both;
}

Slot Slot::of(RelationId relation, std::size_t position) {
  if (relation == keyword::init || relation == keyword::next) relation = keyword::truth;
  return {.relation = relation == keyword::legal ? keyword::does : relation, .position = position};
}

void for_each_slot(const Atom& atom, SlotVisit visit) {
  for (std::size_t i = 0; i < atom.arguments.size(); ++i)
    visit_slot(atom.arguments[i], Slot::of(atom.relation, i), visit);
}

Domains::Domains(const Draft& draft) {
  std::vector<const Clause*> rules;
  for (const Clause* clause : draft.used) {
    if (draft.is_declaration(clause->head.relation) && !draft.in_play[clause->head.relation]) continue;
    for_each_slot(clause->head, [&](const Pattern& pattern, const Slot& slot) {
      if (pattern.kind != Pattern::Kind::variable) values_[slot].push_back(Functor::of(pattern));
    });
    if (!clause->variables.empty()) rules.push_back(clause);
  }
  for (auto& [slot, values] : values_) {
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
  }
  // Files define their helpers above or below their users, so the passes take turns in direction.
  for (bool grew = true; grew; std::ranges::reverse(rules)) {
    grew = false;
    for (const Clause* rule : rules) grew |= add_head(*rule);
  }
}

const Values& Domains::of(const Slot& slot) const {
  const auto entry = values_.find(slot);
  return entry == values_.end() ? none_ : entry->second;
}

Domains::Variables Domains::of(const Clause& clause) const {
  Variables variables(clause.variables.size());
  narrow(clause.body, variables);
  return variables;
}

void Domains::narrow(const Formula& formula, Variables& variables) const {
  if (formula.kind == Formula::Kind::all) {
    for (const Formula& part : formula.parts) narrow(part, variables);
  } else if (formula.kind == Formula::Kind::any) {
    Variables any(variables.size(), Values());
    for (const Formula& part : formula.parts) {
      Variables branch = variables;
      narrow(part, branch);
      std::ranges::transform(any, branch, any.begin(), [](const auto& a, const auto& b) {
        return a && b ? std::optional(either(*a, *b)) : std::nullopt;
      });
    }
    variables = std::move(any);
  } else if (formula.literal.is_positive()) {
    for_each_slot(formula.literal.atom, [&](const Pattern& pattern, const Slot& slot) {
      if (pattern.kind != Pattern::Kind::variable) return;
      std::optional<Values>& values = variables[pattern.variable];
      values = values ? common(*values, of(slot)) : of(slot);
    });
  }
}

bool Domains::add_head(const Clause& clause) {
  const Variables variables = of(clause);
  bool grew = false;
  for_each_slot(clause.head, [&](const Pattern& pattern, const Slot& slot) {
    if (pattern.kind != Pattern::Kind::variable) return;
    const std::optional<Values>& values = variables[pattern.variable];
    if (!values || std::ranges::includes(of(slot), *values)) return;
    values_[slot] = either(of(slot), *values);
    grew = true;
  });
  return grew;
}

}  // namespace ruletick::gdl::lint
