#pragma once

#include <compare>
#include <map>
#include <optional>
#include <vector>

#include <absl/functional/function_ref.h>

#include "gdl/lint/draft.hpp"

namespace ruletick::gdl::lint {

/// The outside of a term: a constant, or a compound's name and arity.
struct Functor {
  SymbolId name{};
  std::size_t arity = 0;

  static Functor of(const Pattern& pattern) { return {pattern.term.functor(), pattern.arguments.size()}; }
  friend auto operator<=>(const Functor&, const Functor&) = default;
};

/// Sorted, and without repeats.
using Values = std::vector<Functor>;

bool has(const Values& values, Functor functor);
Values common(const Values& a, const Values& b);

/// An argument of a relation, or of a compound wherever that stands.
struct Slot {
  std::optional<RelationId> relation;
  Functor functor;
  std::size_t position = 0;

  /// `true` reads what `init` and `next` write, and `does` what `legal` writes.
  static Slot of(RelationId relation, std::size_t position);
  static Slot fluents() { return of(keyword::truth, 0); }
  static Slot moves() { return of(keyword::does, 1); }
  friend auto operator<=>(const Slot&, const Slot&) = default;
};

using SlotVisit = absl::FunctionRef<void(const Pattern&, const Slot&)>;
/// Calls `visit` with each argument of an atom, and each part of one, from the outside in.
void for_each_slot(const Atom& atom, SlotVisit visit);

/// What each argument can ever hold, and perhaps more. Values flow from facts through the rules' variables. A
/// head's constants count even if its body cannot hold, so that one fault does not spoil the rules above it.
class Domains {
 public:
  /// Nothing for a variable that no positive literal limits.
  using Variables = IdVector<VariableId, std::optional<Values>>;

  explicit Domains(const Draft& draft);

  [[nodiscard]] const Values& of(const Slot& slot) const;
  [[nodiscard]] Variables of(const Clause& clause) const;

 private:
  void narrow(const Formula& formula, Variables& variables) const;
  bool add_head(const Clause& clause);

  std::map<Slot, Values> values_;
  Values none_;
};

}  // namespace ruletick::gdl::lint
