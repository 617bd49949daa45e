#include "sims/fuzzy_formats/infix.hpp"

#include <map>

#include <fmt/ranges.h>

#include "sims/fuzzy_formats/vocabulary.hpp"

namespace ruletick::sims {
namespace {

constexpr int max_infix_depth = 60;

void require_shallow(const Tokens& tokens, int depth) {
  if (depth > max_infix_depth)
    reject_at(tokens.next(), fmt::format("this is nested deeper than the limit of {}", max_infix_depth));
}

std::string applied(std::string_view operation, const std::vector<std::string>& operands) {
  return operands.size() == 1 ? operands.front()
                              : fmt::format("({} {})", operation, fmt::join(operands, " "));
}

Translation::Conclusion read_proposition(Tokens& tokens) {
  Translation::Conclusion result{.variable = std::string(tokens.word("a variable").text())};
  tokens.expect("is");
  gdl::Span word = tokens.word("a term");
  // A term may have a hedge's name.
  while (!hedge_named(word.text()).empty() && tokens.next_is_word() &&
         !tokens.next_is_any({"and", "or", "then", "with", "rule", "end_ruleblock"})) {
    result.hedges.push_back(hedge_named(word.text()));
    word = tokens.take();
  }
  result.term = word.text();
  return result;
}

bool has_term(Translation& translation, std::string_view variable, std::string_view term) {
  const Translation::Variable* found = translation.find_variable(variable);
  return found != nullptr && std::ranges::any_of(found->terms, [&](const Translation::Term& each) {
           return gdl::lower_case(each.name) == term;
         });
}

std::vector<std::string> read_conditions(Translation& translation, Tokens& tokens, int depth);

std::string read_condition(Translation& translation, Tokens& tokens, int depth) {
  require_shallow(tokens, depth);
  if (tokens.accept("not")) return fmt::format("(not {})", read_condition(translation, tokens, depth + 1));
  if (tokens.accept("(")) {
    std::string inner = applied("and", read_conditions(translation, tokens, depth + 1));
    tokens.expect(")");
    return inner;
  }
  auto [variable, term, words] = read_proposition(tokens);
  if (term == "any" && translation.find_variable(variable) != nullptr &&
      !has_term(translation, variable, term)) {
    std::string always = "(and)";
    for (const std::string& hedge : words | std::views::reverse)
      always = fmt::format("({} {})", hedge, always);
    return always;
  }
  words.push_back(term);
  return fmt::format("(is {} {})", variable, fmt::join(words, " "));
}

/// All of them must hold. `and` binds more tightly than `or`.
std::vector<std::string> read_conditions(Translation& translation, Tokens& tokens, int depth) {
  std::vector<std::string> alternatives;
  std::vector<std::string> all;
  do {
    all = {read_condition(translation, tokens, depth)};
    // fuzzylite, which agrees with the standard, writes it in small letters.
    if (!alternatives.empty() && tokens.next().text() == "AND") {
      translation.warn(tokens.next(), "AND binds more tightly than OR, as the standard says",
                       "jFuzzyLogic reads from left to right; parentheses make the rule the same in both");
    }
    while (tokens.accept("and")) all.push_back(read_condition(translation, tokens, depth));
    alternatives.push_back(applied("and", all));
  } while (tokens.accept("or"));
  return alternatives.size() == 1 ? all : std::vector{applied("or", alternatives)};
}

class FormulaReader {
 public:
  FormulaReader(Tokens& tokens, bool has_x, Dialect dialect)
      : tokens_(&tokens), has_x_(has_x), dialect_(dialect) {}

  std::string sum(int depth) {
    return chain({"+", "-"}, [&] { return chain({"*", "/"}, [&] { return factor(depth); }); });
  }

 private:
  std::string chain(std::initializer_list<std::string_view> operations,
                    const std::function<std::string()>& operand) {
    std::string_view operation;
    std::vector<std::string> operands{operand()};
    while (tokens_->next_is_any(operations)) {
      if (!tokens_->next_is(operation) || operation == "/") operands = {applied(operation, operands)};
      operation = tokens_->take().text();
      operands.push_back(operand());
    }
    return applied(operation, operands);
  }

  std::string factor(int depth) {
    require_shallow(*tokens_, depth);
    if (tokens_->accept("-")) return fmt::format("(- {})", factor(depth + 1));
    const std::string base = primary(depth);
    return tokens_->accept("^") ? fmt::format("(pow {} {})", base, factor(depth + 1)) : base;
  }

  std::string primary(int depth) {
    require_shallow(*tokens_, depth);
    if (tokens_->accept("~")) return fmt::format("(- {})", primary(depth + 1));
    if (tokens_->accept("(")) {
      std::string inner = sum(depth + 1);
      tokens_->expect(")");
      return inner;
    }
    const gdl::Span name =
        tokens_->next_is_digits() ? tokens_->take() : tokens_->word("a number, a variable or a function");
    if (!tokens_->accept("(")) return name.text() == "x" && !has_x_ ? "?strength" : std::string(name.text());
    std::vector<std::string> arguments{sum(depth + 1)};
    while (tokens_->accept(",")) arguments.push_back(sum(depth + 1));
    tokens_->expect(")");
    // The others have the same names in KIF, or are unknown there too.
    static const std::map<std::string, std::string_view> respelt{{"fabs", "(abs {})"},
                                                                 {"ln", "(log {})"},
                                                                 {"atan2", "(atan {})"},
                                                                 {"log10", "(/ (log {}) (log 10))"},
                                                                 {"log1p", "(log (+ 1 {}))"},
                                                                 {"gt", "(if (> {}) 1 0)"},
                                                                 {"ge", "(if (>= {}) 1 0)"},
                                                                 {"lt", "(if (< {}) 1 0)"},
                                                                 {"le", "(if (=< {}) 1 0)"},
                                                                 {"eq", "(if (= (- {}) 0) 1 0)"},
                                                                 {"neq", "(if (= (- {}) 0) 0 1)"}};
    const std::string word = gdl::lower_case(name.text());
    const auto form = respelt.find(word == "log" && dialect_ == Dialect::jfuzzylogic ? "log10" : word);
    if (form == respelt.end()) return fmt::format("({} {})", name.text(), fmt::join(arguments, " "));
    return fmt::format(fmt::runtime(form->second), fmt::join(arguments, " "));
  }

  Tokens* tokens_;
  bool has_x_;
  Dialect dialect_;
};

}  // namespace

std::string hedge_named(std::string_view name) {
  std::string word = gdl::lower_case(name);
  if (word == "extremely") return "indeed";  // fuzzylite's sharpens the contrast, where ours is a cube.
  return word == "not" || word == "very" || word == "somewhat" || word == "seldom" ? word : "";
}

Translation::Rule read_rule_text(Translation& translation, Tokens& tokens) {
  const gdl::Span first = tokens.next();
  tokens.expect("if");
  Translation::Rule rule{.conditions = read_conditions(translation, tokens, 0)};
  std::erase(rule.conditions, "(and)");
  tokens.expect("then");
  do {
    const bool is_enclosed = tokens.accept("(");
    rule.conclusions.push_back(read_proposition(tokens));
    if (is_enclosed) tokens.expect(")");
  } while (tokens.accept("and") || tokens.accept(","));
  if (tokens.accept("with")) rule.weight = tokens.number();
  rule.span = tokens.since(first);
  return rule;
}

std::string read_formula(Translation& translation, Tokens& tokens, Dialect dialect) {
  return FormulaReader(tokens, translation.find_variable("x") != nullptr, dialect).sum(0);
}

Translation::Term read_term_text(Translation& translation, Tokens& tokens, Dialect dialect) {
  const gdl::Span kind = tokens.word("a shape");
  if (gdl::lower_case(kind.text()) != "function") {
    std::vector<double> parameters = tokens.numbers();
    // Half the width and then the centre.
    if (dialect == Dialect::jfuzzylogic && gdl::lower_case(kind.text()) == "cosine" && parameters.size() == 2)
      parameters = {parameters[1], 2 * parameters[0]};
    return term_named(translation, kind.text(), std::move(parameters), tokens.since(kind));
  }
  std::string value = read_formula(translation, tokens, dialect);
  return {.span = tokens.since(kind), .value = std::move(value)};
}

}  // namespace ruletick::sims
