#include "gdl/clause_reader.hpp"

#include <algorithm>
#include <array>
#include <charconv>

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

}  // namespace

Application::Application(const Expression& expression) : name(expression.span) {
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

void Application::require(std::size_t least, std::size_t most, std::string_view form) const {
  if (arguments.size() >= least && arguments.size() <= most) return;
  const bool too_few = arguments.size() < least;
  const std::size_t wanted = too_few ? least : most;
  const char* bound = too_few ? "at least " : "at most ";
  throw InputError(
      error_at(name,
               fmt::format("`{}` takes {}{} argument{}, not {}", name.text(), least == most ? "" : bound,
                           wanted, wanted == 1 ? "" : "s", arguments.size()),
               form.empty() ? "" : fmt::format("write `{}`, and check the parentheses around it", form)));
}

std::string first_word(const Expression& expression) {
  return expression.items.empty() ? std::string() : lower_case(expression.items.front().span.text());
}

ClauseReader::ClauseReader(TermPool& terms, Description& description)
    : terms_(&terms), description_(&description) {
  for (const Keyword& word : keywords)
    description.relations.add({.name = std::string(word.name), .arity = word.arity});
}

void ClauseReader::start_clause() {
  variables_.clear();
  names_.clear();
}

Clause ClauseReader::clause(const Expression& sentence) {
  start_clause();
  const Application rule(sentence);
  if (rule.name.text() != "<=") return {.head = head(sentence), .variables = names_};
  if (rule.arguments.empty()) throw InputError(error_at(sentence.span, "this rule has no head"));
  Clause result{.head = head(rule.arguments.front())};
  for (const Expression& part : rule.arguments.subspan(1)) result.body.parts.push_back(formula(part, false));
  result.variables = names_;
  return result;
}

Atom ClauseReader::head(const Expression& expression) {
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

Formula ClauseReader::formula(const Expression& expression, bool negated) {
  const Application application(expression);
  const std::string name = application.lower_name();
  if (name == "not") {
    application.require(1, 1, "(not LITERAL)");
    return formula(application.arguments.front(), !negated);
  }
  if (name == "or") {
    Formula result{.kind = negated ? Formula::Kind::all : Formula::Kind::any};
    for (const Expression& part : application.arguments) result.parts.push_back(formula(part, negated));
    return result;
  }
  if (name == "distinct") {
    application.require(2, 2, "(distinct TERM TERM)");
    return Formula::of({negated ? Literal::Kind::same : Literal::Kind::distinct,
                        {.arguments = patterns(application.arguments), .span = expression.span}});
  }
  return Formula::of({negated ? Literal::Kind::negative : Literal::Kind::positive, atom(expression)});
}

Atom ClauseReader::atom(const Expression& expression) {
  const Application application(expression);
  return {.relation = relation(application),
          .arguments = patterns(application.arguments),
          .span = expression.span};
}

RelationId ClauseReader::relation(const Application& application) {
  const SymbolId name = terms_->intern(application.name.text());
  const auto* word = std::ranges::find(keywords, application.lower_name(), &Keyword::name);
  if (word != keywords.end()) {
    application.require(word->arity, word->arity, word->form);
    return static_cast<RelationId>(word - keywords.begin());
  }
  const std::size_t arity = application.arguments.size();
  const auto [entry, added] = known_.try_emplace({name, arity}, description_->relations.next_id());
  if (added) description_->relations.add({.name = terms_->spelling(name), .arity = arity});
  return entry->second;
}

std::vector<Pattern> ClauseReader::patterns(std::span<const Expression> expressions) {
  std::vector<Pattern> result;
  for (const Expression& expression : expressions)
    result.emplace_back(pattern(expression)).span = expression.span;
  return result;
}

Pattern ClauseReader::pattern(const Expression& expression) {
  if (expression.is_variable()) {
    const auto [entry, added] = variables_.try_emplace(lower_case(expression.span.text()), names_.next_id());
    if (added) names_.emplace_back(expression.span.text());
    return Pattern::of(entry->second);
  }
  const Application application(expression);
  const SymbolId functor = terms_->intern(application.name.text());
  return Pattern::of(functor, patterns(application.arguments), *terms_);
}

Term read_term(const Expression& expression, const TermPool& terms) {
  if (const std::optional<Term> number = terms.has_numbers() ? read_number(expression) : std::nullopt)
    return *number;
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

std::optional<Term> read_number(const Expression& word) {
  std::string_view text = word.span.text();
  if (text.starts_with('+')) text.remove_prefix(1);
  // `inf` and `nan` are names.
  if (text.find_first_not_of("0123456789.+-eE") != std::string_view::npos) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc::invalid_argument || end != text.end()) return std::nullopt;
  if (error != std::errc())
    throw InputError(error_at(word.span, "this number is beyond the range of 64 bits"));
  return Term(value);
}

}  // namespace ruletick::gdl
