#include "reasoner/explain/oracle.hpp"

#include <algorithm>

#include <absl/cleanup/cleanup.h>

#include "gdl/diagnostic.hpp"

namespace ruletick::reasoner {
namespace {

// A literal out of its rule's order may lack the arguments that make it cheap.
constexpr std::uint64_t work_of_a_try = 2'000'000;
constexpr std::uint64_t work_of_a_test = 50'000'000;
constexpr std::size_t most_similar_facts = 3;

std::size_t free_variables(const gdl::Literal& literal, const Instance& instance) {
  std::size_t free = 0;
  gdl::for_each_variable(literal.atom.arguments,
                         [&](auto& use) { free += instance.bound[use.variable] ? 0 : 1; });
  return free;
}

/// The goal with a variable for its last leaf, if that leaves something of it.
std::optional<Goal> without_last_leaf(Goal goal) {
  std::size_t unused = 0;
  gdl::for_each_variable(goal.arguments,
                         [&](auto& use) { unused = std::max(unused, index(use.variable) + 1); });
  if (goal.arguments.empty()) return std::nullopt;
  gdl::Pattern* last = &goal.arguments.back();
  // A role has one move, so whatever that is, it is what the role does instead.
  while (goal.relation != gdl::keyword::does && !last->parts().empty()) {
    *last = {
        .kind = gdl::Pattern::Kind::compound, .term = Term(last->term.functor()), .arguments = last->parts()};
    last = &last->arguments.back();
  }
  if (last == &goal.arguments.front()) return std::nullopt;
  *last = gdl::Pattern::of(static_cast<gdl::VariableId>(unused));
  return goal;
}

}  // namespace

Oracle::Oracle(Game game, const Situation& situation) : game_(std::move(game)), evaluator_(*game_.program) {
  situation.load_into(evaluator_, game_);
}

std::vector<Instance> Oracle::solve(std::span<const gdl::Literal> literals, const Instance& instance,
                                    std::uint64_t allowance) {
  if (literals.empty()) return {instance};
  gdl::VariableSet used(instance.bound.size());
  for (const gdl::Literal& literal : literals) gdl::add_variables(literal.atom.arguments, used);
  std::vector<gdl::VariableId> inputs;
  std::vector<gdl::VariableId> outputs;
  std::vector<Term> given;
  for (const gdl::VariableId variable : gdl::members(used)) {
    (instance.bound[variable] ? inputs : outputs).push_back(variable);
    if (instance.bound[variable]) given.push_back(instance.values[variable]);
  }
  auto entry = prepared_.find({literals.data(), literals.size(), inputs});
  if (entry == prepared_.end()) {
    const Procedure procedure = evaluator_.prepare(literals, used.size(), inputs, outputs);
    entry = prepared_.try_emplace({literals.data(), literals.size(), inputs}, procedure).first;
  }

  JoinContext& context = evaluator_.context();
  const absl::Cleanup restore = [&, outer = std::exchange(context.work_limit, context.work + allowance)] {
    context.work_limit = outer;
  };
  const Table& answers = evaluator_.run(entry->second, given);
  context.spend(std::uint64_t{answers.size()} * (1 + used.size()));
  std::vector<Instance> result(answers.size(), instance);
  for (Row row = 0; row < answers.size(); ++row) {
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      result[row].values[outputs[i]] = answers.row(row)[i];
      result[row].bound[outputs[i]] = true;
    }
  }
  std::ranges::sort(result, {}, &Instance::values);
  return result;
}

std::vector<Instance> Oracle::solve(std::span<const gdl::Literal> literals, const Instance& instance) {
  try {
    return solve(literals, instance, max_work_per_question / 10);
  } catch (const Exhausted&) {
    throw gdl::InputError(gdl::error_at(literals.front().atom.span, "this has too many answers to explain",
                                        "ask about a fact with fewer variables"));
  }
}

std::optional<std::vector<Instance>> Oracle::try_to_solve(const gdl::Literal& literal,
                                                          const Instance& instance) {
  if (is_costly(literal, instance)) return std::nullopt;
  const std::size_t free = free_variables(literal, instance);
  try {
    return solve({&literal, 1}, instance, free == 0 ? work_of_a_test : work_of_a_try);
  } catch (const Exhausted&) {
    costly_.emplace(&literal, free);
    return std::nullopt;
  } catch (const gdl::InputError&) {
    return std::nullopt;
  }
}

bool Oracle::is_costly(const gdl::Literal& literal, const Instance& instance) const {
  return !costly_.empty() && costly_.contains({&literal, free_variables(literal, instance)});
}

const std::vector<const gdl::Rule*>& Oracle::rules_of(gdl::RelationId relation) {
  const auto [entry, added] = rules_.try_emplace(relation);
  std::vector<const gdl::Rule*>& rules = entry->second;
  if (!added) return rules;
  for (const gdl::RuleId id : program().relations[relation].rules) {
    const gdl::Rule& rule = program().rules[id];
    if (rule.body.size() == 1 && rule.body.front().is_positive() &&
        rule.body.front().atom.span.source == nullptr) {
      std::ranges::copy(rules_of(rule.body.front().atom.relation), std::back_inserter(rules));
    } else {
      rules.push_back(&rule);
    }
  }
  return rules;
}

std::vector<std::vector<Term>> Oracle::similar_facts(const Goal& goal) {
  const bool is_cheap =
      goal.relation == gdl::keyword::truth || goal.relation == gdl::keyword::does ||
      goal.relation == gdl::keyword::next || goal.relation == gdl::keyword::goal ||
      std::ranges::all_of(rules_of(goal.relation), [](auto* rule) { return rule->body.empty(); });
  const std::optional<Goal> wider = without_last_leaf(goal);
  if (!is_cheap || !wider || program().relations[goal.relation].is_helper) return {};
  const Table& facts = evaluator_.facts(goal.relation);
  std::vector<std::vector<Term>> nearest;
  for (Row row = 0; row < facts.size(); ++row) {
    if (wider->fits(facts.tuple(row))) nearest.emplace_back(facts.tuple(row).begin(), facts.tuple(row).end());
  }
  std::ranges::sort(nearest);
  nearest.resize(std::min(nearest.size(), most_similar_facts));
  return nearest;
}

}  // namespace ruletick::reasoner
