#pragma once

#include "sims/fuzzy_formats/translation.hpp"

namespace ruletick::sims {

/// Only fuzzylite writes Tsukamoto controllers, and its version 6 inverts curved sets in a way of its own.
/// This turns each such term into the formula that gives fuzzylite's numbers, with a warning.
void keep_fuzzylite_inverses(Translation& translation);

/// For the option that makes an output keep its last value when no rule fires.
void warn_of_previous_value(Translation& translation, gdl::Span place);

[[noreturn]] void reject_disabled(gdl::Span place);

}  // namespace ruletick::sims
