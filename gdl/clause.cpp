#include "gdl/clause.hpp"

#include <algorithm>
#include <array>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <fmt/core.h>

namespace ruletick::gdl {
namespace {

struct Keyword {
  std::string_view name;
  std::size_t arity;
  std::string_view form;
};

/// In the order of the `keyword` relations.
constexpr std::array<Keyword, keyword::count> keywords{{{"role", 1, "(role NAME)"},
                                                        {"init", 1, "(init FLUENT)"},
                                                        {"true", 1, "(true FLUENT)"},
                                                        {"next", 1, "(next FLUENT)"},
                                                        {"does", 2, "(does ROLE MOVE)"},
                                                        {"legal", 2, "(legal ROLE MOVE)"},
                                                        {"goal", 2, "(goal ROLE VALUE)"},
                                                        {"terminal", 0, "terminal"}}};

/// An expression seen as a name with arguments; a bare word has none.
struct Application {
  Span name;
  std::span<const Expression> arguments;

  explicit Application(const Expression& expression) : name(expression.span) {
    if (expression.is_list()) {
      if (expression.items.empty()) throw InputError(error_at(name, "empty parentheses mean nothing"));
      name = expression.items.front().span;
      arguments = std::span(expression.items).subspan(1);
    }
    if (name.text().starts_with('(')) {
      throw InputError(
          error_at(name, "a name must follow `(`, not another list", "remove a pair of parentheses"));
    }
    if (name.text().starts_with('?')) {
      throw InputError(
          error_at(name, fmt::format("the variable `{}` stands where a name belongs", name.text())));
    }
  }

  [[nodiscard]] std::string lower_name() const { return absl::AsciiStrToLower(std::string(name.text())); }

  void require(const Keyword& word) const {
    if (arguments.size() == word.arity) return;
    throw InputError(error_at(name,
                              fmt::format("`{}` takes {} argument{}, not {}", name.text(), word.arity,
                                          word.arity == 1 ? "" : "s", arguments.size()),
                              fmt::format("write `{}`, and check the parentheses around it", word.form)));
  }
};

class ClauseReader {
 public:
  ClauseReader(TermPool& terms, IdVector<RelationId, Relation>& relations)
      : terms_(&terms), relations_(&relations) {
    for (const Keyword& word : keywords) relations.add({.name = std::string(word.name), .arity = word.arity});
  }

  Clause clause(const Expression& sentence) {
    variables_.clear();
    names_.clear();
    const Application rule(sentence);
    if (rule.name.text() != "<=") return {.head = head(sentence), .variables = names_};
    if (rule.arguments.empty()) throw InputError(error_at(sentence.span, "this rule has no head"));
    Clause result{.head = head(rule.arguments.front())};
    for (const Expression& part : rule.arguments.subspan(1))
      result.body.parts.push_back(formula(part, false));
    result.variables = names_;
    return result;
  }

 private:
  Atom head(const Expression& expression) {
    const Application application(expression);
    const std::string name = application.lower_name();
    if (name == "not" || name == "or" || name == "distinct") {
      throw InputError(error_at(application.name, fmt::format("`{}` can stand only in a rule's body", name)));
    }
    if (name == "=>" || name == "=<" || name == ":-" || name == "<-") {
      const auto is_keyword = [](const Expression& e) {
        return !e.items.empty() && std::ranges::count(keywords, e.items[0].span.text(), &Keyword::name) > 0;
      };
      if (std::ranges::any_of(application.arguments, is_keyword)) {
        throw InputError(error_at(application.name, fmt::format("`{}` does not make a rule", name),
                                  "a rule is written `(<= HEAD BODY...)`"));
      }
    }
    return atom(expression);
  }

  Formula formula(const Expression& expression, bool negated) {
    const Application application(expression);
    const std::string name = application.lower_name();
    if (name == "not") {
      application.require({"not", 1, "(not LITERAL)"});
      return formula(application.arguments.front(), !negated);
    }
    if (name == "or") {
      Formula result{.kind = negated ? Formula::Kind::all : Formula::Kind::any};
      for (const Expression& part : application.arguments) result.parts.push_back(formula(part, negated));
      return result;
    }
    if (name == "distinct") {
      application.require({"distinct", 2, "(distinct TERM TERM)"});
      return {.kind = Formula::Kind::literal,
              .literal = {negated ? Literal::Kind::same : Literal::Kind::distinct,
                          {.arguments = patterns(application.arguments), .span = expression.span}}};
    }
    return {.kind = Formula::Kind::literal,
            .literal = {negated ? Literal::Kind::negative : Literal::Kind::positive, atom(expression)}};
  }

  Atom atom(const Expression& expression) {
    const Application application(expression);
    return {.relation = relation(application),
            .arguments = patterns(application.arguments),
            .span = expression.span};
  }

  RelationId relation(const Application& application) {
    const SymbolId name = terms_->intern(application.name.text());
    const auto* word = std::ranges::find(keywords, application.lower_name(), &Keyword::name);
    if (word != keywords.end()) {
      application.require(*word);
      return static_cast<RelationId>(word - keywords.begin());
    }
    const std::size_t arity = application.arguments.size();
    const auto [entry, added] = known_.try_emplace({name, arity}, relations_->next_id());
    if (added) relations_->add({.name = terms_->spelling(name), .arity = arity});
    return entry->second;
  }

  std::vector<Pattern> patterns(std::span<const Expression> expressions) {
    std::vector<Pattern> result;
    for (const Expression& expression : expressions) {
      result.push_back(expression.is_variable() ? variable(expression.span)
                                                : function(Application(expression)));
      result.back().span = expression.span;
    }
    return result;
  }

  Pattern variable(Span name) {
    const auto [entry, added] =
        variables_.try_emplace(absl::AsciiStrToLower(std::string(name.text())), names_.next_id());
    if (added) names_.emplace_back(name.text());
    return Pattern::of(entry->second);
  }

  Pattern function(const Application& application) {
    const SymbolId functor = terms_->intern(application.name.text());
    std::vector<Pattern> arguments = patterns(application.arguments);
    std::vector<Term> values;
    for (const Pattern& argument : arguments) {
      if (argument.kind == Pattern::Kind::ground) values.push_back(argument.term);
    }
    if (values.size() == arguments.size()) return {.term = terms_->compound(functor, values)};
    return {.kind = Pattern::Kind::compound, .term = Term(functor), .arguments = std::move(arguments)};
  }

  TermPool* terms_;
  IdVector<RelationId, Relation>* relations_;
  absl::flat_hash_map<std::pair<SymbolId, std::size_t>, RelationId> known_;
  absl::flat_hash_map<std::string, VariableId> variables_;
  IdVector<VariableId, std::string> names_;
};

}  // namespace

Description read_clauses(const std::vector<Expression>& expressions, TermPool& terms,
                         Diagnostics& diagnostics) {
  Description description;
  ClauseReader reader(terms, description.relations);
  for (const Expression& expression : expressions) {
    try {
      description.clauses.push_back(reader.clause(expression));
    } catch (const InputError& error) {
      diagnostics.push_back(error.diagnostics().front());
    }
  }
  return description;
}

Term read_term(const Expression& expression, const TermPool& terms) {
  const Application application(expression);
  const std::optional<SymbolId> functor = terms.find(application.name.text());
  if (!functor) {
    throw InputError(
        error_at(application.name, fmt::format("`{}` does not occur in the rules", application.name.text())));
  }
  std::vector<Term> arguments;
  for (const Expression& argument : application.arguments) arguments.push_back(read_term(argument, terms));
  return terms.compound(*functor, arguments);
}

void add_certain_variables(const Formula& formula, const std::function<bool(const Literal&)>& binds,
                           VariableSet& bound) {
  if (formula.kind == Formula::Kind::literal) {
    if (binds(formula.literal)) add_variables(formula.literal.atom.arguments, bound);
  } else if (formula.kind == Formula::Kind::all) {
    for (const Formula& part : formula.parts) add_certain_variables(part, binds, bound);
  } else {
    VariableSet common(bound.size(), true);
    for (const Formula& part : formula.parts) {
      VariableSet branch = bound;
      add_certain_variables(part, binds, branch);
      for (const VariableId variable : bound.ids()) common[variable] = common[variable] && branch[variable];
    }
    bound = std::move(common);
  }
}

}  // namespace ruletick::gdl
