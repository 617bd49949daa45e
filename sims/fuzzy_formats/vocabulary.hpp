#pragma once

// What MATLAB, Octave, IEC 61131-7, jFuzzyLogic and fuzzylite call shapes, norms and defuzzifiers. No word
// means two things, so every reader takes them all. Functions throw InputError for one that is unknown.

#include <optional>

#include "sims/fuzzy_formats/translation.hpp"

namespace ruletick::sims {

fuzzy::TNorm t_norm_named(std::string_view name, gdl::Span place);
fuzzy::SNorm s_norm_named(std::string_view name, gdl::Span place);
fuzzy::Defuzzifier defuzzifier_named(std::string_view name, gdl::Span place);

/// A set, or a `constant` or `linear` term. Zeros after a shape's parameters are padding, and one other
/// number is its height.
Translation::Term term_named(const Translation& translation, std::string_view kind,
                             std::vector<double> parameters, gdl::Span place);

/// As a `.fis` file spells them.
std::string_view fis_name(fuzzy::TNorm norm);
std::string_view fis_name(fuzzy::SNorm norm);
std::string_view fis_name(fuzzy::Defuzzifier method);
/// Nothing if MATLAB has no such shape.
std::optional<std::pair<std::string_view, std::vector<double>>> fis_shape(const fuzzy::Shape& shape);

}  // namespace ruletick::sims
