#include "gdl/extensions/emitter.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace ruletick::gdl {

// No variable that the parser reads has a semicolon.
bool is_temporary(const std::string& variable) { return variable.starts_with("?;"); }

Pattern Emitter::temporary() const {
  Pattern result = Pattern::of(variables->add(fmt::format("?;{}", variables->size())));
  result.span = span;
  return result;
}

Pattern Emitter::operator()(Function function, std::vector<Pattern> operands, bool may_fail) const {
  if (std::ranges::all_of(operands, &Pattern::is_number)) {
    const double value = apply(function, operands.front().term.number(), operands.back().term.number());
    if (std::isfinite(value)) return {.term = Term(value), .span = span};
  }
  if (divides(function) && operands.back().is_number() && operands.back().term.number() != 0)
    may_fail = false;
  const auto inputs = static_cast<std::uint32_t>(operands.size());
  operands.push_back(temporary());
  literals->push_back({.kind = Literal::Kind::evaluate,
                       .atom = {.arguments = std::move(operands), .span = span},
                       .input_count = inputs,
                       .function = function,
                       .may_fail = may_fail});
  return literals->back().atom.arguments.back();
}

void Emitter::test(Function function, Pattern a, Pattern b) const {
  literals->push_back({.kind = Literal::Kind::evaluate,
                       .atom = {.arguments = {std::move(a), std::move(b)}, .span = span},
                       .input_count = 2,
                       .function = function});
}

void Emitter::copy(Pattern value, Pattern target) const {
  literals->push_back({.kind = Literal::Kind::evaluate,
                       .atom = {.arguments = {std::move(value), std::move(target)}, .span = span},
                       .input_count = 1,
                       .function = Function::copy});
}

}  // namespace ruletick::gdl
