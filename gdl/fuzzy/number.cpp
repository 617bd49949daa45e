#include "gdl/fuzzy/number.hpp"

#include <algorithm>

namespace ruletick::fuzzy {

using gdl::Function;

Number Tape::compute(Function function, const std::vector<gdl::Pattern>& operands) {
  Operand first(operands.front().term.bits(), operands.front().variable);
  Operand last(operands.back().term.bits(), operands.back().variable);
  const bool selects = function == Function::minimum || function == Function::maximum;
  if (selects && first == last) return {operands.front(), *this};
  if ((selects || function == Function::add || function == Function::multiply) && last < first)
    std::swap(first, last);
  const auto [entry, added] = known_.try_emplace({function, first, last});
  if (added) entry->second = emit_(function, operands);
  return {entry->second, *this};
}

Number compute(Function function, const Number& a, const Number& b) {
  Tape* tape = a.tape != nullptr ? a.tape : b.tape;
  if (tape == nullptr) return gdl::apply(function, a.pattern.term.number(), b.pattern.term.number());
  return tape->compute(function, {a.pattern, b.pattern});
}

Number compute(Function function, const Number& a) {
  return a.tape == nullptr ? compute(function, a, a) : a.tape->compute(function, {a.pattern});
}

Number operator+(const Number& a, const Number& b) {
  if (a.is(0)) return b;
  return b.is(0) ? a : compute(Function::add, a, b);
}

Number operator-(const Number& a, const Number& b) { return b.is(0) ? a : compute(Function::subtract, a, b); }

Number operator*(const Number& a, const Number& b) {
  if (a.is(1) || b.is(0)) return b;
  return b.is(1) || a.is(0) ? a : compute(Function::multiply, a, b);
}

Number operator/(const Number& a, const Number& b) { return b.is(1) ? a : compute(Function::divide, a, b); }

}  // namespace ruletick::fuzzy
