#pragma once

#include <memory>
#include <vector>

#include "gdl/diagnostic.hpp"
#include "gdl/program.hpp"

namespace ruletick::gdl {

struct LoadResult {
  std::shared_ptr<const Program> program;  ///< Null if there is an error.
  Diagnostics diagnostics;                 ///< Errors, then warnings, each in the file's order.
};

/// Parses, checks and stratifies a game's rules, reporting every fault that it can.
LoadResult load_program(std::shared_ptr<const Source> source);

/// Reads ground terms over a program's symbols, with the place of each. Throws InputError.
std::vector<std::pair<Term, Span>> read_terms(const Source& source, const TermPool& terms);

}  // namespace ruletick::gdl
