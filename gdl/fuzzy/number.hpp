#pragma once

#include <map>
#include <tuple>

#include "gdl/extensions/emitter.hpp"

namespace ruletick::fuzzy {

class Tape;

/// A number in the body of a rule that is being written. Arithmetic on it adds literals to that body.
struct Number {
  gdl::Pattern pattern;
  Tape* tape = nullptr;  ///< A constant needs none.

  explicit(false) Number(double constant = 0) : pattern(gdl::Pattern::of(constant)) {}
  Number(gdl::Pattern value, Tape& of) : pattern(std::move(value)), tape(&of) {}

  [[nodiscard]] bool is(double constant) const {
    return pattern.is_number() && pattern.term.number() == constant;
  }
};

/// Writes each computation of a body once.
class Tape {
 public:
  explicit Tape(const gdl::Emitter& emit) : emit_(emit) {}

  [[nodiscard]] const gdl::Emitter& emitter() const { return emit_; }
  Number compute(gdl::Function function, const std::vector<gdl::Pattern>& operands);

 private:
  using Operand = std::pair<std::uint64_t, gdl::VariableId>;

  gdl::Emitter emit_;
  std::map<std::tuple<gdl::Function, Operand, Operand>, gdl::Pattern> known_;
};

Number operator+(const Number& a, const Number& b);
Number operator-(const Number& a, const Number& b);
Number operator*(const Number& a, const Number& b);
Number operator/(const Number& a, const Number& b);
/// The caller sees to it that the result is finite.
Number compute(gdl::Function function, const Number& a, const Number& b);
Number compute(gdl::Function function, const Number& a);

}  // namespace ruletick::fuzzy
