#include "gdl/extensions/builtins.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace ruletick::gdl {
namespace {

using Arguments = const std::vector<Pattern>&;
using F = Function;

template <Function Step>
Pattern total(const Emitter& emit, Arguments arguments) {
  return emit(Step, arguments);
}

template <Function Step>
Pattern partial(const Emitter& emit, Arguments arguments) {
  return emit(Step, arguments, true);
}

template <Function Step>
Pattern chain(const Emitter& emit, Arguments arguments) {
  Pattern result = arguments.front();
  for (const Pattern& next : std::span(arguments).subspan(1)) result = emit(Step, {result, next});
  return result;
}

template <int Axis>
Pattern component(const Emitter& emit, Arguments arguments) {
  return emit(F::component, {arguments[0], Pattern::of(Axis)});
}

Pattern minus(const Emitter& emit, Arguments arguments) {
  return arguments.size() == 1 ? negative(emit, arguments[0]) : chain<F::subtract>(emit, arguments);
}

Pattern ceiling(const Emitter& emit, Arguments arguments) {
  return negative(emit, emit(F::floor, {negative(emit, arguments[0])}));
}

/// Halves round up. Subtracting the floor is exact, where adding a half is not, and works on vectors.
Pattern rounded(const Emitter& emit, Arguments arguments) {
  const Pattern whole = emit(F::floor, arguments);
  const Pattern twice_the_rest =
      emit(F::multiply, {emit(F::subtract, {arguments[0], whole}), Pattern::of(2)});
  return emit(F::add, {whole, emit(F::minimum, {emit(F::floor, {twice_the_rest}), Pattern::of(1)})});
}

Pattern clamped(const Emitter& emit, Arguments arguments) {
  return emit(F::minimum, {emit(F::maximum, {arguments[0], arguments[1]}), arguments[2]});
}

Pattern length(const Emitter& emit, Arguments arguments) {
  return emit(F::root, {emit(F::dot, {arguments[0], arguments[0]})});
}

Pattern distance(const Emitter& emit, Arguments arguments) {
  return length(emit, {emit(F::space_offset, arguments)});
}

/// A divisor that leaves the zero vector alone.
Pattern above_zero(const Emitter& emit, const Pattern& value) {
  return emit(F::maximum, {value, Pattern::of(std::numeric_limits<double>::min())});
}

Pattern unit(const Emitter& emit, Arguments arguments) {
  return emit(F::divide, {arguments[0], above_zero(emit, length(emit, arguments))});
}

Pattern limited(const Emitter& emit, Arguments arguments) {
  const Pattern most = emit(F::maximum, {emit(F::scalar, {arguments[1]}), Pattern::of(0)});
  const Pattern longer = emit(F::maximum, {length(emit, arguments), above_zero(emit, most)});
  return emit(F::multiply, {arguments[0], emit(F::divide, {most, longer})});
}

Pattern arc_tangent(const Emitter& emit, Arguments arguments) {
  return emit(F::arc_tangent, {arguments[0], arguments.size() == 2 ? arguments[1] : Pattern::of(1)});
}

Pattern angle(const Emitter& emit, Arguments arguments) {
  return emit(F::arc_tangent, {component<1>(emit, arguments), component<0>(emit, arguments)});
}

constexpr std::size_t many = Builtin::many;
constexpr auto builtins = std::to_array<Builtin>({
    {"+", 1, many, chain<F::add>},
    {"-", 1, many, minus},
    {"*", 1, many, chain<F::multiply>},
    {"/", 2, 2, partial<F::divide>},
    {"mod", 2, 2, partial<F::modulo>},
    {"min", 2, many, chain<F::minimum>},
    {"max", 2, many, chain<F::maximum>},
    {"clamp", 3, 3, clamped},
    {"abs", 1, 1, total<F::absolute>},
    {"floor", 1, 1, total<F::floor>},
    {"ceil", 1, 1, ceiling},
    {"round", 1, 1, rounded},
    {"sqrt", 1, 1, partial<F::root>},
    {"pow", 2, 2, partial<F::power>},
    {"exp", 1, 1, partial<F::exponential>},
    {"log", 1, 1, partial<F::logarithm>},
    {"sin", 1, 1, total<F::sine>},
    {"cos", 1, 1, total<F::cosine>},
    {"tan", 1, 1, total<F::tangent>},
    {"asin", 1, 1, partial<F::arc_sine>},
    {"acos", 1, 1, partial<F::arc_cosine>},
    {"atan", 1, 2, arc_tangent},
    {"tanh", 1, 1, total<F::hyperbolic_tangent>},
    {"x_of", 1, 1, component<0>},
    {"y_of", 1, 1, component<1>},
    {"z_of", 1, 1, component<2>},
    {"dot", 2, 2, total<F::dot>},
    {"length", 1, 1, length},
    {"angle", 1, 1, angle},
    {"unit", 1, 1, unit},
    {"limit", 2, 2, limited},
    {"offset", 2, 2, total<F::space_offset>},
    {"distance", 2, 2, distance},
    {"confine", 1, 1, total<F::confine>},
});

}  // namespace

const Builtin* find_builtin(std::string_view name) {
  const auto* found = std::ranges::find(builtins, name, &Builtin::name);
  return found == builtins.end() ? nullptr : found;
}

Pattern negative(const Emitter& emit, const Pattern& value) {
  return emit(F::multiply, {value, Pattern::of(-1)});
}

}  // namespace ruletick::gdl
