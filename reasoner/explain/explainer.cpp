#include "reasoner/explain/explainer.hpp"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "gdl/extensions/emitter.hpp"

namespace ruletick::reasoner {
namespace {

constexpr std::size_t most_instances = 20;    // Of a pattern that is asked about.
constexpr std::size_t most_alternatives = 6;  // Of one rule's `or`s.
constexpr std::size_t vital_misses_of_a_question = 3;

Truth truth_of(bool holds) { return holds ? Truth::holds : Truth::fails; }

std::vector<std::pair<std::string, std::string>> bindings_of(const Instance& instance,
                                                             const gdl::TermPool& terms) {
  std::vector<std::pair<std::string, std::string>> bindings;
  for (const gdl::VariableId variable : gdl::members(instance.bound)) {
    const std::string& name = instance.rule->variables[variable];
    if (!gdl::is_temporary(name)) bindings.emplace_back(name, terms.text(instance.values[variable]));
  }
  return bindings;
}

/// What a computation that failed has come to.
std::string outcome_of(const gdl::Literal& literal, const Instance& instance, const gdl::TermPool& terms) {
  if (literal.kind != gdl::Literal::Kind::evaluate) return {};
  const std::vector<gdl::Pattern> values = instance.apply(literal.atom.arguments, terms);
  const gdl::Pattern& first = values.front();
  const gdl::Pattern& last = values[literal.input_count - 1];
  const bool is_test = literal.input_count == values.size();
  if (is_test)
    return fmt::format("it needs {} {} {}", terms.text(first.term),
                       literal.function == gdl::Function::less ? "<" : "=<", terms.text(last.term));
  const Term result = literal.function == gdl::Function::copy
                          ? first.term
                          : Term(gdl::apply(literal.function, first.term.number(), last.term.number()));
  return fmt::format("the value is {}", terms.text(result));
}

using FailurePlaces = std::set<std::pair<std::size_t, std::size_t>>;

FailurePlaces failure_places(const Reason& rule) {
  FailurePlaces places;
  for (const Reason& literal : rule.reasons) {
    if (literal.truth == Truth::fails) places.emplace(literal.place.line, literal.place.column);
  }
  return places;
}

/// `cell 1 1 x` stands for `(cell 1 1 x)`.
std::string in_parentheses(const std::string& question) {
  const std::size_t first = question.find_first_not_of(" \t");
  const bool is_bare = first != std::string::npos && question[first] != '(' &&
                       question.find(' ', first) < question.find_last_not_of(' ');
  return is_bare ? fmt::format("({})", question) : question;
}

bool has_same_fluents(State a, State b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  return a == b;
}

}  // namespace

Explainer::Explainer(const Game& game, const Situation& now, const std::optional<Situation>& before)
    : oracle_(game, now),
      has_moves_(!now.moves.empty()),
      is_initial_(!before && has_same_fluents(now.state, Game(game.program).start)),
      before_(before ? std::make_unique<Explainer>(game, *before) : nullptr) {}

Reason Explainer::explain(const std::string& name, const std::string& question) {
  const gdl::Source& source = sources_.emplace_back(name, in_parentheses(question));
  const gdl::Rule& rule = questions_.emplace_back(read_question(source, oracle_.program()));
  const gdl::Literal& literal = rule.body.front();
  const gdl::Relation& relation = oracle_.program().relations[literal.atom.relation];
  if (relation.level == gdl::Level::move && !has_moves_) {
    throw NeedsMoves(gdl::error_at(
        literal.atom.span, fmt::format("`{}` depends on the moves, and none are made here", relation.name)));
  }
  if (!literal.is_positive() && !rule.variables.empty())
    throw gdl::InputError(gdl::error_at(literal.atom.span, "a negated fact cannot have variables"));

  gdl::Diagnostics none;
  const std::vector<gdl::Expression> typed = gdl::parse(source, none);
  const Instance blank(rule);
  const std::vector<Instance> answers = oracle_.solve(rule.body, blank);
  const std::string text = Phrase{&typed.front()}.text(oracle_.terms());
  if (answers.empty() || rule.variables.empty()) return answer(blank, truth_of(!answers.empty()), text);
  if (answers.size() == 1) return answer(answers.front(), Truth::holds, text);
  Reason all{.truth = Truth::holds, .text = text, .remark = fmt::format("{} facts fit", answers.size())};
  if (answers.size() > most_instances)
    all.remark += fmt::format(", and these are the first {}", most_instances);
  for (const Instance& instance : std::span(answers).first(std::min(answers.size(), most_instances))) {
    all.reasons.push_back(answer(instance, Truth::holds, text));
    all.reasons.back().is_vital = all.reasons.size() == 1;
  }
  return all;
}

Reason Explainer::answer(const Instance& instance, Truth truth, std::string text) {
  const gdl::Literal& literal = instance.rule->body.front();
  Reason reason = about(literal, instance, truth, std::move(text), {.misses = vital_misses_of_a_question});
  reason.is_vital = true;
  if (literal.atom.relation != gdl::keyword::truth || !(before_ || is_initial_)) return reason;

  // A fluent is there because the step before put it there, or `init` did.
  Explainer& origin = before_ ? *before_ : *this;
  gdl::Rule& question = questions_.emplace_back(*instance.rule);
  gdl::Literal& source = question.body.front();
  source = {
      .atom = {before_ ? gdl::keyword::next : gdl::keyword::init, literal.atom.arguments, literal.atom.span}};
  Instance same = instance;
  same.rule = &question;
  const bool is_there = (truth == Truth::holds) == literal.is_positive();
  reason.reasons.push_back(origin.answer(same, truth_of(is_there), before_ ? "(next ...)" : "(init ...)"));
  if (before_) reason.reasons.back().remark = "in the step before";
  return reason;
}

Reason Explainer::about(const gdl::Literal& literal, const Instance& instance, Truth truth, std::string text,
                        Focus focus) {
  const gdl::Program& program = oracle_.program();
  const gdl::Relation& relation = program.relations[literal.atom.relation];
  Goal goal = Goal::of(literal.atom, instance, oracle_.terms());
  const std::optional<std::vector<Term>> fact = goal.fact();
  Reason reason{.truth = truth, .text = std::move(text)};
  if (fact && !relation.is_helper) {
    const std::string words = fact_words(program, goal.relation, *fact);
    reason.text = literal.is_positive() ? words : fmt::format("(not {})", words);
  }
  if (truth == Truth::unknown || (relation.is_helper && !is_choice(relation))) return reason;

  const bool is_derived = (truth == Truth::holds) == literal.is_positive();
  const bool is_given = goal.relation == gdl::keyword::truth || goal.relation == gdl::keyword::does;
  if (!is_derived && literal.is_positive()) reason.remark = instead_of(goal);
  if (is_given) return reason;
  const std::vector<const gdl::Rule*>& rules = oracle_.rules_of(goal.relation);
  if (std::ranges::none_of(rules, [&](const gdl::Rule* rule) { return goal.enter(*rule).has_value(); })) {
    if (reason.remark.empty())
      reason.remark = rules.empty() ? "nothing defines this relation" : "no fact or rule's head fits it";
    return reason;
  }
  reason.is_vital = relation.level != gdl::Level::constant || (truth == Truth::fails && focus.constants);
  focus.constants &= literal.is_positive();
  reason.find_reasons = [this, goal = std::move(goal), is_derived, focus](Reason& node) {
    if (is_derived) add_proof(node, goal, focus);
    if (!is_derived) add_misses(node, goal, focus);
  };
  return reason;
}

std::string Explainer::instead_of(const Goal& goal) {
  std::string text;
  for (const std::vector<Term>& fact : oracle_.similar_facts(goal))
    text.append(text.empty() ? "there is " : ", ").append(fact_words(oracle_.program(), goal.relation, fact));
  return text;
}

void Explainer::add_proof(Reason& reason, const Goal& fact, Focus focus) {
  if (const std::optional<Instance> support = proofs_.support(fact))
    reason.reasons.push_back(
        about_rule(*support, std::vector(support->rule->body.size(), Truth::holds), focus));
}

void Explainer::add_misses(Reason& reason, const Goal& goal, Focus focus) {
  // For each rule as written, where the alternatives of its `or`s fail. One that fails in all the places of a
  // nearer one adds nothing.
  std::map<std::pair<const gdl::Source*, std::uint32_t>, std::vector<FailurePlaces>> shown;
  std::size_t left_out = 0;
  for (const Miss& miss : misses_.misses(goal)) {
    Reason rule = about_rule(miss.instance, miss.literals, focus);
    for (Reason& literal : rule.reasons)
      literal.is_vital &= literal.truth == Truth::fails && reason.reasons.size() < focus.misses;
    const gdl::Span head = miss.instance.rule->head.span;
    std::vector<FailurePlaces>& nearer = shown[{head.source, head.begin}];
    FailurePlaces places = failure_places(rule);
    if (std::ranges::any_of(nearer, [&](auto& other) { return std::ranges::includes(places, other); }))
      continue;
    nearer.push_back(std::move(places));
    if (nearer.size() > most_alternatives) {
      ++left_out;
      continue;
    }
    rule.truth = Truth::fails;
    if (std::ranges::count(miss.literals, Truth::fails) == 0)
      rule.remark = "it gives " + wording_.head_of(*miss.instance.rule).text(oracle_.terms(), &miss.instance);
    reason.reasons.push_back(std::move(rule));
  }
  std::string remark = left_out == 0 ? "" : fmt::format("{} more ways through an `or` fail too", left_out);
  if (reason.reasons.empty()) remark = "its rules are too costly to search for a near miss";
  if (!remark.empty())
    reason.remark = reason.remark.empty() ? remark : fmt::format("{}; {}", reason.remark, remark);
}

Reason Explainer::about_rule(const Instance& instance, std::span<const Truth> truths, Focus focus) {
  const gdl::Rule& rule = *instance.rule;
  const gdl::TermPool& terms = oracle_.terms();
  Reason reason{.is_rule = true,
                .truth = Truth::holds,
                .text = wording_.head_of(rule).text(terms),
                .place = gdl::place_of(rule.head.span),
                .bindings = bindings_of(instance, terms)};
  const std::vector<Phrase> phrases = wording_.body_of(rule);
  std::map<std::uint32_t, std::vector<std::size_t>> by_place;
  for (std::size_t i = 0; i < phrases.size(); ++i) {
    if (phrases[i].expression != nullptr && (!phrases[i].is_head || truths[i] == Truth::fails))
      by_place[phrases[i].expression->span.begin].push_back(i);
  }
  reason.reasons.reserve(by_place.size());
  for (const auto& [place, literals] : by_place)
    reason.reasons.push_back(
        about_phrase(phrases[literals.front()], instance, literals, truths, {.constants = focus.constants}));
  return reason;
}

Reason Explainer::about_phrase(const Phrase& phrase, const Instance& instance,
                               std::span<const std::size_t> literals, std::span<const Truth> truths,
                               Focus focus) {
  const gdl::TermPool& terms = oracle_.terms();
  const std::vector<gdl::Literal>& body = instance.rule->body;
  // What speaks for the phrase is its failure, or else the literal that its computations serve.
  const std::size_t main = std::ranges::max(literals, {}, [&](std::size_t i) {
    const bool is_atom = body[i].kind <= gdl::Literal::Kind::negative;
    return std::tuple(truths[i] == Truth::fails, truths[i] == Truth::unknown,
                      is_atom && !oracle_.program().relations[body[i].atom.relation].is_helper, is_atom);
  });
  Reason reason{.truth = truths[main], .text = phrase.text(terms, &instance)};
  if (body[main].kind <= gdl::Literal::Kind::negative) {
    reason = about(body[main], instance, truths[main], std::move(reason.text), focus);
  } else if (truths[main] == Truth::fails) {
    reason.remark = outcome_of(body[main], instance, terms);
  }
  reason.written = phrase.text(terms);
  reason.place = gdl::place_of(phrase.expression->span);
  return reason;
}

}  // namespace ruletick::reasoner
