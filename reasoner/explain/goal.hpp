#pragma once

#include <optional>
#include <string>

#include "gdl/program.hpp"

namespace ruletick::reasoner {

/// A rule with values for some of its variables.
struct Instance {
  explicit Instance(const gdl::Rule& of)
      : rule(&of), values(of.variables.size()), bound(of.variables.size()) {}

  /// The patterns, with those values in them.
  [[nodiscard]] std::vector<gdl::Pattern> apply(std::span<const gdl::Pattern> patterns,
                                                const gdl::TermPool& terms) const;

  const gdl::Rule* rule;
  gdl::Bindings values;
  gdl::VariableSet bound;
};

/// What is asked: whether a relation has a fact that fits these arguments.
struct Goal {
  gdl::RelationId relation{};
  std::vector<gdl::Pattern> arguments;

  static Goal of(const gdl::Atom& atom, const Instance& instance, const gdl::TermPool& terms) {
    return {atom.relation, instance.apply(atom.arguments, terms)};
  }

  /// The arguments, if none has a variable.
  [[nodiscard]] std::optional<std::vector<gdl::Term>> fact() const;
  [[nodiscard]] bool fits(std::span<const gdl::Term> terms) const;
  /// The rule, with the values that the goal's ground parts give its head. Nothing if they clash.
  [[nodiscard]] std::optional<Instance> enter(const gdl::Rule& rule) const;
  /// Equal for equal goals.
  [[nodiscard]] std::vector<std::uint64_t> key() const;
};

/// A fact or a pattern that a person has typed, as a rule whose body is that one literal.
///
/// It may be negated, and a fluent may come without `true`. Throws InputError.
gdl::Rule read_question(const gdl::Source& source, const gdl::Program& program);

}  // namespace ruletick::reasoner
