#include "gdl/disjunctions.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

namespace ruletick::gdl {
namespace {

constexpr double max_multiplied = 32;
constexpr std::size_t max_rules_per_clause = 100'000;

double count_alternatives(const Formula& formula) {
  const bool any = formula.kind == Formula::Kind::any;
  double count = any ? 0 : 1;
  for (const Formula& part : formula.parts) {
    count = any ? count + count_alternatives(part) : count * count_alternatives(part);
  }
  return count;
}

/// A conjunction, sorted into what is finished and what is not.
struct Body {
  std::vector<Literal> literals;
  std::vector<const Formula*> choices;

  void add(const Formula& formula) {
    if (formula.kind == Formula::Kind::literal) {
      literals.push_back(formula.literal);
    } else if (formula.kind == Formula::Kind::any) {
      choices.push_back(&formula);
    } else {
      for (const Formula& part : formula.parts) add(part);
    }
  }

  [[nodiscard]] bool is_cheap_to_multiply() const {
    double product = 1;
    for (const Formula* choice : choices) product *= count_alternatives(*choice);
    return choices.size() <= 1 || product <= max_multiplied;
  }
};

class Lowering {
 public:
  Lowering(const Clause& clause, Program& program)
      : clause_(&clause), program_(&program), first_rule_(program.rules.size()) {}

  void lower(const Atom& head, Body body) {
    for (std::size_t i = 0; i < body.choices.size() && !body.is_cheap_to_multiply();) {
      if (!replace_by_helper(head, body, i)) ++i;
    }
    if (body.choices.empty()) {
      program_->rules.add({.head = head, .body = std::move(body.literals), .variables = clause_->variables});
      if (program_->rules.size() - first_rule_ > max_rules_per_clause) {
        throw InputError(
            error_at(clause_->head.span,
                     fmt::format("this rule's `or`s expand past the limit of {} rules", max_rules_per_clause),
                     "bind their shared variables with a positive literal outside them"));
      }
      return;
    }
    const Formula& choice = *body.choices.front();
    body.choices.erase(body.choices.begin());
    for (const Formula& part : choice.parts) {
      Body branch = body;
      branch.add(part);
      lower(head, std::move(branch));
    }
  }

 private:
  [[nodiscard]] VariableSet no_variables() const {
    VariableSet none(clause_->variables.size());
    return none;
  }

  /// The variables through which one choice meets the rest of its rule.
  [[nodiscard]] VariableSet shared_variables(const Atom& head, const Body& body,
                                             const Formula& choice) const {
    VariableSet inside = no_variables();
    VariableSet outside = no_variables();
    add_variables(head.arguments, outside);
    for (const Literal& literal : body.literals) add_variables(literal.atom.arguments, outside);
    for (const Formula* other : body.choices) add_mentioned(*other, other == &choice ? inside : outside);
    for (const VariableId variable : inside.ids()) inside[variable] = inside[variable] && outside[variable];
    return inside;
  }

  /// A branch, made safe by copies of the rule's positive literals for the variables that it leaves unbound.
  [[nodiscard]] std::optional<Body> standalone(const Formula& branch, const Body& body,
                                               const VariableSet& shared) const {
    Body result;
    result.add(branch);
    VariableSet bound = no_variables();
    add_certain_variables(branch, &Literal::supplies, bound);
    for (const VariableId variable : members(shared)) {
      if (bound[variable]) continue;
      const auto binder = std::ranges::find_if(body.literals, [&](const Literal& literal) {
        VariableSet supplied = no_variables();
        add_variables(literal.atom.arguments, supplied);
        return literal.is_positive() && literal.input_count == 0 && supplied[variable];
      });
      if (binder == body.literals.end()) return std::nullopt;
      result.literals.push_back(*binder);
      add_variables(binder->atom.arguments, bound);
    }
    return result;
  }

  bool replace_by_helper(const Atom& head, Body& body, std::size_t position) {
    const Formula& choice = *body.choices[position];
    bool computes = false;  // Then it has to stay with the literals that guard it.
    for_each_literal(choice, [&](const Literal& literal) { computes |= literal.input_count != 0; });
    if (computes) return false;
    const VariableSet shared = shared_variables(head, body, choice);
    std::vector<Body> branches;
    for (const Formula& part : choice.parts) {
      std::optional<Body> branch = standalone(part, body, shared);
      if (!branch) return false;
      branches.push_back(std::move(*branch));
    }
    const std::vector<VariableId> arguments = members(shared);
    auto& relations = program_->relations;
    Atom helper = atom_over(
        relations.add(
            {.name = fmt::format("or#{}", relations.size()), .arity = arguments.size(), .is_helper = true}),
        arguments);
    helper.span = head.span;
    for (Body& branch : branches) lower(helper, std::move(branch));
    body.literals.push_back({.atom = std::move(helper)});
    body.choices.erase(body.choices.begin() + static_cast<std::ptrdiff_t>(position));
    return true;
  }

  const Clause* clause_;
  Program* program_;
  std::size_t first_rule_;
};

}  // namespace

void remove_disjunctions(const Clause& clause, Program& program) {
  if (count_alternatives(clause.body) == 0) return;
  Body body;
  body.add(clause.body);
  Lowering(clause, program).lower(clause.head, std::move(body));
}

}  // namespace ruletick::gdl
