#pragma once

#include <vector>

#include "gdl/diagnostic.hpp"
#include "gdl/source.hpp"

namespace ruletick::gdl {

inline constexpr int max_nesting = 200;

/// A word, or a parenthesised list of expressions.
struct Expression {
  Span span;
  std::vector<Expression> items;

  [[nodiscard]] bool is_list() const { return span.text().starts_with('('); }
  [[nodiscard]] bool is_variable() const { return span.text().starts_with('?'); }
};

/// The top-level expressions of a KIF text. One with a syntax error is reported and left out, and reading
/// goes on where the next most likely begins.
std::vector<Expression> parse(const Source& source, Diagnostics& diagnostics);

}  // namespace ruletick::gdl
