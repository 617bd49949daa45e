#include "gdl/fuzzy/linear_form.hpp"

namespace ruletick::fuzzy {
namespace {

/// a + factor * b
LinearForm plus_multiple(LinearForm a, double factor, const LinearForm& b) {
  a.constant += factor * b.constant;
  for (const auto& [variable, coefficient] : b.coefficients) a.coefficients[variable] += factor * coefficient;
  return a;
}

std::optional<LinearForm> joined(const std::string& operation, const LinearForm& a, const LinearForm& b) {
  if (operation == "+" || operation == "-") return plus_multiple(a, operation == "+" ? 1 : -1, b);
  if (operation == "*" && a.coefficients.empty()) return plus_multiple({}, a.constant, b);
  if (!b.coefficients.empty() || (operation == "/" && b.constant == 0)) return std::nullopt;
  return plus_multiple({}, operation == "*" ? b.constant : 1 / b.constant, a);
}

}  // namespace

std::optional<LinearForm> linear_form(const gdl::Expression& expression,
                                      const std::map<std::string, VariableId>& variables,
                                      gdl::ExtendedReader& constants) {
  const std::string operation = gdl::first_word(expression);
  if (operation == "+" || operation == "-" || operation == "*" || operation == "/") {
    std::optional<LinearForm> result;
    if (operation == "-" && expression.items.size() == 2) result.emplace();
    for (const gdl::Expression& operand : std::span(expression.items).subspan(1)) {
      const std::optional<LinearForm> next = linear_form(operand, variables, constants);
      result = result && next ? joined(operation, *result, *next) : next;
      if (!result) break;
    }
    return result;
  }
  const auto variable = variables.find(gdl::lower_case(expression.span.text()));
  if (variable != variables.end()) return LinearForm{.coefficients = {{variable->second, 1}}};
  try {
    const gdl::Term value = constants.constant(expression);
    return value.is_number() ? std::optional(LinearForm{value.number()}) : std::nullopt;
  } catch (const gdl::InputError&) {
    return std::nullopt;
  }
}

}  // namespace ruletick::fuzzy
