#pragma once

#include "gdl/fuzzy/reader.hpp"

namespace ruletick::fuzzy {

/// Nothing unless the expression is made of constants, of these variables, and of their sums and multiples.
std::optional<LinearForm> linear_form(const gdl::Expression& expression,
                                      const std::map<std::string, VariableId>& variables,
                                      gdl::ExtendedReader& constants);

}  // namespace ruletick::fuzzy
