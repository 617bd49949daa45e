#include "reasoner/agents/agent_specialiser.hpp"

#include <algorithm>

namespace ruletick::reasoner {
namespace {

using gdl::Function;
using Column = AgentRules::Column;

std::vector<gdl::RelationId> agent_relations(const gdl::Declarations& declared) {
  std::vector<gdl::RelationId> relations;
  for (const gdl::Family& family : declared.families) {
    if (family.kind == gdl::Family::Kind::agents) relations.push_back(family.now);
  }
  return relations;
}

}  // namespace

AgentSpecialiser::AgentSpecialiser(const gdl::Program& program, Evaluator& evaluator, AgentRules& rules)
    : Specialiser(program, evaluator, rules.circuit, rules.uniforms, agent_relations(program.declarations)),
      rules_(&rules) {
  for (const FamilyId id : program.declarations.families.ids()) {
    const gdl::Family& family = program.declarations.families[id];
    if (family.kind != gdl::Family::Kind::agents) continue;
    for (const bool is_number : program.relations[family.now].numeric)
      rules.columns[id].push_back(
          {circuit_->add_input(with_lane), circuit_->add_input(with_other), is_number});
  }
}

Expansion AgentSpecialiser::next_state(gdl::RuleId rule) {
  const gdl::Atom& head = program_->rules[rule].head;
  next_rule_ = rule;
  Expansion result = expand(rule, Symbolics(head.arguments.size()), {.may_choose_self = true});
  if (result.cases.empty() && !result.faults.empty()) throw Unsupported(head.span, "it can only fail");
  for (const Case& each : result.cases) {
    if (!each.scope.self) throw Unsupported(head.span, "it is about no agent of the present state");
    if (each.scope.self != result.cases.front().scope.self)
      throw Unsupported(head.span, "it is about several kinds of agent");
    if (each.scope.other)
      throw Unsupported(head.span, "its head takes values from a second agent, outside any aggregate");
  }
  return result;
}

std::vector<Case> AgentSpecialiser::read(const Call& call) {
  const auto& [family, columns] = *std::ranges::find_if(rules_->columns, [&](const auto& entry) {
    return program_->declarations.families[entry.first].now == call.literal->atom.relation;
  });
  Case found{.scope = call.scope};
  const Word* identity = get_if<Word>(call.arguments.front());
  bool is_self = identity != nullptr && identity->signal == columns.front().self;
  if (call.arguments.front()) {
    if (!is_self && (identity == nullptr || identity->signal != columns.front().other))
      unsupported("it looks up a third agent by its identity");
  } else if (call.scope.may_choose_self) {
    found.scope.self = family;
    is_self = true;
  } else {
    if (call.scope.other) unsupported("it joins three agents");
    found.scope.other = family;
  }
  for (const Column& column : std::span(columns).first(call.arguments.size()))
    found.values.emplace_back(Word{is_self ? column.self : column.other, column.is_number});
  return {found};
}

bool AgentSpecialiser::has_identity(const Case& each, FamilyId family, Signal Column::* which) {
  return std::ranges::any_of(each.values, [&](const std::optional<Symbolic>& value) {
    return get_if<Word>(value) != nullptr &&
           get_if<Word>(value)->signal == rules_->columns[family].front().*which;
  });
}

bool AgentSpecialiser::is_about_other(const std::optional<Symbolic>& value) {
  return get_if<Word>(value) != nullptr &&
         (circuit_->variation(get_if<Word>(value)->signal) & with_other) != 0;
}

/// A loop that every lane would run alike is left to the interpreter, which runs it once.
void AgentSpecialiser::require_own_loop(const Case& each) {
  Variation variation = circuit_->variation(each.guard);
  for (const std::optional<Symbolic>& value : each.values)
    variation |= circuit_->variation(word(value).signal);
  if ((variation & with_lane) == 0) unsupported("it asks the same about all agents for each of them");
}

void AgentSpecialiser::leave_rule(gdl::RuleId rule, Expansion& expansion, const Scope& outer) {
  for (Case& each : expansion.cases) {
    if (each.scope.self && !outer.self && rule != next_rule_ &&
        !has_identity(each, *each.scope.self, &Column::self))
      unsupported("it speaks of an agent without passing on its identity");
    if (outer.other || !each.scope.other || has_identity(each, *each.scope.other, &Column::other)) continue;
    if (std::ranges::any_of(each.values, [&](const auto& value) { return is_about_other(value); })) {
      each.scope.may_repeat = true;
      continue;
    }
    require_own_loop({.guard = each.guard});
    each.guard = total_in_loop(*each.scope.other, each.guard);
    each.scope.other.reset();
    each.scope.may_repeat = false;
  }
  for (Fault& fault : expansion.faults) {
    if (outer.other || !fault.other) continue;
    fault.when = total_in_loop(*fault.other, fault.when);
    fault.other.reset();
  }
}

AgentRules::Accumulator AgentSpecialiser::start_accumulator(FamilyId over, Signal guard) {
  return {.over = over,
          .guard = guard,
          .before = circuit_->add_input(with_lane | with_other),
          .after = circuit_->add_input(with_lane)};
}

/// Without a value, whether the guard ever holds.
Signal AgentSpecialiser::total_in_loop(FamilyId over, Signal guard, std::optional<Signal> value) {
  const auto [entry, added] = totals_.try_emplace({over, guard, value});
  if (!added) return entry->second;
  AgentRules::Accumulator& total = rules_->accumulators.emplace_back(start_accumulator(over, guard));
  total.update = value ? circuit_->apply(Function::add, total.before, circuit_->both(guard, *value))
                       : circuit_->either(total.before, guard);
  return entry->second = total.after;
}

std::vector<Case> AgentSpecialiser::fold(const Call& call, std::vector<Case> facts) {
  const bool adds = call.literal->function == Function::add;
  if (adds) make_distinct(facts);
  for (Case& fact : facts) {
    if (call.scope.other) fact.scope.other.reset();  // That loop is the caller's.
    if (adds && fact.scope.may_repeat)
      unsupported("its bindings do not name the other agent, so several might share one");
    fact.values.resize(call.arguments.size());
    if (fact.scope.other) require_own_loop(fact);
  }
  Case result = adds ? sum(call, facts) : least(call, std::move(facts));
  result.scope = call.scope;
  return {result};
}

Case AgentSpecialiser::sum(const Call& call, const std::vector<Case>& facts) {
  Case result{.values = call.arguments};
  for (std::size_t column = call.literal->input_count; column < result.values.size(); ++column) {
    Signal total = never;
    for (const Case& fact : facts) {
      const Signal value = word(fact.values[column]).signal;
      total = circuit_->apply(Function::add, total,
                              fact.scope.other ? total_in_loop(*fact.scope.other, fact.guard, value)
                                               : circuit_->both(fact.guard, value));
    }
    result.values[column] = Word{total};
  }
  return result;
}

/// `b` where it holds and comes first in the order of terms, or `a` does not hold.
Case AgentSpecialiser::lesser(const Case& a, const Case& b, std::size_t begin, std::size_t end) {
  Signal earlier = never;
  for (std::size_t i = end; i-- > begin;) {
    const Word x = word(a.values[i]);
    const Word y = word(b.values[i]);
    if (!x.is_number || !y.is_number) unsupported("it might have to break a tie between symbols");
    earlier = circuit_->either(
        circuit_->apply(Function::less, y.signal, x.signal),
        circuit_->both(earlier, circuit_->apply(Function::less_or_equal, y.signal, x.signal)));
  }
  return select(circuit_->both(b.guard, circuit_->either(~a.guard, earlier)), b, a);
}

Case AgentSpecialiser::least_in_loop(FamilyId over, const Case& fact, std::size_t keys) {
  std::vector<AgentRules::Accumulator> carried{start_accumulator(over, fact.guard)};
  Case before{.guard = carried[0].before, .values = fact.values};
  Case after{.guard = carried[0].after, .values = fact.values};
  Case candidate = fact;
  for (std::size_t i = keys; i < fact.values.size(); ++i) {
    const Word value = word(fact.values[i]);
    candidate.values[i] = Word{circuit_->normalised(value.signal), value.is_number};
    before.values[i] = Word{carried.emplace_back(start_accumulator(over, fact.guard)).before};
    after.values[i] = Word{carried.back().after};
  }
  const Case best = lesser(before, candidate, keys, fact.values.size());
  carried[0].update = best.guard;
  for (std::size_t i = 1; i < carried.size(); ++i) carried[i].update = word(best.values[keys + i - 1]).signal;
  Signal together = never;
  for (const AgentRules::Accumulator& each : carried) together = circuit_->differ(together, each.update);
  for (const AgentRules::Accumulator& each : carried)
    rules_->accumulators.emplace_back(each).together = together;
  return after;
}

Case AgentSpecialiser::least(const Call& call, std::vector<Case> facts) {
  const std::size_t keys = call.literal->input_count;
  if (facts.empty()) return {.guard = never, .values = call.arguments};
  const auto witness = [&](const Case& fact) {
    return Symbolics(fact.values.begin() + call.literal->input_count + 1, fact.values.end());
  };
  // Constant witnesses are put in order now, so that the first wins a tie whatever they are.
  const bool is_ordered = std::ranges::all_of(facts, [&](const Case& fact) {
    return std::ranges::all_of(witness(fact),
                               [](const auto& value) { return get_if<Term>(value) != nullptr; }) &&
           !fact.scope.other;
  });
  if (is_ordered) std::ranges::stable_sort(facts, {}, witness);
  for (Case& fact : facts) {
    if (fact.scope.other) fact = least_in_loop(*fact.scope.other, fact, keys);
  }
  Case best = facts.front();
  for (const Case& fact : std::span(facts).subspan(1))
    best = lesser(best, fact, keys, is_ordered ? keys + 1 : fact.values.size());
  return best;
}

Expansion AgentSpecialiser::ask(const Call& call) {
  if (!call.scope.other || !has_identity({.values = call.arguments}, *call.scope.other, &Column::other))
    return Specialiser::ask(call);
  // What is asked about the other agent needs a loop of its own, so an earlier pass answers it for all.
  const FamilyId family = *call.scope.other;
  Call own = call;
  own.scope = {.self = family};
  for (std::size_t i = 0; i < own.arguments.size(); ++i) {
    if (get_if<Word>(own.arguments[i]) == nullptr) continue;
    const std::vector<Column>& columns = rules_->columns[family];
    const auto column = std::ranges::find(columns, word(own.arguments[i]).signal, &Column::other);
    if (column == columns.end() && i < call.literal->input_count) unsupported("it joins three agents");
    own.arguments[i] = column == columns.end()
                           ? std::nullopt
                           : std::optional<Symbolic>(Word{column->self, column->is_number});
  }
  const auto key = std::pair(call.literal->atom.relation, own.arguments);
  if (!derived_.contains(key)) derived_[key] = derive_columns(own, family);
  Expansion result = derived_[key];
  for (Case& each : result.cases) each.scope = call.scope;
  return result;
}

Expansion AgentSpecialiser::derive_columns(const Call& call, FamilyId family) {
  Expansion result = consult(call);
  if (std::ranges::any_of(result.cases, [](const Case& each) { return each.scope.other.has_value(); }))
    unsupported("it joins three agents");
  AgentRules::Pass pass{.family = family, .faults = std::exchange(result.faults, {})};
  std::vector<Column>& columns = rules_->columns[family];
  const auto stored = [&](Signal value, bool is_number) {
    if (circuit_->variation(value) == 0) return value;
    if (const auto own = std::ranges::find(columns, value, &Column::self); own != columns.end())
      return own->other;
    pass.derived.emplace_back(columns.size(), value);
    return columns
        .emplace_back(Column{circuit_->add_input(with_lane), circuit_->add_input(with_other), is_number})
        .other;
  };
  for (Case& each : result.cases) {
    each.guard = stored(each.guard, false);
    for (std::optional<Symbolic>& value : each.values) {
      if (const Word* known = get_if<Word>(value))
        value = Word{stored(circuit_->normalised(known->signal), known->is_number), known->is_number};
    }
  }
  rules_->passes.push_back(std::move(pass));
  return result;
}

}  // namespace ruletick::reasoner
