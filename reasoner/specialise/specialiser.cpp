#include "reasoner/specialise/specialiser.hpp"

#include <algorithm>
#include <bit>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include "gdl/diagnostic.hpp"
#include "gdl/stratification.hpp"

namespace ruletick::reasoner {
namespace {

using gdl::Literal;

constexpr std::size_t max_steps = 2'000'000;
constexpr std::size_t max_depth = 500;  // Each level takes a few kilobytes of stack.
constexpr std::size_t max_cases = 4096;
constexpr std::size_t max_constant_rows = 1024;
constexpr std::size_t max_uniform_rows = 16;

bool varies(const std::optional<Symbolic>& value) { return value && get_if<Term>(value) == nullptr; }

}  // namespace

Specialiser::Specialiser(const gdl::Program& program, Evaluator& evaluator, Numerics& circuit,
                         std::vector<UniformTable>& uniforms, const std::vector<gdl::RelationId>& bulk)
    : Algebra(program, circuit),
      evaluator_(&evaluator),
      uniforms_(&uniforms),
      bulk_(bulk.begin(), bulk.end()),
      touches_bulk_(gdl::users_of(program, bulk)) {}

Expansion Specialiser::expand(gdl::RuleId id, const Symbolics& arguments, const Scope& scope) {
  const gdl::Rule& rule = program_->rules[id];
  at_ = rule.head.span;
  Case start{.scope = scope, .values = Symbolics(rule.variables.size())};
  Symbolics received = arguments;
  for (std::optional<Symbolic>& value : received) {
    const auto* coordinate = get_if<Coordinate>(value);
    if (coordinate != nullptr && coordinate->form == Coordinate::Form::unwrapped)
      value = Coordinate{coordinate->axis, coordinate->offset, Coordinate::Form::residue};
  }
  unify(rule.head.arguments, received, start);
  std::vector<const Literal*> body;
  body.reserve(rule.body.size());
  for (const Literal& literal : rule.body) body.push_back(&literal);
  Expansion result{.rules = {id}};
  solve(rule, std::move(body), std::move(start), result);
  at_ = rule.head.span;
  for (Case& each : result.cases) {
    each.values = values_of(rule.head.arguments, each);
    for (std::size_t i = 0; i < arguments.size(); ++i)
      each.values[i] = arguments[i] ? arguments[i] : each.values[i];
  }
  leave_rule(id, result, scope);
  return result;
}

/// Tests and arithmetic come first, then what is the same for all lanes, and last the bulk relations: those
/// with the most of their key first, and among agents the one that the head is about.
const Literal* Specialiser::choose(const gdl::Rule& rule, std::span<const Literal* const> remaining,
                                   const Case& state) {
  if (program_->relations[rule.head.relation].is_ordered) return remaining.front();
  const auto invertible =
      std::ranges::find_if(remaining, [&](const Literal* l) { return invert(*l, state).has_value(); });
  if (invertible != remaining.end()) return *invertible;
  gdl::VariableSet bound;
  for (const std::optional<Symbolic>& value : state.values) bound.push_back(value.has_value());
  return std::ranges::min(gdl::ready_literals(remaining, bound), {}, [&](const Literal* literal) {
    const std::vector<gdl::Pattern>& arguments = literal->atom.arguments;
    const auto known = std::ranges::find_if(
        arguments, [&](const gdl::Pattern& p) { return !gdl::all_bound({&p, 1}, bound); });
    const bool is_open = known != arguments.end();
    const bool is_bulk = literal->has_relation() && touches_bulk_[index(literal->atom.relation)];
    const bool is_about_head =
        is_open && !rule.head.arguments.empty() && arguments[0] == rule.head.arguments[0];
    return std::tuple(literal->has_relation() || literal->kind == Literal::Kind::range, is_open,
                      is_bulk && literal->kind != Literal::Kind::fold,
                      is_bulk ? arguments.begin() - known : 0, !is_about_head,
                      !bulk_.contains(literal->atom.relation));
  });
}

void Specialiser::solve(const gdl::Rule& rule, std::vector<const Literal*> remaining, Case state,
                        Expansion& out) {
  const absl::Cleanup leave = [&] { --depth_; };
  if (++depth_ > max_depth) unsupported(fmt::format("it rests on more than {} literals in a row", max_depth));
  while (!remaining.empty() && state.guard != never) {
    const Literal& literal = *choose(rule, remaining, state);
    std::erase(remaining, &literal);
    at_ = literal.atom.span;
    if (++steps_ > max_steps || out.cases.size() > max_cases) unsupported("it unrolls into too many cases");
    if (!literal.has_relation() && literal.kind != Literal::Kind::range) {
      compute(literal, state, out.faults);
      continue;
    }
    Expansion found = consult_from(rule, literal, state);
    out.rules.merge(found.rules);
    for (const Fault& fault : found.faults)
      out.faults.push_back(
          {circuit_->both(state.guard, fault.when), fault.span, fault.message, state.scope.other});
    for (const Case& each : found.cases) {
      at_ = literal.atom.span;
      Case branch{.scope = each.scope, .values = state.values};
      unify(literal.atom.arguments, each.values, branch);
      const Signal holds = circuit_->both(each.guard, branch.guard);
      if (literal.kind == Literal::Kind::negative) {
        state.guard = circuit_->both(state.guard, ~holds);
      } else {
        branch.guard = circuit_->both(state.guard, holds);
        solve(rule, remaining, std::move(branch), out);
      }
    }
    if (literal.kind != Literal::Kind::negative) return;
  }
  if (state.guard != never) out.cases.push_back(std::move(state));
}

/// The cases come back in the scope in which the rule goes on.
Expansion Specialiser::consult_from(const gdl::Rule& rule, const Literal& literal, const Case& state) {
  Expansion found;
  if (literal.kind == Literal::Kind::range) {
    found.cases = count_through(literal, state, found.faults);
    return found;
  }
  Call call{&rule, &literal, values_of(literal.atom.arguments, state), state.scope};
  const bool is_about_other = std::ranges::any_of(call.arguments, [&](const std::optional<Symbolic>& value) {
    return get_if<Word>(value) != nullptr &&
           (circuit_->variation(get_if<Word>(value)->signal) & with_other) != 0;
  });
  if (!is_about_other) call.scope.other.reset();
  call.scope.may_choose_self &= literal.is_positive();
  call.scope.may_repeat = false;
  found = consult(call);
  for (Case& each : found.cases) {
    if (each.scope.other && !call.scope.other && state.scope.other)
      throw Unsupported(literal.atom.span, "it joins three agents");
    each.scope = {.self = state.scope.self ? state.scope.self : each.scope.self,
                  .other = state.scope.other ? state.scope.other : each.scope.other,
                  .may_choose_self = state.scope.may_choose_self && !each.scope.self,
                  .may_repeat = state.scope.may_repeat || each.scope.may_repeat};
  }
  return found;
}

Expansion Specialiser::consult(const Call& call) {
  const gdl::RelationId relation = call.literal->atom.relation;
  const bool has_coordinates = std::ranges::any_of(
      call.arguments, [](const auto& value) { return get_if<Coordinate>(value) != nullptr; });
  const bool is_global = call.literal->kind == Literal::Kind::fold || !touches_bulk_[index(relation)];
  const auto is_fact = [&](gdl::RuleId rule) { return program_->rules[rule].body.empty(); };
  const bool asks_first =
      !bulk_.contains(relation) &&
      std::ranges::none_of(std::span(call.arguments).first(call.literal->input_count), varies) && is_global &&
      (!has_coordinates || std::ranges::all_of(program_->relations[relation].rules, is_fact));
  try {
    return asks_first ? ask(call) : inline_rules(call);
  } catch (const Unsupported& first_reason) {
    try {
      return asks_first ? inline_rules(call) : ask(call);
    } catch (const Unsupported&) {
      throw Unsupported(first_reason);
    }
  }
}

Expansion Specialiser::inline_rules(const Call& call) {
  const Literal& literal = *call.literal;
  const gdl::Relation& relation = program_->relations[literal.atom.relation];
  at_ = literal.atom.span;
  if (bulk_.contains(literal.atom.relation)) return {.cases = read(call)};
  if (relation.routine) return {.cases = call_routine(call)};
  if (relation.is_given || literal.atom.relation == program_->declarations.cell)
    unsupported(fmt::format("`{}` is not stored in lanes", relation.name));
  if (program_->strata[relation.stratum].recursive)
    unsupported(fmt::format("`{}` is recursive", relation.name));

  Symbolics arguments = call.arguments;
  if (literal.kind == Literal::Kind::fold) arguments.resize(literal.input_count);
  arguments.resize(relation.arity);
  const auto key = std::tuple(literal.atom.relation, arguments, call.scope);
  if (const auto known = inlined_.find(key); known != inlined_.end()) return known->second;
  Expansion all;
  for (const gdl::RuleId rule : relation.rules) {
    Expansion one = expand(rule, arguments, call.scope);
    all.rules.merge(one.rules);
    all.faults.insert(all.faults.end(), one.faults.begin(), one.faults.end());
    for (Case& each : one.cases) {
      const auto twin = std::ranges::find_if(all.cases, [&](const Case& other) {
        return other.values == each.values && other.scope == each.scope;
      });
      if (twin == all.cases.end()) {
        all.cases.push_back(std::move(each));
      } else {
        twin->guard = circuit_->either(twin->guard, each.guard);
      }
    }
  }
  at_ = literal.atom.span;
  if (literal.kind == Literal::Kind::fold) all.cases = fold(call, std::move(all.cases));
  merge(all.cases);
  return inlined_[key] = std::move(all);
}

Query Specialiser::query_for(const Call& call) {
  Query query{.literal = *call.literal};
  if (query.literal.kind == Literal::Kind::negative) query.literal.kind = Literal::Kind::positive;
  for (const gdl::VariableId variable : first_ids<gdl::VariableId>(call.arguments.size())) {
    const Term* constant = get_if<Term>(call.arguments[index(variable)]);
    query.literal.atom.arguments[index(variable)] =
        constant != nullptr ? gdl::Pattern{.term = *constant} : gdl::Pattern::of(variable);
    if (constant == nullptr) query.outputs.push_back(variable);
  }
  return query;
}

/// A case for each fact of a constant relation, or for each row of a new uniform table.
std::vector<Case> Specialiser::tabulate(const Call& call, const Symbolics& constants) {
  const gdl::Relation& relation = program_->relations[call.literal->atom.relation];
  UniformTable table{.query = query_for(call)};
  const Table* facts = nullptr;
  try {
    facts = &table.query.ask(*evaluator_);
  } catch (const Exhausted&) {
    unsupported(fmt::format("`{}` has too many facts", relation.name));
  } catch (const gdl::InputError& error) {
    unsupported(error.diagnostics().front().message);  // A guard may keep the interpreter from it.
  }
  const bool is_constant = relation.level == gdl::Level::constant;
  if (const std::size_t most = is_constant ? max_constant_rows : max_uniform_rows; facts->size() > most)
    unsupported(
        fmt::format("`{}` has more than {} facts here, and is not stored in lanes", relation.name, most));
  std::vector<Case> cases(is_constant ? facts->size() : std::bit_ceil(facts->size()), {.values = constants});
  for (Row row = 0; row < cases.size(); ++row) {
    if (!is_constant) cases[row].guard = as_guard(table.rows.emplace_back(1, circuit_->add_input(0)).front());
    for (std::size_t i = 0; i < table.query.outputs.size(); ++i) {
      const std::size_t column = index(table.query.outputs[i]);
      cases[row].values[column] = is_constant ? Symbolic(facts->row(row)[i])
                                              : Word{table.rows.back().emplace_back(circuit_->add_input(0)),
                                                     relation.numeric[column]};
    }
  }
  if (!is_constant) uniforms_->push_back(std::move(table));
  return cases;
}

Expansion Specialiser::ask(const Call& call) {
  at_ = call.literal->atom.span;
  if (std::ranges::any_of(std::span(call.arguments).first(call.literal->input_count), varies))
    unsupported("its inputs vary");
  Symbolics constants = call.arguments;
  std::ranges::replace_if(constants, varies, std::nullopt);
  const auto key = std::pair(call.literal->atom.relation, constants);
  if (!answers_.contains(key)) answers_[key] = tabulate(call, constants);
  Expansion result{.cases = answers_[key]};
  for (Case& each : result.cases) {
    each.scope = call.scope;
    for (std::size_t i = 0; i < constants.size(); ++i) {
      if (!varies(call.arguments[i])) continue;
      each.guard = circuit_->both(each.guard, equal(Symbolics{each.values[i]}, Symbolics{call.arguments[i]}));
      each.values[i] = call.arguments[i];
    }
  }
  merge(result.cases);
  return result;
}

std::vector<Case> Specialiser::call_routine(const Call& call) {
  unsupported(
      fmt::format("`{}` is not plain arithmetic", program_->relations[call.literal->atom.relation].name));
}

void Specialiser::merge_exclusive(std::vector<Case>& cases) {
  std::vector<Case> merged;
  Signals guards;
  for (const Case& each : cases) {
    const bool joins =
        !merged.empty() && merged.back().scope == each.scope &&
        std::ranges::all_of(guards, [&](Signal guard) { return circuit_->are_exclusive(guard, each.guard); });
    if (!joins) {
      merged.push_back(each);
      guards = {each.guard};
      continue;
    }
    guards.push_back(each.guard);
    merged.back() = select(each.guard, each, merged.back());
  }
  cases = std::move(merged);
}

Case Specialiser::select(Signal condition, const Case& then, const Case& otherwise) {
  Case result{.guard = circuit_->either(then.guard, otherwise.guard),
              .scope = otherwise.scope,
              .values = otherwise.values};
  for (std::size_t i = 0; i < result.values.size(); ++i) {
    if (then.values[i] == otherwise.values[i]) continue;
    const Word a = word(then.values[i]);
    const Word b = word(otherwise.values[i]);
    result.values[i] = Word{circuit_->choose(condition, a.signal, b.signal), a.is_number && b.is_number};
  }
  return result;
}

void Specialiser::make_distinct(std::vector<Case>& cases) {
  for (std::size_t later = 1; later < cases.size(); ++later) {
    for (const Case& earlier : std::span(cases).first(later)) {
      const Signal same = equal(earlier.values, cases[later].values);
      if (same == never) continue;
      if (earlier.scope != cases[later].scope)
        unsupported("two kinds of agent might give it the same binding");
      cases[later].guard = circuit_->both(cases[later].guard, ~circuit_->both(earlier.guard, same));
    }
  }
}

bool Specialiser::least_of_constants(std::vector<Case>& cases, std::size_t keys) {
  const auto is_constant = [&](const Case& each) {
    return std::ranges::none_of(std::span(each.values).subspan(keys), varies);
  };
  if (!std::ranges::all_of(cases, is_constant)) return false;
  std::ranges::stable_sort(cases, {}, &Case::values);
  Signal taken = never;
  for (Case& each : cases) {
    const Signal holds = std::exchange(each.guard, circuit_->both(each.guard, ~taken));
    taken = circuit_->either(taken, holds);
  }
  return true;
}

}  // namespace ruletick::reasoner
