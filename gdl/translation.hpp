#pragma once

#include <optional>

#include "gdl/term.hpp"

namespace ruletick::gdl {

/// Spells the terms of one pool in another. A symbol of plain GDL that reads as a number becomes that number
/// if the other pool has numbers.
class Translation {
 public:
  Translation(const TermPool& from, const TermPool& to);

  /// Nothing if the other pool lacks one of its symbols.
  std::optional<Term> operator()(Term term) const { return term.is_number() ? term : of_named(term); }

 private:
  [[nodiscard]] std::optional<Term> of_named(Term term) const;

  const TermPool* to_;
  IdVector<SymbolId, std::optional<SymbolId>> names_;
  IdVector<SymbolId, std::optional<int>> numbers_;
};

}  // namespace ruletick::gdl
