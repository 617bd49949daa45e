#pragma once

// What MATLAB, Octave, IEC 61131-7, jFuzzyLogic and fuzzylite call shapes, norms and defuzzifiers. Only
// `cosine` means two things, so every reader takes them all. Functions throw InputError for one that is
// unknown.

#include <optional>

#include "sims/fuzzy_formats/translation.hpp"

namespace ruletick::sims {

fuzzy::TNorm t_norm_named(std::string_view name, gdl::Span place);
fuzzy::SNorm s_norm_named(std::string_view name, gdl::Span place);
fuzzy::Defuzzifier defuzzifier_named(std::string_view name, gdl::Span place);

/// fuzzylite knows a kind of term only with a capital and then small letters, as the others never write it.
bool is_spelt_by_fuzzylite(std::string_view kind);

/// A set, or a `constant` or `linear` term. One more number is a set's height in fuzzylite. The others have
/// no heights, and may pad the parameters with zeros.
Translation::Term term_named(const Translation& translation, std::string_view kind,
                             std::vector<double> parameters, gdl::Span place);

/// As a `.fis` file spells them.
std::string_view fis_name(fuzzy::TNorm norm);
std::string_view fis_name(fuzzy::SNorm norm);
std::string_view fis_name(fuzzy::Defuzzifier method);
/// Nothing if MATLAB has no such shape.
std::optional<std::pair<std::string_view, std::vector<double>>> fis_shape(const fuzzy::Shape& shape);

}  // namespace ruletick::sims
