#pragma once

#include <vector>

#include "gdl/program.hpp"

namespace ruletick::gdl {

/// Spells a computation as `evaluate` literals over new variables, and folds what is constant.
struct Emitter {
  IdVector<VariableId, std::string>* variables;
  std::vector<Literal>* literals;
  Span span;  ///< Of the expression that the author wrote.

  [[nodiscard]] Pattern temporary() const;
  Pattern operator()(Function function, std::vector<Pattern> operands, bool may_fail = false) const;
  void test(Function function, Pattern a, Pattern b) const;
  /// Binds the target's variables, or tests it if they have values.
  void copy(Pattern value, Pattern target) const;
};

/// Whether the name is that of an Emitter's variable, which no author has written.
bool is_temporary(const std::string& variable);

}  // namespace ruletick::gdl
