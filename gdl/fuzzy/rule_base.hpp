#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gdl/declarations.hpp"
#include "gdl/fuzzy/operators.hpp"
#include "gdl/fuzzy/shape.hpp"

namespace ruletick::fuzzy {

enum class VariableId : std::uint32_t {};
enum class TermId : std::uint32_t {};  ///< Numbered within one variable.
enum class RuleId : std::uint32_t {};

inline constexpr std::size_t max_inputs = 60;
inline constexpr std::size_t max_variables = 200;
inline constexpr std::size_t max_rules = 5000;
inline constexpr std::size_t max_sets = 200;  ///< Of one variable.
inline constexpr std::size_t max_points = 1000;
inline constexpr std::size_t max_resolution = 1'000'000;
inline constexpr double max_magnitude = 1e50;  ///< Leaves room for a moment of area.

/// KIF is ASCII, so in a name each byte beyond that is written as in a URL: `ba%C3%B1o`.
std::string escaped(std::string_view name);
std::string unescaped(std::string_view symbol);

/// A constant, plus a multiple of each of some variables.
struct LinearForm {
  double constant = 0;
  std::map<VariableId, double> coefficients;
};

/// A word for some of a variable's values: a fuzzy set, or in a Sugeno output, a formula.
struct Term {
  std::string name;
  gdl::Span span;
  std::optional<Shape> shape;
  std::optional<LinearForm> linear;  ///< If the formula is linear.
};

/// A linguistic variable.
struct Variable {
  enum class Kind : std::uint8_t {
    input,
    link,  ///< An input that takes its value from other variables, not from the user.
    output,
  };
  /// What becomes of a value outside the range.
  enum class Beyond : std::uint8_t { refused, clamped, allowed };

  std::string name;
  gdl::Span span;
  Kind kind = Kind::input;
  double low = 0;
  double high = 0;
  Beyond beyond = Beyond::refused;
  IdVector<TermId, Term> terms;

  // Of an output.
  Defuzzifier defuzzifier = Defuzzifier::centroid;
  SNorm aggregation = SNorm::maximum;
  std::optional<double> fallback;  ///< Its value when no rule fires.
  /// The rules that conclude something about it, each with that conclusion's place in the rule.
  std::vector<std::pair<RuleId, std::size_t>> conclusions;

  // What it is rewritten into. Each relation takes the values of all inputs first.
  std::vector<VariableId> needs;  ///< The inputs that its value depends on, in order.
  gdl::RelationId value{};        ///< Of a link or an output. It has no fact where there is no value.
  gdl::RelationId strengths{};    ///< Of an output: a column for each of its `conclusions`.
  gdl::RelationId strongest{};    ///< The greatest of those.
  gdl::RelationId proposals{};    ///< Of a weighted output: the number that each conclusion proposes.

  /// Whether an input may have this value.
  [[nodiscard]] bool admits(double x) const {
    return beyond == Beyond::refused ? low <= x && x <= high : -max_magnitude <= x && x <= max_magnitude;
  }
};

/// "The variable is very small".
struct Proposition {
  VariableId variable{};
  TermId term{};
  std::vector<Hedge> hedges;  ///< As they are read: the last is applied first.
};

/// A rule's body.
struct Condition {
  enum class Kind : std::uint8_t { all, any, hedged, is };

  Kind kind = Kind::all;
  std::vector<Condition> parts;
  Hedge hedge;
  Proposition proposition;

  /// All that it mentions, from left to right.
  [[nodiscard]] std::vector<Proposition> propositions() const;
};

struct Rule {
  gdl::Span span;
  Condition condition;
  double weight = 1;
  std::vector<Proposition> conclusions;
  Operators operators;
};

/// The fuzzy part of a rule file, as its author wrote it.
struct RuleBase {
  IdVector<VariableId, Variable> variables;
  IdVector<RuleId, Rule> rules;
  std::vector<VariableId> inputs;
  std::vector<VariableId> outputs;
  std::optional<std::size_t> resolution;  ///< If sets are sampled as MATLAB does, at so many points.

  [[nodiscard]] const Term& term(const Proposition& proposition) const {
    return variables[proposition.variable].terms[proposition.term];
  }
  /// Like `dirtiness is not small`.
  [[nodiscard]] std::string text(const Proposition& proposition) const;
  /// Like `if dirtiness is large and dirt_type is greasy then wash_time is very_long`.
  [[nodiscard]] std::string text(const Rule& rule) const;
  /// The membership of x in the term's set, with the hedges. The term must have a shape.
  [[nodiscard]] double membership(const Proposition& proposition, double x) const;
};

}  // namespace ruletick::fuzzy
