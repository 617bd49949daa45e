#include "gdl/load.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "gdl/checks.hpp"
#include "gdl/clause_reader.hpp"
#include "gdl/disjunctions.hpp"
#include "gdl/extensions/declaration_reader.hpp"
#include "gdl/extensions/families.hpp"
#include "gdl/extensions/types.hpp"
#include "gdl/extensions/vectors.hpp"
#include "gdl/parser.hpp"
#include "gdl/query.hpp"
#include "gdl/stratification.hpp"

namespace ruletick::gdl {
namespace {

void read_description(const Settings& settings, TermPool& terms, Description& description,
                      Diagnostics& diagnostics, const Expression* last = nullptr) {
  const Source& source = *description.sources.front();
  std::vector<Expression> sentences = parse(source, diagnostics);
  if (last != nullptr) sentences.push_back(*last);
  if (uses_extensions(sentences)) {
    read_with_extensions(std::move(sentences), settings, terms, description, diagnostics);
    return;
  }
  for (const auto& [name, value] : settings.parameters) {
    diagnostics.push_back({.place = {.file = source.name()},
                           .message = fmt::format("there is no parameter `{}`: plain GDL has none", name)});
  }
  ClauseReader reader(terms, description);
  for (const Expression& sentence : sentences) {
    try {
      reader.read(sentence);
    } catch (const InputError& error) {
      diagnostics.push_back(error.diagnostics().front());
    }
  }
}

void check_description(Description& description, const TermPool& terms, Diagnostics& diagnostics) {
  const bool is_simulation = description.declarations.is_simulation;
  // A sentence that could not be read may be the very one that seems to be missing.
  const bool is_whole = diagnostics.empty();
  if (is_whole && !is_simulation) check_game_is_complete(description, diagnostics);
  if (is_whole && terms.has_numbers()) check_relations_exist(description, diagnostics);
  check_clauses(description, diagnostics);
  if (is_whole && is_simulation) split_into_families(description, terms, diagnostics);
  break_negation_cycles(description, diagnostics);
}

void lower(const std::vector<Clause>& clauses, Program& program, Diagnostics& diagnostics) {
  try {
    for (const Clause& clause : clauses) remove_disjunctions(clause, program);
    if (program.terms->has_numbers()) flatten_vectors(program, diagnostics);
    if (program.terms->has_numbers() && !has_errors(diagnostics)) check_types(program, diagnostics);
    stratify(program);
  } catch (const InputError& error) {
    diagnostics.push_back(error.diagnostics().front());
  }
}

LoadResult finish_loading(Description description, std::shared_ptr<TermPool> terms, const Settings& settings,
                          Diagnostics diagnostics) {
  LoadResult result;
  if (!has_errors(diagnostics)) {
    Program program{.sources = std::move(description.sources),
                    .terms = std::move(terms),
                    .settings = settings,
                    .declarations = std::move(description.declarations),
                    .relations = std::move(description.relations)};
    lower(description.clauses, program, diagnostics);
    if (!has_errors(diagnostics)) result.program = std::make_shared<const Program>(std::move(program));
  }
  // An `or` and a vector multiply a rule's literals, and with them its faults.
  const auto key = [](const Diagnostic& d) {
    return std::tie(d.severity, d.place.file, d.place.line, d.place.column);
  };
  std::ranges::stable_sort(diagnostics, {}, key);
  const auto repeats = std::ranges::unique(diagnostics, [&](const Diagnostic& a, const Diagnostic& b) {
    return key(a) == key(b) && a.message == b.message;
  });
  diagnostics.erase(repeats.begin(), repeats.end());
  result.diagnostics = std::move(diagnostics);
  return result;
}

}  // namespace

LoadResult load_program(std::shared_ptr<const Source> source, const Settings& settings) {
  Diagnostics diagnostics;
  auto terms = std::make_shared<TermPool>();
  Description description{.sources = {std::move(source)}};
  read_description(settings, *terms, description, diagnostics);
  for (const char* wrapper : {"init", "true"})
    terms->intern(wrapper);  // A position's fluents may come in them.
  check_description(description, *terms, diagnostics);
  return finish_loading(std::move(description), std::move(terms), settings, std::move(diagnostics));
}

Query load_query(std::shared_ptr<const Source> source, std::shared_ptr<const Source> pattern,
                 const Settings& settings) {
  Query query{.pattern = std::move(pattern)};
  const Expression rule = query_sentence(query);
  Diagnostics diagnostics;
  auto terms = std::make_shared<TermPool>();
  Description description{.sources = {std::move(source)}};
  read_description(settings, *terms, description, diagnostics, &rule);
  for (const char* wrapper : {"init", "true"}) terms->intern(wrapper);
  if (!diagnostics.empty()) throw InputError(std::move(diagnostics));

  link_query(query, description, terms->has_numbers(), diagnostics);
  check_clauses(description, diagnostics);
  if (description.declarations.is_simulation) split_into_families(description, *terms, diagnostics);
  break_negation_cycles(description, diagnostics);
  LoadResult result =
      finish_loading(std::move(description), std::move(terms), settings, std::move(diagnostics));
  if (!result.program) throw InputError(std::move(result.diagnostics));
  query.program = std::move(result.program);
  return query;
}

Observer load_observer(std::shared_ptr<const Source> source, const Program& subject,
                       std::span<const std::string_view> outputs) {
  Diagnostics diagnostics;
  auto terms = std::make_shared<TermPool>();
  Description description{
      .sources = {std::move(source), std::make_shared<Source>("parameters", parameters_as_kif(subject))}};
  std::vector<Expression> sentences = parse(*description.sources.back(), diagnostics);
  std::ranges::move(parse(*description.sources.front(), diagnostics), std::back_inserter(sentences));
  read_with_extensions(std::move(sentences), {}, *terms, description, diagnostics);
  for (const SymbolId symbol : subject.terms->symbols()) terms->intern(subject.terms->spelling(symbol));
  // A sentence that could not be read may be the very one that seems to be missing.
  if (!diagnostics.empty()) throw InputError(std::move(diagnostics));

  Observer observer = link_to_subject(description, *terms, subject, outputs, diagnostics);
  if (diagnostics.empty()) {
    check_clauses(description, diagnostics);
    break_negation_cycles(description, diagnostics);
  }
  LoadResult result = finish_loading(std::move(description), std::move(terms), {}, std::move(diagnostics));
  if (!result.program) throw InputError(std::move(result.diagnostics));
  observer.program = std::move(result.program);
  return observer;
}

std::shared_ptr<const Program> require_program(std::shared_ptr<const Source> source,
                                               const Settings& settings) {
  LoadResult result = load_program(std::move(source), settings);
  if (!result.program) throw InputError(std::move(result.diagnostics));
  return std::move(result.program);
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
