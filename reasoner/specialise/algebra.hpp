#pragma once

#include "reasoner/specialise/numerics.hpp"
#include "reasoner/specialise/symbolic.hpp"

namespace ruletick::reasoner {

/// Matching and arithmetic on symbolic values. What is constant is folded, and a coordinate stays one for as
/// long as only constants are added to it; all else becomes nodes of the circuit. Methods throw Unsupported.
class Algebra {
 public:
  Algebra(const gdl::Program& program, Numerics& circuit) : program_(&program), circuit_(&circuit) {}
  Algebra(const Algebra&) = delete;
  Algebra& operator=(const Algebra&) = delete;
  virtual ~Algebra() = default;

 protected:
  /// The guard for a test on words.
  virtual Signal as_guard(Signal test) { return test; }
  virtual Signal position(std::size_t /*axis*/) { return never; }

  Word word(const Symbolic& value);
  Word word(const std::optional<Symbolic>& value) { return word(value.value_or(Term())); }
  Signal equal(const Symbolic& a, const Symbolic& b);
  Signal equal(const Symbolics& a, const Symbolics& b);
  std::optional<Symbolic> value_of(const gdl::Pattern& pattern, const Case& state);
  Symbolics values_of(std::span<const gdl::Pattern> patterns, const Case& state);
  /// Binds the patterns' open variables, and adds to the guard what the others demand.
  void unify(std::span<const gdl::Pattern> patterns, const Symbolics& values, Case& state);

  /// For an `evaluate`, `same` or `distinct` that has its inputs or is invertible.
  void compute(const gdl::Literal& literal, Case& state, std::vector<Fault>& faults);
  /// The operand that a known result implies, as when a head's coordinate is a body's plus 1.
  std::optional<std::pair<std::size_t, Symbolic>> invert(const gdl::Literal& literal, const Case& state);
  std::vector<Case> count_through(const gdl::Literal& literal, const Case& state, std::vector<Fault>& faults);

  [[noreturn]] void unsupported(const std::string& reason) const { throw Unsupported(at_, reason); }

  const gdl::Program* program_;
  Numerics* circuit_;
  gdl::Span at_;  ///< The literal in hand.

 private:
  [[nodiscard]] bool wraps_at(std::size_t axis, const std::optional<Symbolic>& size) const;
  std::optional<Symbolic> move_coordinate(gdl::Function function, const Symbolics& operands);
  Signal number(const std::optional<Symbolic>& value, Case& state, std::vector<Fault>& faults);
  std::optional<Symbolic> evaluate(const gdl::Literal& literal, const Symbolics& operands, Case& state,
                                   std::vector<Fault>& faults);
  void fail_if(Signal condition, const char* message, Case& state, std::vector<Fault>& faults);
};

/// Null unless the value is known, and of that kind.
template <class Kind>
const Kind* get_if(const std::optional<Symbolic>& value) {
  return value ? std::get_if<Kind>(&*value) : nullptr;
}

/// A constant whole number, small enough to be an offset or a weight.
std::optional<std::int64_t> whole_number(const std::optional<Symbolic>& value);

}  // namespace ruletick::reasoner
