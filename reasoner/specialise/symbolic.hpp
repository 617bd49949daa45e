#pragma once

#include <compare>
#include <optional>
#include <set>
#include <stdexcept>
#include <variant>
#include <vector>

#include "gdl/program.hpp"
#include "reasoner/circuit/circuit.hpp"

namespace ruletick::reasoner {

using gdl::FamilyId;
using gdl::Term;

/// The lane's own x or y, plus a constant.
struct Coordinate {
  enum class Form : std::uint8_t {
    exact,
    wrapped,  ///< Taken modulo the axis's size.
    // The rest are some number that is the same modulo the size.
    unwrapped,  ///< Whichever the rule's body may give: it is what a head wraps.
    residue,    ///< The same, as a callee sees it: only the one on the grid will do.
    shifted,    ///< A particular one, which need not be on the grid.
  };

  std::size_t axis = 0;
  std::int64_t offset = 0;
  Form form = Form::exact;

  /// Whether it names the point at that offset, on a wrapped axis too.
  [[nodiscard]] bool is_on_torus() const {
    return form == Form::wrapped || (form == Form::exact && offset == 0);
  }
  /// The same, in a column that holds only points of the grid.
  [[nodiscard]] bool can_be_on_torus() const {
    return is_on_torus() || form == Form::unwrapped || form == Form::residue;
  }
  friend auto operator<=>(const Coordinate&, const Coordinate&) = default;
};

/// A term that a kernel computes, as `Term::as_double` holds it.
struct Word {
  Signal signal;
  bool is_number = true;  ///< For certain.

  friend auto operator<=>(const Word&, const Word&) = default;
};

/// What the compiler knows of a value.
using Symbolic = std::variant<Term, Coordinate, Word>;
/// Variables or columns, of which some have no value yet.
using Symbolics = std::vector<std::optional<Symbolic>>;

/// Which agents a rule has come to speak of.
struct Scope {
  std::optional<FamilyId> self;   ///< Those in the lanes.
  std::optional<FamilyId> other;  ///< Those that a loop runs over.
  bool may_choose_self = false;
  bool may_repeat = false;  ///< Two rounds of the loop may give the same values.

  friend auto operator<=>(const Scope&, const Scope&) = default;
};

/// One way for a rule or a relation to hold: with these values, in the lanes where the guard is set.
struct Case {
  Signal guard = always;
  Scope scope;
  Symbolics values;
};

/// An error that the interpreter would raise, in the lanes where `when` is set.
struct Fault {
  Signal when;
  gdl::Span span;
  const char* message;
  std::optional<FamilyId> other;  ///< The loop that is open there.
};

struct Expansion {
  std::vector<Case> cases;
  std::vector<Fault> faults;
  std::set<gdl::RuleId> rules;  ///< Those that went into it.
};

/// Why a rule does not fit a fast path.
struct Unsupported : std::runtime_error {
  Unsupported(gdl::Span where, const std::string& reason) : std::runtime_error(reason), span(where) {}

  gdl::Span span;
};

}  // namespace ruletick::reasoner
