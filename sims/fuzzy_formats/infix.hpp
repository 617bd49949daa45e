#pragma once

#include "sims/fuzzy_formats/tokens.hpp"
#include "sims/fuzzy_formats/translation.hpp"

namespace ruletick::sims {

/// They give `cosine` and `log` different meanings.
enum class Dialect : std::uint8_t { fuzzylite, jfuzzylogic };

/// `if a is very low and (b is high or not c is low) then y is big and z is small with 0.5`, as FCL and FLL
/// write it. Throws InputError.
Translation::Rule read_rule_text(Translation& translation, Tokens& tokens);

/// What follows a term's name in FCL and FLL: a kind with its numbers, or `function` with a formula such as
/// `2 * sin(a) ^ 2`. Throws InputError.
Translation::Term read_term_text(Translation& translation, Tokens& tokens, Dialect dialect);

/// The formula in KIF. In fuzzylite, `x` is the rule's strength. Throws InputError.
std::string read_formula(Translation& translation, Tokens& tokens, Dialect dialect);

/// The name in KIF of one of fuzzylite's hedges. Empty if it has no such hedge.
std::string hedge_named(std::string_view name);

}  // namespace ruletick::sims
