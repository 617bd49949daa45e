#include "gdl/query.hpp"

#include <algorithm>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "gdl/extensions/families.hpp"

namespace ruletick::gdl {
namespace {

Span whole_of(const Source& source) {
  return {.source = &source, .end = static_cast<std::uint32_t>(source.text().size())};
}

bool has_roles(const Description& description) {
  return std::ranges::any_of(description.clauses,
                             [](const Clause& clause) { return clause.head.relation == keyword::role; });
}

void add_variable_names(const std::vector<Expression>& expressions, std::vector<std::string>& names) {
  for (const Expression& expression : expressions) {
    add_variable_names(expression.items, names);
    const std::string_view name = expression.span.text();
    const auto is_same = [&](const std::string& known) { return lower_case(known) == lower_case(name); };
    if (expression.is_variable() && !name.starts_with("?_") && std::ranges::none_of(names, is_same))
      names.emplace_back(name);
  }
}

template <class Visit>
void for_each_symbol(Term term, Span span, const Visit& visit) {
  if (!term.is_number()) visit(term.functor(), span);
  for (const Term argument : term.arguments()) for_each_symbol(argument, span, visit);
}

template <class Visit>
void for_each_symbol(std::span<const Pattern> patterns, const Visit& visit) {
  for (const Pattern& pattern : patterns) {
    if (pattern.kind != Pattern::Kind::variable) for_each_symbol(pattern.term, pattern.span, visit);
    for_each_symbol(pattern.arguments, visit);
  }
}

}  // namespace

Expression query_sentence(Query& query) {
  static const Source frame("pattern", fmt::format("(<= {})", query_relation_name));
  Diagnostics errors;
  query.literals = parse(*query.pattern, errors);
  if (!errors.empty()) throw InputError(std::move(errors));
  const auto is_stray = [](const Expression& literal) { return literal.is_variable(); };
  if (query.literals.empty() || std::ranges::any_of(query.literals, is_stray)) {
    throw InputError(error_at(whole_of(*query.pattern), "a pattern is one or more literals",
                              "write it in KIF, as in '(path a ?x)'; the quotes keep it from the shell"));
  }
  const Span all = whole_of(frame);
  Expression rule{.span = all, .items = {{.span = {&frame, 1, 3}}, {.span = {&frame, 4, all.end - 1}}}};
  rule.items.insert(rule.items.end(), query.literals.begin(), query.literals.end());
  return rule;
}

void link_query(Query& query, Description& description, bool has_extensions, Diagnostics& diagnostics) {
  query.is_of_game = has_roles(description);
  const auto backwards = description.clauses | std::views::reverse;
  const auto found = std::ranges::find_if(backwards, [&](const Clause& clause) {
    return description.relations[clause.head.relation].name == query_relation_name;
  });
  if (found == backwards.end() || description.declarations.rule_base) {
    throw InputError(
        description.sources.front()->name(),
        "this is a fuzzy controller, whose facts hold to a degree: `ruletick eval` evaluates it");
  }
  Clause& clause = *found;
  query.relation = clause.head.relation;
  clause.head.span = whole_of(*query.pattern);

  VariableSet certain(clause.variables.size());
  add_certain_variables(clause.body, &Literal::supplies, certain);
  std::vector<std::string> written;
  add_variable_names(query.literals, written);
  for (std::string& name : written) {
    for (const VariableId variable : members(certain)) {
      if (!absl::EqualsIgnoreCase(clause.variables[variable], name)) continue;
      clause.head.arguments.emplace_back(Pattern::of(variable)).span = clause.head.span;
      query.variables.push_back(std::move(name));
      break;
    }
  }
  description.relations[query.relation].arity = query.variables.size();

  // Plain GDL lets a rule ask for a relation that has no facts, but in a question that is a slip.
  Diagnostics undefined;
  check_relations_exist(description, undefined);
  std::ranges::copy_if(undefined, std::back_inserter(diagnostics), [&](const Diagnostic& error) {
    return has_extensions || error.place.file == query.pattern->name();
  });
}

std::vector<bool> plain_datalog_cycles(const Description& description, const Dependencies& graph) {
  const bool is_asked = std::ranges::count(description.relations, query_relation_name, &Relation::name) > 0;
  const bool is_datalog = is_asked && !has_roles(description);
  std::vector<bool> is_plain(description.relations.size(), is_datalog);
  if (!is_datalog) return is_plain;
  for (const Clause& clause : description.clauses) {
    bool makes_terms = std::ranges::count(clause.head.arguments, Pattern::Kind::compound, &Pattern::kind) > 0;
    bool recurses = false;
    for_each_literal(clause.body, [&](const Literal& literal) {
      makes_terms |=
          literal.supplies() && !literal.is_positive() && literal.input_count < literal.atom.arguments.size();
      recurses |= literal.has_relation() && graph.on_one_cycle(literal.atom.relation, clause.head.relation);
    });
    if (makes_terms && recurses) is_plain[graph.components[index(clause.head.relation)]] = false;
  }
  return is_plain;
}

Diagnostics unknown_symbols(const Query& query) {
  const Program& program = *query.program;
  IdVector<SymbolId, bool> known(program.terms->symbols().size());
  std::vector<std::pair<SymbolId, Span>> asked;
  const auto visit = [&](SymbolId symbol, Span span) {
    if (span.source == query.pattern.get()) {
      asked.emplace_back(symbol, span);
    } else {
      known[symbol] = true;
    }
  };
  for (const Rule& rule : program.rules) {
    for_each_symbol(rule.head.arguments, visit);
    for (const Literal& literal : rule.body) for_each_symbol(literal.atom.arguments, visit);
  }
  Diagnostics warnings;
  for (const auto& [symbol, span] : asked) {
    if (known[symbol]) continue;
    known[symbol] = true;
    warnings
        .emplace_back(
            error_at(span, fmt::format("`{}` does not occur in the rules", program.terms->spelling(symbol))))
        .severity = Severity::warning;
  }
  return warnings;
}

}  // namespace ruletick::gdl
