#include "reasoner/interpreter/evaluator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include "gdl/diagnostic.hpp"

namespace ruletick::reasoner {
namespace {

using gdl::Level;
using gdl::RelationId;

// A constant relation is computed whole if that is cheap, for its exact fan-outs. The attempt is capped,
// because the estimate may be far off.
constexpr double cheap_estimate = 200'000;
constexpr std::uint64_t cheap_work = 1'000'000;

/// The variables that have a value, and that the head or one of the `rest` of the calls still needs.
std::vector<gdl::Pattern> live_variables(const gdl::Rule& rule, const gdl::VariableSet& bound,
                                         std::span<const Planner::Call> rest) {
  gdl::VariableSet live(bound.size());
  gdl::add_variables(rule.head.arguments, live);
  for (const Planner::Call& call : rest) gdl::add_variables(call.literal->atom.arguments, live);
  for (const gdl::VariableId variable : live.ids()) live[variable] = live[variable] && bound[variable];
  return gdl::atom_over({}, gdl::members(live)).arguments;
}

/// A helper's rule may have no body, and yet take its head from its inputs.
bool is_fact(const gdl::Rule& rule) {
  return rule.body.empty() && std::ranges::all_of(rule.head.arguments, [](const gdl::Pattern& argument) {
           return argument.kind == gdl::Pattern::Kind::ground;
         });
}

void fold(const gdl::Literal& literal, std::span<const Term> key, const Table& facts, Table& results) {
  if (literal.function == gdl::Function::minimum) {
    std::span<const Term> least;
    for (Row row = 0; row < facts.size(); ++row) {
      const std::span<const Term> candidate = facts.tuple(row).first(results.arity());
      if (row == 0 || std::ranges::lexicographical_compare(candidate, least)) least = candidate;
    }
    if (!least.empty()) results.append(least);
    return;
  }
  std::vector<Term> result(key.begin(), key.end());
  for (std::size_t column = key.size(); column < results.arity(); ++column) {
    double sum = 0;
    for (Row row = 0; row < facts.size(); ++row) sum += facts.row(row)[column].number();
    if (!std::isfinite(sum))
      throw gdl::InputError(gdl::error_at(literal.atom.span, gdl::explain_failure(literal.function)));
    result.emplace_back(sum);
  }
  results.append(result);
}

void run_routine(const gdl::Relation& relation, std::span<const Term> inputs, Table& facts) {
  std::vector<double> numbers(inputs.size());
  std::ranges::transform(inputs, numbers.begin(), &Term::number);
  const std::optional<double> result = relation.routine(numbers);
  if (result) facts.insert([&](std::size_t i) { return i < inputs.size() ? inputs[i] : Term(*result); });
}

}  // namespace

Evaluator::Evaluator(const gdl::Program& program, Demand demand, Providers providers)
    : program_(&program),
      demand_(demand),
      providers_(std::move(providers)),
      context_{.terms = gdl::TermCache(*program.terms)},
      stored_(program.relations.size()) {
  for (const RelationId id : program.relations.ids()) {
    const gdl::Relation& relation = program.relations[id];
    Table& table = *listed_.emplace_back(std::make_unique<Table>(relation.arity));
    if (relation.is_given || id == gdl::keyword::truth || id == gdl::keyword::does) given_.push_back(&table);
    bool only_facts = !providers_.contains(id) && !relation.routine;
    for (const gdl::RuleId rule_id : relation.rules) {
      const gdl::Rule& rule = program.rules[rule_id];
      if (is_fact(rule)) table.insert([&](std::size_t i) { return rule.head.arguments[i].term; });
      only_facts = only_facts && is_fact(rule);
    }
    if (only_facts) stored_[id] = &table;
  }
}

Table& Evaluator::change(RelationId given) {
  const Level level = program_->relations[given].level;
  std::erase_if(context_.used, [&](Component* component) {
    if (component->level() >= level) component->clear();
    return component->level() >= level;
  });
  return *listed_[given];
}

Planner& Evaluator::planner() {
  constexpr std::size_t slack = 8;
  std::size_t size = 0;
  for (const Table* table : given_) size += table->size();
  if (!planner_ || size > (2 * planned_size_) + slack) {
    context_.used.clear();
    changing_plans_ = {};
    planned_size_ = size;
    return planner_.emplace(
        *program_, [this](RelationId relation) { return stored(relation); }, providers_, demand_);
  }
  return *planner_;
}

const Table& Evaluator::facts(RelationId relation) {
  planner();
  if (const Table* table = stored(relation)) return *table;
  const Procedure& whole = procedure(relation, Adornment::whole);
  try {
    complete(whole, max_work_per_question);
  } catch (const Exhausted&) {
    if (context_.work > context_.work_limit) throw;
    const gdl::Relation& asked = program_->relations[relation];
    throw gdl::InputError(gdl::error_at(
        asked.rules.empty() ? gdl::Span{.source = &program_->source()}
                            : program_->rules[asked.rules.front()].head.span,
        fmt::format("deriving `{}` passes the limit of {} facts in one relation or {} join steps", asked.name,
                    max_facts, max_work_per_question),
        program_->declarations.is_simulation
            ? "the world is too large for the interpreter, or a rule joins literals with no variable in "
              "common"
            : "look for a rule that joins literals with no variable in common"));
  }
  return *whole.answers;
}

void Evaluator::complete(const Procedure& whole, std::uint64_t allowance) {
  if (whole.demand->size() != 0) return;
  const std::uint64_t outer_limit = context_.work_limit;
  const absl::Cleanup restore = [&] { context_.work_limit = outer_limit; };
  context_.work_limit = std::min(outer_limit, context_.work + allowance);
  whole.demand->append({});
  whole.component->run(context_);
}

Table* Evaluator::stored(RelationId relation) {
  if (const std::optional<Table*> known = stored_[relation]) return *known;
  return stored_[relation].emplace(try_to_store(relation));
}

Table* Evaluator::try_to_store(RelationId relation) {
  const gdl::Relation& declared = program_->relations[relation];
  if (declared.level != Level::constant || declared.inputs != 0 || providers_.contains(relation) ||
      demand_ == Demand::wherever_possible)
    return nullptr;
  if (planner().estimate(relation, Adornment::whole).cost > cheap_estimate) return nullptr;
  return store(relation, cheap_work);
}

void Evaluator::tabulate(RelationId relation, std::uint64_t allowance) {
  if (stored_[relation].value_or(nullptr) == nullptr) stored_[relation] = store(relation, allowance);
}

Table* Evaluator::store(RelationId relation, std::uint64_t allowance) {
  const Procedure& whole = procedure(relation, Adornment::whole);
  try {
    complete(whole, allowance);
  } catch (const Exhausted&) {
    planner().found_too_large(relation);
    return nullptr;
  }
  // The component is cleared if a later demand on it is cut short, so the facts move out.
  Table& table = *listed_[relation];
  for (Row row = 0; row < whole.answers->size(); ++row) {
    table.insert([&](std::size_t i) { return whole.answers->row(row)[i]; });
  }
  return &table;
}

Evaluator::Plans& Evaluator::plans_for(RelationId relation) {
  return program_->relations[relation].level == Level::constant ? constant_plans_ : changing_plans_;
}

const Procedure& Evaluator::procedure(RelationId relation, Adornment adornment) {
  const gdl::Relation& declared = program_->relations[relation];
  Plans& plans = plans_for(relation);
  const auto [entry, added] = plans.procedures.try_emplace({relation, adornment});
  Procedure& result = entry->second;
  if (!added) return result;

  const bool recursive = program_->strata[declared.stratum].recursive;
  Component* component = recursive ? plans.recursive[declared.stratum] : nullptr;
  // A simulation asks a helper about new numbers in every tick, and the answers must not pile up.
  const bool forgets = declared.inputs != 0 && program_->declarations.is_simulation;
  if (component == nullptr)
    component =
        &plans.add_component(std::max(declared.level, forgets ? Level::state : Level::constant), recursive);
  if (recursive) plans.recursive[declared.stratum] = component;
  result = component->add_procedure(declared.routine ? declared.inputs : std::popcount(index(adornment)),
                                    declared.arity);
  if (declared.routine) {
    component->set_oracle(*result.demand, [&declared, &facts = *result.answers](std::span<const Term> key) {
      run_routine(declared, key, facts);
    });
  } else if (const auto provider = providers_.find(relation); provider != providers_.end()) {
    component->set_oracle(*result.demand, [&find = provider->second.find, &facts = *result.answers](
                                              std::span<const Term> key) { find(key, facts); });
  } else {
    add_rules(relation, adornment, result);
  }
  return result;
}

/// The helper's facts for one key are derived, folded and forgotten. Only the results are kept.
const Procedure& Evaluator::folding(const gdl::Literal& literal, Adornment adornment) {
  const RelationId relation = literal.atom.relation;
  const gdl::Relation& helper = program_->relations[relation];
  Plans& plans = plans_for(relation);
  const auto [entry, added] = plans.procedures.try_emplace({relation, adornment});
  Procedure& result = entry->second;
  if (!added) return result;

  const Procedure facts =
      plans.add_component(Level::constant, false).add_procedure(helper.inputs, helper.arity);
  add_rules(relation, adornment, facts);
  result =
      plans.add_component(helper.level, false).add_procedure(helper.inputs, literal.atom.arguments.size());
  result.component->set_oracle(*result.demand,
                               [this, facts, literal, &results = *result.answers](std::span<const Term> key) {
                                 fold(literal, key, run(facts, key), results);
                               });
  return result;
}

void Evaluator::add_rules(RelationId relation, Adornment adornment, const Procedure& into) {
  const gdl::Relation& declared = program_->relations[relation];
  if (listed_[relation]->size() != 0) {
    const gdl::Atom any = gdl::atom_over(relation, gdl::members(gdl::VariableSet(declared.arity, true)));
    JoinBuilder copy(declared.arity, *into.demand, supplied(adornment, any.arguments));
    copy.for_each(*listed_[relation], any.arguments);
    into.component->add_join(std::move(copy).emit(*into.answers, any.arguments));
  }
  for (const gdl::RuleId rule : declared.rules) {
    if (!is_fact(program_->rules[rule])) compile(program_->rules[rule], adornment, into);
  }
}

/// A recursive literal cuts the body in two. The bindings that reach it wait in a table, and two joins go
/// on from there: one for new bindings against the answers so far, and one for new answers.
void Evaluator::compile(const gdl::Rule& rule, Adornment adornment, const Procedure& into) {
  const Planner::Plan plan = planner().plan(rule, adornment);
  const std::size_t variables = rule.variables.size();
  Component& component = *into.component;
  std::vector<JoinBuilder> builders{{variables, *into.demand, supplied(adornment, rule.head.arguments)}};
  const auto finish = [&](Table& sink, std::span<const gdl::Pattern> arguments) {
    for (JoinBuilder& builder : builders) component.add_join(std::move(builder).emit(sink, arguments));
    builders.clear();
  };

  for (std::size_t i = 0; i < plan.calls.size(); ++i) {
    const Planner::Call& call = plan.calls[i];
    if (!call.recursive) {
      for (JoinBuilder& builder : builders) add_call(call, builder);
      continue;
    }
    const gdl::Atom& atom = call.literal->atom;
    const std::vector<gdl::Pattern> live =
        live_variables(rule, builders.front().bound(), std::span(plan.calls).subspan(i));
    Table& waiting = component.add_table(live.size());
    finish(waiting, live);
    const Procedure& callee = procedure(atom.relation, call.adornment);
    builders.emplace_back(variables, waiting, live);
    finish(*callee.demand, supplied(call.adornment, atom.arguments));
    builders.emplace_back(variables, waiting, live).for_each(*callee.answers, atom.arguments);
    builders.emplace_back(variables, *callee.answers, atom.arguments).for_each(waiting, live);
  }
  finish(*into.answers, rule.head.arguments);
}

void Evaluator::add_call(const Planner::Call& call, JoinBuilder& builder) {
  const gdl::Literal& literal = *call.literal;
  if (!literal.has_relation()) {
    builder.compute(literal);
    return;
  }
  const bool folds = literal.kind == gdl::Literal::Kind::fold;
  Table* table = folds ? nullptr : stored(literal.atom.relation);
  if (table == nullptr) {
    const Procedure& callee =
        folds ? folding(literal, call.adornment) : procedure(literal.atom.relation, call.adornment);
    if (program_->relations[literal.atom.relation].routine) {
      builder.call(callee, literal.inputs());  // They may be more than an adornment has bits.
    } else {
      builder.call(callee, supplied(call.adornment, literal.atom.arguments));
    }
    table = callee.answers;
  }
  if (literal.supplies()) {
    builder.for_each(*table, literal.atom.arguments);
  } else {
    builder.require_none(*table, literal.atom.arguments);
  }
}

Procedure Evaluator::prepare(std::span<const gdl::Literal> body, std::size_t variables,
                             std::span<const gdl::VariableId> inputs,
                             std::span<const gdl::VariableId> outputs, bool is_ordered) {
  Planner& planning = planner();
  Component& component = changing_plans_.add_component(Level::constant, false);
  const Procedure result = component.add_procedure(inputs.size(), outputs.size());
  JoinBuilder builder(variables, *result.demand, gdl::atom_over({}, inputs).arguments);
  const Planner::Plan plan =
      is_ordered ? planning.follow(body, builder.bound()) : planning.plan(body, builder.bound());
  for (const Planner::Call& call : plan.calls) add_call(call, builder);
  component.add_join(std::move(builder).emit(*result.answers, gdl::atom_over({}, outputs).arguments));
  return result;
}

const Table& Evaluator::run(const Procedure& prepared, std::span<const Term> inputs) {
  prepared.component->clear();
  prepared.demand->append(inputs);
  prepared.component->run(context_);
  return *prepared.answers;
}

}  // namespace ruletick::reasoner
