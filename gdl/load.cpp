#include "gdl/load.hpp"

#include <algorithm>

#include "gdl/checks.hpp"
#include "gdl/clause.hpp"
#include "gdl/disjunctions.hpp"
#include "gdl/parser.hpp"
#include "gdl/stratification.hpp"

namespace ruletick::gdl {

LoadResult load_program(std::shared_ptr<const Source> source) {
  LoadResult result;
  Diagnostics& diagnostics = result.diagnostics;
  auto terms = std::make_shared<TermPool>();
  Description description = read_clauses(parse(*source, diagnostics), *terms, diagnostics);
  for (const char* wrapper : {"init", "true"})
    terms->intern(wrapper);  // A position's fluents may come in them.
  // A sentence that could not be read may be the very one that seems to be missing.
  if (diagnostics.empty()) check_game_is_complete(description, *source, diagnostics);
  check_clauses(description, diagnostics);
  break_negation_cycles(description, diagnostics);

  if (!has_errors(diagnostics)) {
    Program program{.source = std::move(source),
                    .terms = std::move(terms),
                    .relations = std::move(description.relations)};
    try {
      for (const Clause& clause : description.clauses) remove_disjunctions(clause, program);
      stratify(program);
      result.program = std::make_shared<const Program>(std::move(program));
    } catch (const InputError& error) {
      diagnostics.push_back(error.diagnostics().front());
    }
  }
  std::ranges::stable_sort(diagnostics, {}, [](const Diagnostic& d) {
    return std::tuple(d.severity, d.place.line, d.place.column);
  });
  return result;
}

std::vector<std::pair<Term, Span>> read_terms(const Source& source, const TermPool& terms) {
  Diagnostics diagnostics;
  const std::vector<Expression> expressions = parse(source, diagnostics);
  if (!diagnostics.empty()) throw InputError(std::move(diagnostics));
  std::vector<std::pair<Term, Span>> result;
  result.reserve(expressions.size());
  for (const Expression& expression : expressions)
    result.emplace_back(read_term(expression, terms), expression.span);
  return result;
}

}  // namespace ruletick::gdl
