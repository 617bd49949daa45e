#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gdl/declarations.hpp"
#include "gdl/function.hpp"
#include "gdl/ids.hpp"
#include "gdl/source.hpp"
#include "gdl/term.hpp"

namespace ruletick::gdl {

enum class VariableId : std::uint32_t {};  ///< Numbered within one rule.
enum class RuleId : std::uint32_t {};
enum class StratumId : std::uint32_t {};

inline constexpr std::size_t max_dimension = 16;

/// A term that may hold variables. A part without any is always one `ground` pattern.
struct Pattern {
  enum class Kind : std::uint8_t { ground, variable, compound };

  Kind kind = Kind::ground;
  Term term;                       ///< A ground pattern's value, or a compound's functor.
  VariableId variable{};           ///< Of a variable.
  std::vector<Pattern> arguments;  ///< Of a compound.
  Span span;

  static Pattern of(VariableId variable) { return {.kind = Kind::variable, .variable = variable}; }
  static Pattern of(double number) { return {.term = Term(number)}; }
  static Pattern of(SymbolId functor, std::vector<Pattern> arguments, const TermPool& terms);

  [[nodiscard]] bool is_number() const { return kind == Kind::ground && term.is_number(); }
  /// A compound's arguments, whether it is ground or not.
  [[nodiscard]] std::vector<Pattern> parts() const;
  /// Ignores spans.
  friend bool operator==(const Pattern& a, const Pattern& b);
};

struct Atom {
  RelationId relation{};
  std::vector<Pattern> arguments;
  Span span;
};

struct Literal {
  enum class Kind : std::uint8_t {
    positive,
    negative,
    distinct,
    same,
    evaluate,  ///< The function's operands, then its result unless it is a test.
    range,     ///< The first, the last, and each whole number from the one to the other.
    /// The inputs of a helper relation, then the sums of its next columns over the facts with those inputs.
    /// If the function is `minimum`, then the least row of those columns, and nothing if there is no fact.
    fold,
  };

  Kind kind = Kind::positive;
  Atom atom;
  std::uint32_t input_count = 0;
  Function function{};
  bool may_fail = false;  ///< With an error, such as a division by zero.

  [[nodiscard]] bool is_positive() const { return kind == Kind::positive; }
  [[nodiscard]] bool has_relation() const { return kind <= Kind::negative || kind == Kind::fold; }
  /// Whether it can give variables their values.
  [[nodiscard]] bool supplies() const { return kind == Kind::positive || kind >= Kind::evaluate; }
  /// The arguments that must have values first.
  [[nodiscard]] std::span<const Pattern> inputs() const {
    return std::span(atom.arguments).first(supplies() ? input_count : atom.arguments.size());
  }
};

/// `head` holds whenever all of `body` does. Some order of the body gives each literal its inputs.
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
  std::size_t arity = 0;    ///< In columns: a vector has one for each component.
  std::size_t inputs = 0;   ///< The leading columns that a caller must supply. Only helpers have any.
  bool is_helper = false;   ///< It stands for a part of a rule.
  bool is_given = false;    ///< Its facts are a simulation's state, or change with it.
  bool is_ordered = false;  ///< Its rules' bodies run in the order in which they stand.
  /// Instead of rules: the number in its last column, if there is a fact for these inputs.
  std::function<std::optional<double>(std::span<const double>)> routine;
  /// With the extensions: the dimension of each argument, 0 for what is no vector.
  std::vector<std::size_t> dimensions;
  std::vector<bool> numeric;  ///< With the extensions: whether each column holds only numbers.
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
  std::vector<std::shared_ptr<const Source>> sources;  ///< The file, then what it includes and what was set.
  std::shared_ptr<const TermPool> terms;
  Settings settings;  ///< With which it was loaded.
  Declarations declarations;
  IdVector<RelationId, Relation> relations;
  IdVector<RuleId, Rule> rules;
  IdVector<StratumId, Stratum> strata;

  [[nodiscard]] const Source& source() const { return *sources.front(); }
};

/// Whether a game's rules make or test a fluent with this name and arity.
bool has_fluent(const Program& program, SymbolId name, std::size_t arity);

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
/// Whether the pattern is a variable that occurs just once in all of these.
bool is_singleton(const Pattern& pattern, std::span<const Pattern> head, std::span<const Literal> body);
/// An atom whose arguments are these variables.
Atom atom_over(RelationId relation, std::span<const VariableId> variables);

/// Values for one rule's variables.
using Bindings = IdVector<VariableId, Term>;

/// Whether each term is an instance of its pattern. `bound` says which variables have a value already;
/// the others get one.
bool match(std::span<const Pattern> patterns, std::span<const Term> terms, Bindings& values,
           VariableSet& bound);

/// Which of a body's `remaining` literals may run next. One that may fail waits for all that do not need its
/// result, so that a test guards a division wherever the two are written.
std::vector<const Literal*> ready_literals(std::span<const Literal* const> remaining,
                                           const VariableSet& bound);

}  // namespace ruletick::gdl
