#pragma once

#include "sims/fuzzy_formats/translation.hpp"

namespace ruletick::sims {

/// Only fuzzylite writes Tsukamoto controllers, and its version 6 inverts most sets in a way of its own.
/// This turns each such term into the formula that gives fuzzylite's numbers, with a warning.
void keep_fuzzylite_inverses(Translation& translation);

/// Adds a term. fuzzylite lets a name be used again, and its rules then mean the first of them. So a later
/// one is left out, with a warning.
void add_fuzzylite_term(Translation& translation, Translation::Variable& variable, gdl::Span name,
                        Translation::Term term);

/// For the option that makes an output keep its last value when no rule fires.
void warn_of_previous_value(Translation& translation, gdl::Span place);

[[noreturn]] void reject_disabled(gdl::Span place);

}  // namespace ruletick::sims
