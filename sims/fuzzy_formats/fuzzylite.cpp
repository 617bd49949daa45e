#include "sims/fuzzy_formats/fuzzylite.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sims/fuzzy_formats/tokens.hpp"

namespace ruletick::sims {
namespace {

/// Empty if fuzzylite takes the true inverse, or there is none.
std::string fuzzylite_inverse(const fuzzy::Shape& shape, std::pair<double, double> range) {
  const std::vector<double>& p = shape.parameters;
  if (shape.kind == fuzzy::Shape::Kind::ramp) {
    // It heeds neither the range nor the height.
    const bool is_true =
        shape.height == 1 && std::min(p[0], p[1]) >= range.first && std::max(p[0], p[1]) <= range.second;
    return is_true ? "" : fmt::format("(+ {0} (* ?strength (- {1} {0})))", p[0], p[1]);
  }
  if (shape.kind == fuzzy::Shape::Kind::concave)
    return fmt::format("({} ?strength {})", p[0] <= p[1] ? "min" : "max", p[1]);
  if (shape.kind == fuzzy::Shape::Kind::sigmoid) {
    // Not held to the range, except at 1, where there is no inverse.
    return fmt::format("(if (>= ?strength 1) {} (- {} (/ (log (- (/ 1 (max ?strength 1e-300)) 1)) {})))",
                       p[1] > 0 ? range.second : range.first, p[0], p[1]);
  }
  if (shape.kind != fuzzy::Shape::Kind::s_shape && shape.kind != fuzzy::Shape::Kind::z_shape) return "";
  // It follows the first parabola up to 8/9, and then the second one's branch beyond the end.
  const bool rises = shape.kind == fuzzy::Shape::Kind::s_shape;
  return fmt::format(
      "(if (< {0} (/ 8 9)) (+ {2} (* (- {3} {2}) (sqrt (/ {0} 2)))) (+ {3} (* (- {3} {2}) (sqrt (/ {1} "
      "2)))))",
      rises ? "?strength" : "(- 1 ?strength)", rises ? "(- 1 ?strength)" : "?strength", p[0], p[1]);
}

}  // namespace

void keep_fuzzylite_inverses(Translation& translation) {
  for (Translation::Variable& variable : translation.variables) {
    for (Translation::Term& term : variable.terms) {
      if (!variable.is_output || !is_weighted(variable.defuzzifier) || !term.shape ||
          !term.shape->fault().empty())
        continue;
      term.value = fuzzylite_inverse(*term.shape, variable.range.value_or(term.shape->extent()));
      if (term.value.empty()) continue;
      term.shape.reset();
      translation.warn(
          term.span, "some Tsukamoto sets are inverted as fuzzylite 6 does it, which is not the true inverse",
          "for that, `convert` the file to .kif and give these terms their shapes again");
    }
  }
}

void add_fuzzylite_term(Translation& translation, Translation::Variable& variable, gdl::Span name,
                        Translation::Term term) {
  // Past the limit, the loader refuses the variable anyway.
  if (variable.terms.size() > fuzzy::max_rules) return;
  if (std::ranges::count(variable.terms, name.text(), &Translation::Term::name) == 0) {
    variable.terms.emplace_back(std::move(term)).name = name.text();
    return;
  }
  translation.warn(
      name,
      fmt::format("`{}` has two terms named `{}`, and its rules mean the first", variable.name, name.text()),
      "give each term a name of its own");
}

void warn_of_previous_value(Translation& translation, gdl::Span place) {
  translation.warn(place, "an output does not keep its previous value: each point is evaluated by itself",
                   "where no rule fires, it takes its default, or has no value");
}

void reject_disabled(gdl::Span place) {
  reject_at(place, "a disabled variable is not supported", "enable it, or remove it and its rules");
}

}  // namespace ruletick::sims
