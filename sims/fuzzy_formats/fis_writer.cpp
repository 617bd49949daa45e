#include "sims/fuzzy_formats/fis_writer.hpp"

#include <algorithm>

#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include "sims/fuzzy_formats/tokens.hpp"
#include "sims/fuzzy_formats/vocabulary.hpp"

namespace ruletick::sims {
namespace {

using fuzzy::Condition;
using fuzzy::Shape;

[[noreturn]] void cannot_say(gdl::Span span, std::string_view what) {
  reject_at(span, fmt::format("a .fis file cannot hold {}", what));
}

std::string in_quotes(const std::string& name) {
  return fmt::format("'{}'", absl::StrReplaceAll(name, {{"'", "''"}}));
}

/// The trapezoid that is the same over the range, or else the shape as it is.
Shape as_trapezoid(const Shape& shape, const fuzzy::Variable& variable) {
  if (!shape.is_piecewise_linear() || shape.kind <= Shape::Kind::trapezoid) return shape;
  std::vector<fuzzy::Point> corners = shape.corners();
  const double left = std::min(variable.low, corners.front().x);
  const double right = std::max(variable.high, corners.back().x);
  if (corners.front().y == 1) corners.insert(corners.begin(), {{left, 0}, {left, 1}});
  if (corners.back().y == 1) corners.insert(corners.end(), {{right, 1}, {right, 0}});
  std::vector<double> edges;
  for (std::size_t i = 1; i < corners.size(); ++i) {
    if (corners[i - 1].y != corners[i].y) edges.insert(edges.end(), {corners[i - 1].x, corners[i].x});
  }
  const bool is_crisp_at_corners =
      std::ranges::all_of(corners, [](fuzzy::Point p) { return p.y == 0 || p.y == 1; });
  return is_crisp_at_corners && edges.size() == 4 ? Shape{Shape::Kind::trapezoid, edges} : shape;
}

std::pair<std::string_view, std::vector<double>> fis_term(const fuzzy::RuleBase& base,
                                                          const fuzzy::Variable& variable,
                                                          const fuzzy::Term& term) {
  if (term.shape) {
    if (variable.kind == fuzzy::Variable::Kind::output && is_weighted(variable.defuzzifier))
      cannot_say(term.span, "a Tsukamoto output");
    if (const auto shape = fis_shape(as_trapezoid(*term.shape, variable))) return *shape;
    cannot_say(term.span, "this shape: MATLAB has none like it");
  }
  if (!term.linear) cannot_say(term.span, "a value that is neither constant nor linear");
  fuzzy::LinearForm form = *term.linear;
  if (form.coefficients.empty()) return {"constant", {form.constant}};
  std::vector<double> numbers;
  numbers.reserve(base.inputs.size() + 1);
  for (const fuzzy::VariableId input : base.inputs) numbers.push_back(form.coefficients[input]);
  if (form.coefficients.size() != numbers.size()) cannot_say(term.span, "a value that uses an output");
  numbers.push_back(form.constant);
  return {"linear", numbers};
}

std::string fis_variable(const fuzzy::RuleBase& base, const fuzzy::Variable& variable,
                         gdl::Diagnostics& warnings) {
  if (variable.fallback || variable.beyond == fuzzy::Variable::Beyond::clamped) {
    warnings.push_back(
        gdl::error_at(variable.span, fmt::format("a .fis file cannot say that `{}` {}", variable.name,
                                                 variable.fallback ? "has a default" : "is clamped")));
    warnings.back().severity = gdl::Severity::warning;
  }
  std::string text = fmt::format("Name={}\nRange=[{} {}]\nNumMFs={}\n", in_quotes(variable.name),
                                 variable.low, variable.high, variable.terms.size());
  for (std::size_t number = 0; const fuzzy::Term& term : variable.terms) {
    const auto [kind, parameters] = fis_term(base, variable, term);
    text +=
        fmt::format("MF{}={}:'{}',[{}]\n", ++number, in_quotes(term.name), kind, fmt::join(parameters, " "));
  }
  return text;
}

/// A code for each of the variables.
std::vector<int> codes_of(const std::vector<fuzzy::Proposition>& propositions,
                          const std::vector<fuzzy::VariableId>& variables, gdl::Span rule) {
  std::vector<int> codes(variables.size());
  for (const fuzzy::Proposition& said : propositions) {
    const auto place = std::ranges::find(variables, said.variable);
    if (place == variables.end()) cannot_say(rule, "a rule that rests on an output");
    if (std::ranges::count(said.hedges, fuzzy::Hedge{}) != std::ssize(said.hedges))
      cannot_say(rule, "a hedge");
    const int code = static_cast<int>(index(said.term) + 1) * (said.hedges.size() % 2 == 0 ? 1 : -1);
    if (std::exchange(codes[place - variables.begin()], code) != 0)
      cannot_say(rule, "a rule that names a variable twice");
  }
  return codes;
}

void add_operands(const Condition& condition, Condition::Kind connective, gdl::Span rule,
                  std::vector<fuzzy::Proposition>& found) {
  if (condition.kind == Condition::Kind::is) {
    found.push_back(condition.proposition);
  } else if (condition.kind == Condition::Kind::hedged) {
    if (condition.parts.front().kind != Condition::Kind::is)
      cannot_say(rule, "`not` or a hedge around a compound condition");
    found.push_back(condition.parts.front().proposition);
    found.back().hedges.push_back(condition.hedge);
  } else {
    if (condition.kind != connective && condition.parts.size() != 1)
      cannot_say(rule, "a rule with both `and` and `or`");
    for (const Condition& part : condition.parts) add_operands(part, connective, rule, found);
  }
}

std::string fis_rule(const fuzzy::RuleBase& base, const fuzzy::Rule& rule) {
  if (rule.operators != base.rules.front().operators) cannot_say(rule.span, "rules with different operators");
  const std::vector<Condition>& parts = rule.condition.parts;
  const bool is_or = parts.size() == 1 && parts.front().kind == Condition::Kind::any;
  std::vector<fuzzy::Proposition> operands;
  add_operands(rule.condition, is_or ? Condition::Kind::any : Condition::Kind::all, rule.span, operands);
  if (operands.empty()) cannot_say(rule.span, "a rule without a condition");
  return fmt::format("{}, {} ({}) : {}\n", fmt::join(codes_of(operands, base.inputs, rule.span), " "),
                     fmt::join(codes_of(rule.conclusions, base.outputs, rule.span), " "), rule.weight,
                     is_or ? 2 : 1);
}

}  // namespace

std::string to_fis(const fuzzy::RuleBase& base, const std::string& name, gdl::Diagnostics& warnings) {
  const fuzzy::Variable& first = base.variables[base.outputs.front()];
  const bool is_sugeno = is_weighted(first.defuzzifier);
  for (const fuzzy::Variable& variable : base.variables) {
    if (variable.kind == fuzzy::Variable::Kind::link) cannot_say(variable.span, "an input that is computed");
    if (variable.kind != fuzzy::Variable::Kind::output) continue;
    if (variable.defuzzifier != first.defuzzifier || variable.aggregation != first.aggregation)
      cannot_say(variable.span, "outputs with different defuzzifiers or aggregations");
    std::vector<int> uses(variable.terms.size());
    const auto is_repeat = [&](const auto& at) {
      return ++uses[index(base.rules[at.first].conclusions[at.second].term)] > 1;
    };
    if (is_sugeno && variable.aggregation != fuzzy::SNorm::sum &&
        std::ranges::any_of(variable.conclusions, is_repeat))
      cannot_say(variable.span, "a weighted output that aggregates a term's rules other than by `sum`");
  }
  const fuzzy::Operators operators = base.rules.empty() ? fuzzy::Operators() : base.rules.front().operators;
  std::string text = fmt::format(
      "[System]\nName={}\nType='{}'\nVersion=2.0\nNumInputs={}\nNumOutputs={}\nNumRules={}\n"
      "AndMethod='{}'\nOrMethod='{}'\nImpMethod='{}'\nAggMethod='{}'\nDefuzzMethod='{}'\n",
      in_quotes(name), is_sugeno ? "sugeno" : "mamdani", base.inputs.size(), base.outputs.size(),
      base.rules.size(), fis_name(operators.conjunction), fis_name(operators.disjunction),
      fis_name(is_sugeno ? fuzzy::TNorm::product : operators.implication),
      fis_name(is_sugeno ? fuzzy::SNorm::sum : first.aggregation), fis_name(first.defuzzifier));
  for (const auto& [title, ids] : {std::pair("Input", base.inputs), std::pair("Output", base.outputs)}) {
    for (std::size_t i = 0; i < ids.size(); ++i)
      text += fmt::format("\n[{}{}]\n{}", title, i + 1, fis_variable(base, base.variables[ids[i]], warnings));
  }
  text += "\n[Rules]\n";
  for (const fuzzy::Rule& rule : base.rules) text += fis_rule(base, rule);
  return text;
}

}  // namespace ruletick::sims
