#pragma once

#include <memory>
#include <vector>

#include "gdl/diagnostic.hpp"
#include "gdl/observer.hpp"
#include "gdl/program.hpp"

namespace ruletick::gdl {

struct LoadResult {
  std::shared_ptr<const Program> program;  ///< Null if there is an error.
  Diagnostics diagnostics;                 ///< Errors, then warnings, each in the file's order.
};

/// Parses, checks and stratifies a rule file, reporting every fault that it can.
LoadResult load_program(std::shared_ptr<const Source> source, const Settings& settings = {});

/// The same, but throws InputError with all the diagnostics if there is an error.
std::shared_ptr<const Program> require_program(std::shared_ptr<const Source> source,
                                               const Settings& settings = {});

/// Loads rules that observe `subject`. A head that is named among `outputs` makes an output. Throws
/// InputError.
Observer load_observer(std::shared_ptr<const Source> source, const Program& subject,
                       std::span<const std::string_view> outputs);

/// Reads ground terms over a program's symbols, with the place of each. Throws InputError.
std::vector<std::pair<Term, Span>> read_terms(const Source& source, const TermPool& terms);

}  // namespace ruletick::gdl
