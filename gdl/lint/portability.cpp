#include <algorithm>

#include <fmt/format.h>

#include "gdl/lint/passes.hpp"

namespace ruletick::gdl::lint {
namespace {

/// GameController proves from the top down, and reads a body from left to right. This follows each way in
/// which it can call a relation, to find the tests that it reaches before their variables have values. A test
/// that stands first is fine if every caller supplies them.
class LeftToRight {
 public:
  explicit LeftToRight(const Draft& draft) : draft_(&draft) {
    constexpr std::size_t most_calls = 20'000;
    call(keyword::init, {false});
    call(keyword::next, {false});
    call(keyword::legal, {true, false});
    call(keyword::goal, {true, false});
    call(keyword::terminal, {});
    while (!pending_.empty() && calls_.size() < most_calls) {
      const Call& next = *pending_.back();
      pending_.pop_back();
      for (const Clause* clause : draft_->definitions[next.first]) follow(*clause, next.second);
    }
  }

  void report(Warnings& warnings) const {
    for (const auto& [position, test] : early_) {
      const auto& [literal, variable] = test;
      const char* name = literal->has_relation() ? "not" : "distinct";
      warnings
          .add(
              Warnings::Kind::order, literal->atom.span,
              fmt::format("GameController gets this rule wrong: it reaches this `{}` before `{}` has a value",
                          name, variable->span.text()),
              fmt::format("move the `{}` after the literal that binds `{}`", name, variable->span.text()))
          .notes.push_back(
              {"the rule is valid, but GameController reads a body from left to right, and loses answers"});
    }
  }

 private:
  /// With whether each argument is supplied.
  using Call = std::pair<RelationId, std::vector<bool>>;

  void call(RelationId relation, std::vector<bool> supplied) {
    const auto [entry, is_new] = calls_.emplace(relation, std::move(supplied));
    if (is_new) pending_.push_back(&*entry);
  }

  void follow(const Clause& clause, const std::vector<bool>& supplied) {
    VariableSet bound(clause.variables.size());
    for (std::size_t i = 0; i < supplied.size(); ++i) {
      if (supplied[i]) add_variables({&clause.head.arguments[i], 1}, bound);
    }
    follow(clause.body, bound);
  }

  void follow(const Formula& formula, VariableSet& bound) {
    if (formula.kind == Formula::Kind::literal) follow(formula.literal, bound);
    for (const Formula& part : formula.parts) {
      VariableSet branch = bound;
      follow(part, formula.kind == Formula::Kind::all ? bound : branch);
    }
    if (formula.kind != Formula::Kind::all) add_certain_variables(formula, &Literal::supplies, bound);
  }

  void follow(const Literal& literal, const VariableSet& bound) {
    std::vector<bool> supplied;
    supplied.reserve(literal.atom.arguments.size());
    for (const Pattern& argument : literal.atom.arguments) {
      // A compound may be supplied in part, and gets the benefit of the doubt.
      supplied.push_back(!literal.is_positive() || argument.kind != Pattern::Kind::variable ||
                         bound[argument.variable]);
    }
    if (literal.has_relation()) call(literal.atom.relation, std::move(supplied));
    for_each_variable(literal.inputs(), [&](const Pattern& use) {
      if (!bound[use.variable]) early_.try_emplace(literal.atom.span.begin, &literal, &use);
    });
  }

  const Draft* draft_;
  std::set<Call> calls_;
  std::vector<const Call*> pending_;
  std::map<std::uint32_t, std::pair<const Literal*, const Pattern*>> early_;
};

void find_compared_compounds(const Clause& clause, const Domains& domains, Warnings& warnings) {
  for_each_literal(clause.body, [&](const Literal& literal) {
    if (literal.has_relation()) return;
    const Domains::Variables variables = domains.of(clause);
    const auto operand = std::ranges::find_if(literal.atom.arguments, [&](const Pattern& pattern) {
      if (pattern.kind != Pattern::Kind::variable) return pattern.kind == Pattern::Kind::compound;
      return std::ranges::any_of(variables[pattern.variable].value_or(Values()), &Functor::arity);
    });
    if (operand == literal.atom.arguments.end()) return;
    warnings.add(
        Warnings::Kind::compound, operand->span,
        fmt::format(
            "GameController gets this rule wrong: `{}` {} a compound, for which its `distinct` never holds",
            one_line(operand->span), operand->arguments.empty() ? "can be" : "is"),
        "compare the compound's arguments, or negate a helper relation that says when the two are the same");
  });
}

void find_needless_parentheses(const Expression& expression, Warnings& warnings) {
  if (expression.items.size() == 1) {
    const std::string_view name = expression.items.front().span.text();
    warnings
        .add(Warnings::Kind::parentheses, expression.span,
             fmt::format("`({})` is not standard syntax: a name without arguments has no parentheses", name),
             fmt::format("write `{}`", name))
        .notes.push_back(
            {fmt::format("here it is the same as `{}`, but other programs may tell them apart", name)});
  }
  for (const Expression& item : expression.items) find_needless_parentheses(item, warnings);
}

}  // namespace

void find_unportable_rules(const Draft& draft, const Domains& domains, Warnings& warnings) {
  LeftToRight(draft).report(warnings);
  for (const Clause* clause : draft.used) {
    if (draft.in_play[clause->head.relation]) find_compared_compounds(*clause, domains, warnings);
  }
  for (const Expression& sentence : draft.sentences) find_needless_parentheses(sentence, warnings);
}

}  // namespace ruletick::gdl::lint
