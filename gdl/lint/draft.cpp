#include "gdl/lint/draft.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include "gdl/clause_reader.hpp"
#include "gdl/extensions/declaration_reader.hpp"
#include "gdl/stratification.hpp"

namespace ruletick::gdl::lint {
namespace {

class DraftReader final : public ClauseReader {
 public:
  using ClauseReader::ClauseReader;

 private:
  Pattern pattern(const Expression& expression) override {
    if (expression.items.size() < 2) return ClauseReader::pattern(expression);
    const Application application(expression);
    const Term functor(terms_->intern(application.name.text()));
    return {.kind = Pattern::Kind::compound, .term = functor, .arguments = patterns(application.arguments)};
  }
};

void add_conjuncts(const Formula& formula, std::vector<const Literal*>& literals) {
  if (formula.kind == Formula::Kind::literal) literals.push_back(&formula.literal);
  if (formula.kind != Formula::Kind::all) return;
  for (const Formula& part : formula.parts) add_conjuncts(part, literals);
}

void append_flat(std::string* text, const Expression& expression) {
  if (expression.is_list()) {
    *text += '(' + absl::StrJoin(expression.items, " ", append_flat) + ')';
  } else {
    *text += expression.span.text();
  }
}

}  // namespace

Draft::Draft(std::shared_ptr<const Source> source) : description{.sources = {std::move(source)}} {
  Diagnostics faults;
  sentences = parse(*description.sources.front(), faults);
  if (!faults.empty() || uses_extensions(sentences)) return;
  try {
    DraftReader reader(terms, description);
    for (const Expression& sentence : sentences) reader.read(sentence);
  } catch (const InputError&) {
    description.clauses.clear();  // Loading reports it.
    return;
  }
  is_plain = true;

  const std::size_t count = description.relations.size();
  const std::vector<Edge> edges = Dependencies(description).edges;
  std::vector<std::uint32_t> roots;
  const auto suppliers = [&](const auto& is_root) {
    for (const RelationId relation : description.relations.ids()) {
      if (is_root(relation)) roots.push_back(index(relation));
    }
    return reachable(count, edges, roots);
  };
  const std::vector<bool> played = suppliers(
      [&](RelationId relation) { return index(relation) < keyword::count || is_named(relation, "sees"); });
  const std::vector<bool> declared = suppliers([&](RelationId relation) { return is_declaration(relation); });
  in_play.assign(played.begin(), played.end());
  definitions.resize(count);
  for (const Clause& clause : description.clauses) {
    definitions[clause.head.relation].push_back(&clause);
    if (declared[index(clause.head.relation)]) used.push_back(&clause);
  }
}

bool Draft::is_named(RelationId relation, std::string_view word) const {
  return absl::EqualsIgnoreCase(name(relation), {word.data(), word.size()});
}

bool Draft::is_declaration(RelationId relation) const {
  const std::size_t arity = description.relations[relation].arity;
  return (arity == 1 && is_named(relation, "base")) || (arity == 2 && is_named(relation, "input"));
}

std::vector<const Literal*> conjuncts(const Formula& formula) {
  std::vector<const Literal*> literals;
  add_conjuncts(formula, literals);
  return literals;
}

IdVector<VariableId, std::size_t> count_uses(const Clause& clause) {
  IdVector<VariableId, std::size_t> uses(clause.variables.size());
  for_each_pattern(clause, [&](const Pattern& pattern) {
    if (pattern.kind == Pattern::Kind::variable) ++uses[pattern.variable];
  });
  return uses;
}

Term copy_term(Term term, const TermPool& terms) {
  if (!term.is_compound()) return term;
  std::vector<Term> arguments(term.arguments().begin(), term.arguments().end());
  for (Term& argument : arguments) argument = copy_term(argument, terms);
  return terms.compound(term.functor(), arguments);
}

std::string one_line(Span span) {
  const Source part("", std::string(span.text()));
  Diagnostics none;
  return absl::StrJoin(parse(part, none), " ", append_flat);
}

}  // namespace ruletick::gdl::lint
