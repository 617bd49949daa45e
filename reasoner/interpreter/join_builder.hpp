#pragma once

#include <span>
#include <vector>

#include "reasoner/interpreter/join.hpp"

namespace ruletick::reasoner {

/// Compiles literals, in the order given, into a Join.
class JoinBuilder {
 public:
  JoinBuilder(std::size_t variables, Table& source, std::span<const gdl::Pattern> arguments);

  [[nodiscard]] const gdl::VariableSet& bound() const { return bound_; }

  void call(const Procedure& procedure, std::span<const gdl::Pattern> key);
  void for_each(Table& table, std::span<const gdl::Pattern> arguments);
  void require_none(Table& table, std::span<const gdl::Pattern> arguments);
  /// For a literal that has no relation.
  void compute(const gdl::Literal& literal);
  Join emit(Table& sink, std::span<const gdl::Pattern> arguments) &&;

 private:
  using Register = Join::Register;
  using Step = Join::Step;

  Step read(Step::Kind kind, Table& table, std::span<const gdl::Pattern> arguments);
  Register value_of(const gdl::Pattern& pattern);
  std::vector<Register> values_of(std::span<const gdl::Pattern> patterns);
  /// The pattern's own register if it is a variable without a value, or else a new one, for `match`.
  Register place_for(const gdl::Pattern& pattern);
  void match(Register value, const gdl::Pattern& pattern);
  void mark_shortcuts();

  Join join_;
  gdl::VariableSet bound_;
  std::vector<std::pair<gdl::Pattern, Register>> compounds_;  ///< Those already in a register.
};

}  // namespace ruletick::reasoner
