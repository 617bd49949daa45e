#pragma once

#include <ostream>

#include "gdl/query.hpp"
#include "reasoner/interpreter/table.hpp"

namespace ruletick::cli {

/// For each answer, a line: the pattern with the values in place of its variables.
void print_answers(const gdl::Query& query, const reasoner::Table& answers, std::ostream& out);
/// One JSON object, with an object for each answer.
void print_answers_as_json(const gdl::Query& query, const reasoner::Table& answers, std::ostream& out);

}  // namespace ruletick::cli
