#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gdl/ids.hpp"
#include "gdl/source.hpp"
#include "gdl/term.hpp"

namespace ruletick::gdl {

enum class VariableId : std::uint32_t {};  ///< Numbered within one rule.
enum class RelationId : std::uint32_t {};
enum class RuleId : std::uint32_t {};
enum class StratumId : std::uint32_t {};

/// A term that may hold variables. A part without any is always one `ground` pattern.
struct Pattern {
  enum class Kind : std::uint8_t { ground, variable, compound };

  Kind kind = Kind::ground;
  Term term;                       ///< A ground pattern's value, or a compound's functor.
  VariableId variable{};           ///< Of a variable.
  std::vector<Pattern> arguments;  ///< Of a compound.
  Span span;

  static Pattern of(VariableId variable) { return {.kind = Kind::variable, .variable = variable}; }
  /// Ignores spans.
  friend bool operator==(const Pattern& a, const Pattern& b);
};

struct Atom {
  RelationId relation{};
  std::vector<Pattern> arguments;
  Span span;
};

struct Literal {
  /// `distinct` and `same` compare their atom's two arguments, and have no relation.
  enum class Kind : std::uint8_t { positive, negative, distinct, same };

  Kind kind = Kind::positive;
  Atom atom;

  [[nodiscard]] bool binds() const { return kind == Kind::positive; }
  [[nodiscard]] bool has_relation() const { return kind == Kind::positive || kind == Kind::negative; }
};

/// `head` holds whenever all of `body` does. Every variable occurs in a positive literal.
struct Rule {
  Atom head;
  std::vector<Literal> body;
  IdVector<VariableId, std::string> variables;
};

/// What a relation's facts can change with. Each level includes those before it.
enum class Level : std::uint8_t { constant, state, move };

/// One name at one arity.
struct Relation {
  std::string name;
  std::size_t arity = 0;
  Level level = Level::constant;
  StratumId stratum{};
  std::vector<RuleId> rules;
};

/// Relations that depend on each other, never through negation.
struct Stratum {
  std::vector<RelationId> relations;
  bool recursive = false;
};

/// Every program starts with these relations.
namespace keyword {
inline constexpr RelationId role{0}, init{1}, truth{2}, next{3}, does{4}, legal{5}, goal{6}, terminal{7};
inline constexpr std::size_t count = 8;
}  // namespace keyword

/// Checked rules without `or`. A stratum depends only on itself and on those before it.
struct Program {
  std::shared_ptr<const Source> source;
  std::shared_ptr<const TermPool> terms;
  IdVector<RelationId, Relation> relations;
  IdVector<RuleId, Rule> rules;
  IdVector<StratumId, Stratum> strata;
};

/// A set of one rule's variables.
using VariableSet = IdVector<VariableId, bool>;

/// Calls `visit` with each occurrence of a variable, from left to right.
template <class Visit>
void for_each_variable(std::span<const Pattern> patterns, const Visit& visit) {
  for (const Pattern& pattern : patterns) {
    if (pattern.kind == Pattern::Kind::variable) visit(pattern);
    for_each_variable(pattern.arguments, visit);
  }
}

void add_variables(std::span<const Pattern> patterns, VariableSet& set);
bool all_bound(std::span<const Pattern> patterns, const VariableSet& bound);
std::vector<VariableId> members(const VariableSet& set);
/// An atom whose arguments are these variables.
Atom atom_over(RelationId relation, std::span<const VariableId> variables);

/// Values for one rule's variables.
using Bindings = IdVector<VariableId, Term>;

/// Whether each term is an instance of its pattern. `bound` says which variables have a value already;
/// the others get one.
bool match(std::span<const Pattern> patterns, std::span<const Term> terms, Bindings& values,
           VariableSet& bound);

/// The program as KIF, stratum by stratum.
std::string to_kif(const Program& program);

}  // namespace ruletick::gdl
