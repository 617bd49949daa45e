#pragma once

#include "gdl/lint/draft.hpp"
#include "gdl/lint/warnings.hpp"

namespace ruletick::gdl::lint {

/// What is valid and yet most likely a mistake, in a file that loads.
Warnings find_warnings(const Draft& draft);

/// Gives the errors about unbound variables a help that fits the case: a helper rule for a negation, or the
/// word that was meant.
void suggest_repairs(const Draft& draft, Diagnostics& errors);

/// `stem`, with a number after it if the file already has such a symbol.
std::string unused_name(const TermPool& terms, const std::string& stem);

}  // namespace ruletick::gdl::lint
