#include "reasoner/specialise/algebra.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace ruletick::reasoner {
namespace {

using gdl::Function;
using Form = Coordinate::Form;

constexpr std::int64_t max_unrolled_range = 1024;

Coordinate moved(Coordinate from, std::int64_t by) {
  if (by != 0 && from.form != Form::exact) from.form = Form::shifted;
  from.offset += by;
  return from;
}

/// The coordinate that a step has led from.
Coordinate before(Coordinate result, std::int64_t step) {
  Coordinate from = moved(result, -step);
  if (result.form == Form::unwrapped) from.form = Form::unwrapped;
  return from;
}

bool is_test(Function function) { return function == Function::less || function == Function::less_or_equal; }

}  // namespace

std::optional<std::int64_t> whole_number(const std::optional<Symbolic>& value) {
  const Term* term = get_if<Term>(value);
  if (term == nullptr || !term->is_number() || term->number() != std::floor(term->number()) ||
      std::abs(term->number()) > gdl::max_coordinate)
    return std::nullopt;
  return static_cast<std::int64_t>(term->number());
}

Word Algebra::word(const Symbolic& value) {
  if (const Term* term = std::get_if<Term>(&value))
    return {circuit_->number(term->as_double()), term->is_number()};
  if (const Word* known = std::get_if<Word>(&value)) return *known;
  const auto [axis, offset, form] = std::get<Coordinate>(value);
  if (form > Form::wrapped) unsupported("it computes with a coordinate that is known only up to wrapping");
  const Signal exact =
      circuit_->apply(Function::add, position(axis), circuit_->number(static_cast<double>(offset)));
  if (form == Form::exact) return {exact};
  const double size = program_->declarations.axes().at(axis).size;
  return {circuit_->apply(Function::modulo, exact, circuit_->number(size))};
}

Signal Algebra::equal(const Symbolic& a, const Symbolic& b) {
  if (a == b) return always;
  if (std::holds_alternative<Term>(a) && std::holds_alternative<Term>(b)) return never;
  const auto* p = std::get_if<Coordinate>(&a);
  const auto* q = std::get_if<Coordinate>(&b);
  if (p != nullptr && q != nullptr && p->axis == q->axis && p->offset != q->offset) {
    const gdl::Axis axis = program_->declarations.axes().at(p->axis);
    const bool both_exact = p->form == Form::exact && q->form == Form::exact;
    if (both_exact || (p->offset - q->offset) % axis.cells() != 0) return never;
    if (p->is_on_torus() && q->is_on_torus()) return always;
  }
  const Word x = word(a);
  const Word y = word(b);
  const bool one_is_a_symbol =
      (std::holds_alternative<Term>(a) && !x.is_number) || (std::holds_alternative<Term>(b) && !y.is_number);
  if (one_is_a_symbol && (x.is_number || y.is_number)) return never;
  return as_guard(circuit_->equal(x.signal, y.signal));
}

Signal Algebra::equal(const Symbolics& a, const Symbolics& b) {
  // Constants first: if they differ, the rest need not be expressible.
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (get_if<Term>(a[i]) != nullptr && get_if<Term>(b[i]) != nullptr && a[i] != b[i]) return never;
  }
  Signal all = always;
  for (std::size_t i = 0; i < a.size() && all != never; ++i)
    all = circuit_->both(all, equal(a[i].value_or(Term()), b[i].value_or(Term())));
  return all;
}

std::optional<Symbolic> Algebra::value_of(const gdl::Pattern& pattern, const Case& state) {
  if (pattern.kind == gdl::Pattern::Kind::ground) return pattern.term;
  if (pattern.kind == gdl::Pattern::Kind::variable) return state.values[index(pattern.variable)];
  std::vector<Term> parts;
  for (const std::optional<Symbolic>& part : values_of(pattern.arguments, state)) {
    if (!part) return std::nullopt;
    if (get_if<Term>(part) == nullptr) unsupported("it builds a compound term from values that vary");
    parts.push_back(*get_if<Term>(part));
  }
  return program_->terms->compound(pattern.term.functor(), parts);
}

Symbolics Algebra::values_of(std::span<const gdl::Pattern> patterns, const Case& state) {
  Symbolics values;
  for (const gdl::Pattern& pattern : patterns) values.push_back(value_of(pattern, state));
  return values;
}

void Algebra::unify(std::span<const gdl::Pattern> patterns, const Symbolics& values, Case& state) {
  for (std::size_t i = 0; i < patterns.size() && state.guard != never; ++i) {
    const gdl::Pattern& pattern = patterns[i];
    const std::optional<Symbolic>& value = values[i];
    if (!value) continue;
    if (pattern.kind == gdl::Pattern::Kind::compound) {
      const Term* whole = get_if<Term>(value);
      if (whole == nullptr) unsupported("it takes apart a term that varies");
      const std::span<const Term> parts = whole->arguments();
      if (whole->functor() != pattern.term.functor() || parts.size() != pattern.arguments.size())
        state.guard = never;
      unify(pattern.arguments, Symbolics(parts.begin(), parts.end()), state);
    } else if (const std::optional<Symbolic> known = value_of(pattern, state)) {
      state.guard = circuit_->both(state.guard, equal(*known, *value));
    } else {
      state.values[index(pattern.variable)] = value;
    }
  }
}

bool Algebra::wraps_at(std::size_t axis, const std::optional<Symbolic>& size) const {
  const gdl::Axis along = program_->declarations.axes().at(axis);
  return along.kind == gdl::Axis::Kind::wrapped && whole_number(size) == along.cells();
}

std::optional<Symbolic> Algebra::move_coordinate(Function function, const Symbolics& operands) {
  const auto* a = get_if<Coordinate>(operands.front());
  const auto* b = get_if<Coordinate>(operands.back());
  const std::optional<std::int64_t> step = whole_number(a != nullptr ? operands.back() : operands.front());
  if (function == Function::add && step && (a != nullptr || b != nullptr))
    return moved(a != nullptr ? *a : *b, *step);
  if (a == nullptr) return std::nullopt;
  if (function == Function::subtract && step) return moved(*a, -*step);
  if (function == Function::subtract && b != nullptr && a->axis == b->axis && a->form == Form::exact &&
      b->form == Form::exact)
    return Term(static_cast<double>(a->offset - b->offset));
  if (function != Function::modulo || !step || !wraps_at(a->axis, operands.back())) return std::nullopt;
  const auto nearest = static_cast<std::int64_t>(std::remainder(a->offset, *step));
  return Coordinate{a->axis, nearest, nearest == 0 ? Form::exact : Form::wrapped};
}

std::optional<std::pair<std::size_t, Symbolic>> Algebra::invert(const gdl::Literal& literal,
                                                                const Case& state) {
  const std::vector<gdl::Pattern>& arguments = literal.atom.arguments;
  if (literal.kind != gdl::Literal::Kind::evaluate || is_test(literal.function) ||
      std::ranges::count(arguments, gdl::Pattern::Kind::compound, &gdl::Pattern::kind) > 0)
    return std::nullopt;
  const Symbolics values = values_of(arguments, state);
  const auto* result = get_if<Coordinate>(values.back());
  const std::size_t open = values[0] ? 1 : 0;
  if (result == nullptr || values[open]) return std::nullopt;
  if (literal.function == Function::copy) return {{0, *result}};
  const std::optional<std::int64_t> step = whole_number(values[1 - open]);
  if (!step) return std::nullopt;
  if (literal.function == Function::add) return {{open, before(*result, *step)}};
  if (literal.function == Function::subtract && open == 0) return {{0, before(*result, -*step)}};
  if (literal.function == Function::modulo && open == 0 && result->can_be_on_torus() &&
      wraps_at(result->axis, values[1]))
    return {{0, Coordinate{result->axis, result->offset, Form::unwrapped}}};
  return std::nullopt;
}

void Algebra::fail_if(Signal condition, const char* message, Case& state, std::vector<Fault>& faults) {
  const Signal when = circuit_->both(state.guard, as_guard(condition));
  if (when != never) faults.push_back({when, at_, message, state.scope.other});
  if (condition == always) state.guard = never;
}

Signal Algebra::number(const std::optional<Symbolic>& value, Case& state, std::vector<Fault>& faults) {
  const Word operand = word(value);
  if (!operand.is_number) {
    fail_if(get_if<Term>(value) != nullptr ? always : circuit_->is_not_finite(operand.signal),
            "this computes with something that is not a number", state, faults);
  }
  return operand.signal;
}

/// A test has no result, and narrows the guard.
std::optional<Symbolic> Algebra::evaluate(const gdl::Literal& literal, const Symbolics& operands, Case& state,
                                          std::vector<Fault>& faults) {
  const Function function = literal.function;
  if (function == Function::copy) return operands.front();
  if (std::optional<Symbolic> coordinate = move_coordinate(function, operands)) return coordinate;
  const auto is_constant = [&](const std::optional<Symbolic>& value) {
    return get_if<Term>(value) != nullptr && (get_if<Term>(value)->is_number() || function == Function::mix);
  };
  if (std::ranges::all_of(operands, is_constant)) {
    const double last = get_if<Term>(operands.back())->as_double();
    const double result = gdl::apply(function, get_if<Term>(operands.front())->as_double(), last);
    if (!std::isfinite(result)) fail_if(always, gdl::explain_failure(function, last == 0), state, faults);
    if (is_test(function) && result == 0) state.guard = never;
    return is_test(function) || state.guard == never ? std::nullopt : std::optional<Symbolic>(Term(result));
  }
  const Signal a = number(operands.front(), state, faults);
  const Signal b =
      function == Function::mix ? word(operands.back()).signal : number(operands.back(), state, faults);
  const Signal result = circuit_->apply(function, a, b);
  if (is_test(function)) {
    state.guard = circuit_->both(state.guard, as_guard(result));
    return std::nullopt;
  }
  if (literal.may_fail) {
    fail_if(gdl::divides(function) ? circuit_->equal(b, never) : circuit_->is_not_finite(result),
            gdl::explain_failure(function, true), state, faults);
  }
  return Word{result};
}

void Algebra::compute(const gdl::Literal& literal, Case& state, std::vector<Fault>& faults) {
  const std::span<const gdl::Pattern> arguments = literal.atom.arguments;
  if (const auto operand = invert(literal, state)) {
    unify(arguments.subspan(operand->first, 1), {operand->second}, state);
    return;
  }
  const Symbolics operands = values_of(literal.inputs(), state);
  if (literal.kind == gdl::Literal::Kind::evaluate) {
    unify(arguments.last(1), {evaluate(literal, operands, state, faults)}, state);
    return;
  }
  const Signal same = equal(Symbolics{operands[0]}, Symbolics{operands[1]});
  state.guard = circuit_->both(state.guard, same.negated_if(literal.kind == gdl::Literal::Kind::distinct));
}

std::vector<Case> Algebra::count_through(const gdl::Literal& literal, const Case& state,
                                         std::vector<Fault>& faults) {
  const Symbolics values = values_of(literal.atom.arguments, state);
  const std::optional<std::int64_t> first = whole_number(values[0]);
  const std::optional<std::int64_t> last = whole_number(values[1]);
  Case result{.scope = state.scope, .values = values};
  if (const std::optional<std::int64_t> value = whole_number(values[2]); first && last && value)
    return *first <= *value && *value <= *last ? std::vector{result} : std::vector<Case>{};
  if (values[2]) {
    const Signal value = word(values[2]).signal;
    const Signal low = number(values[0], result, faults);
    const Signal high = number(values[1], result, faults);
    result.guard = as_guard(circuit_->all_of(
        std::array{~circuit_->is_not_finite(value), circuit_->apply(Function::less_or_equal, low, value),
                   circuit_->apply(Function::less_or_equal, value, high),
                   circuit_->equal(value, circuit_->apply(Function::floor, value, value))}));
    return {result};
  }
  if (!first || !last || *last - *first >= max_unrolled_range)
    unsupported(fmt::format("the range is not a constant one of at most {} numbers", max_unrolled_range));
  std::vector<Case> cases;
  for (std::int64_t value = *first; value <= *last; ++value)
    cases.emplace_back(result).values[2] = Term(static_cast<double>(value));
  return cases;
}

}  // namespace ruletick::reasoner
