#include "gdl/extensions/vector_arithmetic.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "gdl/diagnostic.hpp"

namespace ruletick::gdl {
namespace {

[[noreturn]] void reject_mixture(const Emitter& emit, const Value& a, const Value& b, std::string help = {}) {
  throw InputError(error_at(emit.span,
                            fmt::format("this combines {} with {}", describe_dimension(a.dimension()),
                                        describe_dimension(b.dimension())),
                            std::move(help)));
}

void require_dimension(const Emitter& emit, const Value& value, bool fits, const std::string& wanted) {
  if (fits) return;
  throw InputError(
      error_at(emit.span, fmt::format("this needs {}, not {}", wanted, describe_dimension(value.dimension())),
               value.is_vector ? "`length`, `x_of` and `y_of` give a number for a vector" : ""));
}

/// A single number goes with each component, where that is what people mean.
Value elementwise(const Emitter& emit, Function function, const std::vector<Value>& operands,
                  bool may_fail = false) {
  const Value& a = operands.front();
  const Value& b = operands.back();
  const bool is_sum = function == Function::add || function == Function::subtract;
  if (a.dimension() != b.dimension() && (is_sum || (a.is_vector && b.is_vector))) reject_mixture(emit, a, b);
  Value result{.is_vector = a.is_vector || b.is_vector};
  for (std::size_t i = 0; i < std::max(a.components.size(), b.components.size()); ++i) {
    std::vector<Pattern> components;
    components.reserve(operands.size());
    for (const Value& operand : operands) components.push_back(operand.components[operand.is_vector ? i : 0]);
    result.components.push_back(emit(function, std::move(components), may_fail));
  }
  return result;
}

Pattern reduce(const Emitter& emit, Function function, Pattern first, std::span<const Pattern> rest) {
  for (const Pattern& next : rest) first = emit(function, {first, next});
  return first;
}

Pattern sum_of_components(const Emitter& emit, const Value& value) {
  return reduce(emit, Function::add, value.components[0], std::span(value.components).subspan(1));
}

/// An offset takes the short way round a wrapped axis; a point comes round, or stops at a bound.
Value in_space(const Emitter& emit, Value value, bool is_offset, const std::vector<Axis>& space) {
  if (space.empty()) return value;
  require_dimension(emit, value, value.components.size() == space.size(),
                    fmt::format("{}, as the space has", describe_dimension(space.size())));
  for (std::size_t i = 0; i < space.size(); ++i) {
    Pattern& component = value.components[i];
    const Pattern size = Pattern::of(space[i].size);
    if (space[i].kind == Axis::Kind::wrapped) {
      component = emit(is_offset ? Function::nearest_image : Function::modulo, {component, size});
    } else if (space[i].kind == Axis::Kind::bounded && !is_offset) {
      component = emit(Function::minimum, {emit(Function::maximum, {component, Pattern::of(0)}), size});
    }
  }
  return value;
}

}  // namespace

std::string describe_dimension(std::size_t dimension) {
  if (dimension == 0) return "a single value";
  return fmt::format("a vector of {} number{}", dimension, dimension == 1 ? "" : "s");
}

Value compute_components(const Emitter& emit, const Literal& literal, const std::vector<Value>& operands,
                         const std::vector<Axis>& space) {
  const Value& a = operands.front();
  const Value& b = operands.back();
  switch (literal.function) {
    case Function::copy:
      return a;
    case Function::scalar:
      require_dimension(emit, a, !a.is_vector, "a number");
      return a;
    case Function::component: {
      const auto axis = static_cast<std::size_t>(b.components[0].term.number());
      require_dimension(emit, a, axis < a.dimension(),
                        fmt::format("a vector with a component {}", "xyz"[axis]));
      return {{a.components[axis]}};
    }
    case Function::dot:
      if (a.dimension() != b.dimension()) reject_mixture(emit, a, b);
      return {{sum_of_components(emit, elementwise(emit, Function::multiply, operands))}};
    case Function::space_offset:
      return in_space(emit, elementwise(emit, Function::subtract, {b, a}), true, space);
    case Function::confine:
      return in_space(emit, a, false, space);
    case Function::mix:
      return {{reduce(emit, Function::mix, a.components[0], b.components)}};
    default:
      return elementwise(emit, literal.function, operands, literal.may_fail);
  }
}

void test_components(const Emitter& emit, const Literal& literal, const std::vector<Value>& operands) {
  const Value& a = operands.front();
  const Value& b = operands.back();
  if (literal.supplies()) {
    for (const Value& operand : operands) require_dimension(emit, operand, !operand.is_vector, "numbers");
  } else if (a.dimension() != b.dimension()) {
    reject_mixture(emit, a, b);
  }
  if (literal.kind == Literal::Kind::distinct && a.is_vector) {
    const Value gaps =
        elementwise(emit, Function::absolute, {elementwise(emit, Function::subtract, operands)});
    emit.test(Function::less, Pattern::of(0), sum_of_components(emit, gaps));
    return;
  }
  for (std::size_t i = 0; i < a.components.size(); ++i) {
    std::vector<Pattern>& arguments = emit.literals->emplace_back(literal).atom.arguments;
    for (std::size_t k = 0; k < operands.size(); ++k) arguments[k] = operands[k].components[i];
  }
}

}  // namespace ruletick::gdl
