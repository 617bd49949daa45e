#pragma once

#include <vector>

#include "gdl/clause.hpp"

namespace ruletick::gdl {

/// Whether one of a file's sentences is `(use extensions)`, or `(use fuzzy)`, which brings them along.
bool uses_extensions(const std::vector<Expression>& sentences);

/// Reads such a file with all that it includes. A sentence of the wrong shape is reported and left out.
void read_with_extensions(std::vector<Expression> sentences, const Settings& settings, TermPool& terms,
                          Description& description, Diagnostics& diagnostics);

}  // namespace ruletick::gdl
