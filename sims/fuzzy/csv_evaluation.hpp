#pragma once

#include <functional>
#include <iosfwd>

#include "sims/fuzzy/controller.hpp"

namespace ruletick::sims {

struct CsvJob {
  std::string name;                          ///< Of the file, for messages.
  std::vector<std::optional<double>> given;  ///< For each input: a value for all rows, instead of a column.
  std::optional<char> decimal_mark;          ///< By default the file shows it.
  std::function<void(const gdl::Diagnostic&)> warn;
};

/// Copies the rows under the header that names the inputs, each with the outputs added, as plain CSV. It
/// takes constant memory. At a bad row it throws InputError, after writing those before it.
void evaluate_csv(Controller& controller, const CsvJob& job, std::istream& in, std::ostream& out);

}  // namespace ruletick::sims
