#include "reasoner/ground/instances.hpp"

namespace ruletick::reasoner {
namespace {

using gdl::Literal;
using gdl::VariableId;
using EntryKind = InstanceBodies::Entry::Kind;

// In join steps.
constexpr std::uint64_t cost_of_a_mention = 2;
constexpr std::uint64_t cost_of_an_instance = 16;

}  // namespace

Instances::Instances(const gdl::Program& program, Evaluator& evaluator)
    : program_(&program), evaluator_(&evaluator), roots_(program.rules.size(), nullptr) {
  for (const gdl::Relation& relation : program.relations) families_.emplace_back(relation.arity);
  for (const gdl::RuleId id : program.rules.ids()) {
    const gdl::Rule& rule = program.rules[id];
    Family& family = families_[index(rule.head.relation)];
    if (gdl::all_bound(rule.head.arguments, gdl::VariableSet(rule.variables.size()))) {
      push_terms(rule.head.arguments);
      family.ground_rules[std::exchange(tuple_, {})].push_back(id);
    } else {
      family.general_rules.push_back(id);
    }
  }
}

InstanceId Instances::find(gdl::RelationId relation, std::span<const Term> arguments) {
  tuple_.assign(arguments.begin(), arguments.end());
  return intern(families_[index(relation)]);
}

InstanceId Instances::intern(Family& family) {
  const Row row = family.arguments.locate([&](std::size_t i) { return tuple_[i]; });
  tuple_.clear();
  const bool added = row == family.ids.size();
  if (added) family.ids.push_back(origins_.add({&family, row}));
  evaluator_->context().spend(added ? cost_of_an_instance : cost_of_a_mention);
  return family.ids[row];
}

void Instances::expand(InstanceId id, InstanceBodies& bodies) {
  const Family& family = *origins_[id].family;
  const std::span<const Term> arguments = family.arguments.tuple(origins_[id].row);
  if (const Part* part = family.subgoal) {
    values_.resize(part->variables);
    for (std::size_t i = 0; i < arguments.size(); ++i) values_[part->context[i]] = arguments[i];
    add_bodies(*part, bodies);
    return;
  }
  head_.assign(arguments.begin(), arguments.end());
  for (const gdl::RuleId rule : family.general_rules) try_rule(rule, bodies);
  if (const auto exact = family.ground_rules.find(head_); exact != family.ground_rules.end()) {
    for (const gdl::RuleId rule : exact->second) try_rule(rule, bodies);
  }
}

void Instances::try_rule(gdl::RuleId id, InstanceBodies& bodies) {
  const gdl::Rule& rule = program_->rules[id];
  evaluator_->context().spend(1);
  values_.resize(rule.variables.size());
  bound_.assign(rule.variables.size(), false);
  if (!gdl::match(rule.head.arguments, head_, values_, bound_)) return;
  if (roots_[id] == nullptr)
    roots_[id] = prepare(decompose(rule, evaluator_->planner()), rule.variables.size());
  add_bodies(*roots_[id], bodies);
  bodies.entries.push_back({EntryKind::end_of_rule});
}

bool Instances::changes(const Literal& literal) const {
  return literal.has_relation() && program_->relations[literal.atom.relation].level != gdl::Level::constant;
}

const Instances::Part* Instances::prepare(const Subgoal& subgoal, std::size_t variables) {
  Part& result = parts_.emplace_back(Part{.variables = variables, .context = subgoal.context});
  std::vector<Literal> query;
  const auto add = [&](const Literal& literal, bool is_asked) {
    if (changes(literal)) result.emitted.push_back(literal);
    if (!changes(literal) || (is_asked && literal.is_positive())) query.push_back(literal);
  };
  const Subgoal* inner = &subgoal;
  for (;; inner = &inner->parts.front()) {
    for (const Literal& literal : inner->generators) add(literal, true);
    // Whether a derived instance can hold shows when it is expanded, which is no dearer than asking.
    for (const Literal& literal : inner->tests)
      add(literal, (literal.has_relation() && program_->relations[literal.atom.relation].rules.empty()));
    // A lone part that depends on all that its user does would share nothing.
    if (!result.emitted.empty() || inner->branches || inner->parts.size() != 1 ||
        inner->parts.front().context.size() < inner->context.size())
      break;
  }
  gdl::VariableSet needed(variables);
  for (const Literal& literal : result.emitted) gdl::add_variables(literal.atom.arguments, needed);
  for (const Subgoal& part : inner->parts) {
    Family& family = families_.emplace_back(part.context.size());
    family.subgoal = prepare(part, variables);
    result.parts.push_back(&family);
    for (const VariableId variable : part.context) needed[variable] = true;
  }
  for (const VariableId variable : subgoal.context) needed[variable] = false;
  result.outputs = gdl::members(needed);
  if (!query.empty())
    result.query =
        evaluator_->prepare(query, variables, result.context, result.outputs, inner->generators.size() <= 1);
  return &result;
}

void Instances::add_bodies(const Part& part, InstanceBodies& bodies) {
  if (!part.query) {
    add_body(part, bodies);
    return;
  }
  push_values(part.context);
  const Table& answers = evaluator_->run(*part.query, tuple_);
  tuple_.clear();
  for (Row row = 0; row < answers.size(); ++row) {
    for (std::size_t i = 0; i < part.outputs.size(); ++i) values_[part.outputs[i]] = answers.row(row)[i];
    add_body(part, bodies);
  }
}

void Instances::add_body(const Part& part, InstanceBodies& bodies) {
  for (const Literal& literal : part.emitted) {
    push_terms(literal.atom.arguments);
    bodies.entries.push_back({literal.is_positive() ? EntryKind::positive : EntryKind::negative,
                              intern(families_[index(literal.atom.relation)])});
  }
  for (Family* family : part.parts) {
    push_values(family->subgoal->context);
    bodies.entries.push_back({EntryKind::positive, intern(*family)});
  }
  bodies.entries.push_back({EntryKind::end_of_body});
}

void Instances::push_values(std::span<const VariableId> variables) {
  for (const VariableId variable : variables) tuple_.push_back(values_[variable]);
}

void Instances::push_terms(std::span<const gdl::Pattern> patterns) {
  for (const gdl::Pattern& pattern : patterns) {
    if (pattern.kind != gdl::Pattern::Kind::compound) {
      tuple_.push_back(pattern.kind == gdl::Pattern::Kind::ground ? pattern.term : values_[pattern.variable]);
      continue;
    }
    const std::size_t first = tuple_.size();
    push_terms(pattern.arguments);
    const Term term =
        evaluator_->context().terms.compound(pattern.term.functor(), std::span(tuple_).subspan(first));
    tuple_.resize(first);
    tuple_.push_back(term);
  }
}

}  // namespace ruletick::reasoner
