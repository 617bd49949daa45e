#include "gdl/fuzzy/reader.hpp"

#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/ranges.h>

#include "gdl/extensions/builtins.hpp"

namespace ruletick::fuzzy {
namespace {

using gdl::Application;
using gdl::Expression;
using gdl::first_word;

constexpr std::size_t many = gdl::Builtin::many;

[[noreturn]] void reject(gdl::Span span, std::string message, std::string help = {}) {
  throw gdl::InputError(gdl::error_at(span, std::move(message), std::move(help)));
}

void require_room(std::size_t used, std::size_t limit, const char* things, gdl::Span span) {
  if (used >= limit) reject(span, fmt::format("this passes the limit of {} {}", limit, things));
}

/// The place of a name among some, whatever its letter case.
template <class Names>
std::size_t place_among(const Names& names, std::string_view name, std::string_view what, gdl::Span span) {
  const auto found = std::ranges::find_if(names, [&](std::string_view each) {
    return std::ranges::equal(each, name, {}, absl::ascii_tolower, absl::ascii_tolower);
  });
  if (found != std::ranges::end(names)) return found - std::ranges::begin(names);
  reject(
      span, fmt::format("`{}` is not {}", name, what),
      std::ranges::empty(names) ? "there is none" : fmt::format("choose from: {}", fmt::join(names, ", ")));
}

std::string name_in(const Expression& word) {
  if (word.is_list() || word.is_variable()) reject(word.span, "a name belongs here");
  return unescaped(word.span.text());
}

bool is_conclusion(const Expression& head) {
  return first_word(head) == "is" || ((first_word(head) == "and" || first_word(head) == "not") &&
                                      head.items.size() > 1 && is_conclusion(head.items[1]));
}

/// The first expression that fits, at any depth.
const Expression* find_within(const Expression& expression,
                              const std::function<bool(const Expression&)>& fits) {
  if (fits(expression)) return &expression;
  for (const Expression& item : expression.items) {
    if (const Expression* found = find_within(item, fits)) return found;
  }
  return nullptr;
}

/// A part of a declaration or of a rule that a parenthesis has shut out would be a fact that nothing reads.
void require_not_stray(const Expression& sentence, std::span<const Expression> sentences) {
  static const std::map<std::string, const char*> homes{{"term", "`(input ...)` or `(output ...)`"},
                                                        {"clamped", "`(input ...)` or `(output ...)`"},
                                                        {"unbounded", "`(input ...)`"},
                                                        {"from", "`(input ...)`"},
                                                        {"defuzzifier", "`(output ...)`"},
                                                        {"aggregation", "`(output ...)`"},
                                                        {"default", "`(output ...)`"},
                                                        {"implication", "`(operators ...)`"},
                                                        {"weight", "a rule"}};
  const auto home = homes.find(Application(sentence).lower_name());
  if (home == homes.end()) return;
  const auto names_it = [&](const Expression& word) {
    return !word.is_list() && gdl::lower_case(word.span.text()) == home->first;
  };
  const auto reads_it = [&](const Expression& other) {
    return !is_fuzzy(other) && Application(other).lower_name() != home->first &&
           find_within(other, names_it) != nullptr;
  };
  if (std::ranges::any_of(sentences, reads_it)) return;
  reject(sentence.span, fmt::format("`{}` has no effect here", home->first),
         fmt::format("it belongs inside {}; check the parentheses before it", home->second));
}

class RuleBaseReader {
 public:
  RuleBaseReader(gdl::ExtendedReader& constants, const gdl::TermPool& terms, gdl::Diagnostics& diagnostics)
      : constants_(&constants), terms_(&terms), diagnostics_(&diagnostics) {}

  Draft run(std::span<const Expression> sentences) && {
    const std::size_t faults = diagnostics_->size();
    for (const Expression& sentence : sentences) {
      const std::string word = first_word(sentence);
      if (word == "input" || word == "output") attempt([&] { read_variable(sentence); });
    }
    // A variable that could not be read would be missed by every rule.
    if (diagnostics_->size() != faults) return std::move(draft_);
    for (const Expression& sentence : sentences) {
      const std::string word = first_word(sentence);
      if (word == "operators") {
        attempt([&] { read_operators(sentence); });
      } else if (!is_fuzzy(sentence)) {
        attempt([&] { require_crisp(sentence, sentences); });
      } else if (word != "input" && word != "output" && !attempt([&] { read_rule(sentence); }) &&
                 draft_.base.rules.size() == max_rules) {
        break;
      }
    }
    warn_of_idle_operators(sentences);
    return std::move(draft_);
  }

 private:
  bool attempt(const std::function<void()>& read) {
    try {
      read();
      return true;
    } catch (const gdl::InputError& error) {
      diagnostics_->push_back(error.diagnostics().front());
      return false;
    }
  }

  double number(const Expression& expression) {
    const gdl::Term value = constants_->constant(expression);
    if (!value.is_number())
      reject(expression.span, fmt::format("a number belongs here, not `{}`", expression.span.text()));
    if (std::abs(value.number()) > max_magnitude)
      reject(expression.span, fmt::format("this passes the limit of {} for a number", max_magnitude));
    return value.number();
  }

  /// Of `(OPTION NAME)`. A parameter may give the name.
  template <class Choice>
  Choice choice(const Expression& option, std::span<const std::string_view> names, std::string_view what) {
    Application(option).require(1, 1, fmt::format("({} NAME)", first_word(option)));
    const Expression& name = option.items[1];
    return static_cast<Choice>(place_among(names, terms_->text(constants_->constant(name)), what, name.span));
  }

  void read_variable(const Expression& sentence) {
    const Application declaration(sentence);
    declaration.require(3, many,
                        fmt::format("({} NAME LOW HIGH (term NAME SHAPE)...)", declaration.lower_name()));
    RuleBase& base = draft_.base;
    const Expression& name = declaration.arguments[0];
    require_room(base.variables.size(), max_variables, "variables", name.span);
    const bool is_output = declaration.lower_name() == "output";
    const VariableId id = base.variables.next_id();
    Variable declared{.name = name_in(name),
                      .span = name.span,
                      .kind = is_output ? Variable::Kind::output : Variable::Kind::input,
                      .low = number(declaration.arguments[1]),
                      .high = number(declaration.arguments[2])};
    if (gdl::read_number(name)) reject(name.span, "a name belongs here");
    if (declared.low >= declared.high)
      reject(declaration.arguments[1].span,
             fmt::format("the range from {} to {} is empty", declared.low, declared.high));
    if (!draft_.variables.try_emplace(gdl::lower_case(name.span.text()), id).second)
      reject(name.span, fmt::format("the variable `{}` is declared twice", declared.name));
    Variable& variable = base.variables.emplace_back(std::move(declared));
    std::set<std::string> options;
    for (const Expression& item : declaration.arguments.subspan(3)) {
      const std::string word = Application(item).lower_name();
      if (word == "term") {
        attempt([&] { read_term(id, item); });
      } else if (options.insert(word).second) {
        read_option(id, item);
      } else {
        reject(item.span, fmt::format("`{}` is stated twice", word));
      }
    }
    if (is_output) settle_method(variable, options);
    if (variable.kind == Variable::Kind::input)
      require_room(base.inputs.size(), max_inputs, "inputs", name.span);
    if (variable.kind != Variable::Kind::link) (is_output ? base.outputs : base.inputs).push_back(id);
  }

  void read_option(VariableId id, const Expression& item) {
    using Words = std::vector<std::string_view>;
    Variable& variable = draft_.base.variables[id];
    const bool is_output = variable.kind == Variable::Kind::output;
    const Application option(item);
    const std::string word = option.lower_name();
    place_among(is_output ? Words{"term", "defuzzifier", "aggregation", "default", "clamped"}
                          : Words{"term", "from", "clamped", "unbounded"},
                word, is_output ? "a part of an output" : "a part of an input", option.name);
    if (word == "defuzzifier") {
      variable.defuzzifier = choice<Defuzzifier>(item, defuzzifier_names, "a defuzzifier");
    } else if (word == "aggregation") {
      variable.aggregation = choice<SNorm>(item, s_norm_names, "a way to aggregate");
    } else if (word == "default") {
      option.require(1, 1, "(default NUMBER)");
      variable.fallback = number(option.arguments[0]);
    } else if (word == "from") {
      option.require(1, 1, "(from VALUE)");
      variable.kind = Variable::Kind::link;
      draft_.links[id] = option.arguments.data();
    } else {
      option.require(0, 0, word);
      if (variable.beyond != Variable::Beyond::refused)
        reject(item.span, "an input is `clamped` or `unbounded`, not both");
      variable.beyond = word == "clamped" ? Variable::Beyond::clamped : Variable::Beyond::allowed;
    }
  }

  static void settle_method(Variable& output, const std::set<std::string>& options) {
    const auto formula = std::ranges::find_if(output.terms, [](const Term& term) { return !term.shape; });
    if (formula != output.terms.end() && !options.contains("defuzzifier"))
      output.defuzzifier = Defuzzifier::weighted_average;
    if (is_weighted(output.defuzzifier) && !options.contains("aggregation")) output.aggregation = SNorm::sum;
    if (formula == output.terms.end() || is_weighted(output.defuzzifier)) return;
    reject(formula->span,
           fmt::format("`{}` is a single value, and `{}` needs sets", formula->name,
                       defuzzifier_names.at(index(output.defuzzifier))),
           "give the term a shape, or use `weighted_average`");
  }

  void read_term(VariableId id, const Expression& item) {
    Variable& variable = draft_.base.variables[id];
    const Application declaration(item);
    declaration.require(2, 3, "(term NAME SHAPE)");
    Term term{.name = name_in(declaration.arguments[0]), .span = declaration.arguments[0].span};
    const auto is_namesake = [&](const Term& other) { return absl::EqualsIgnoreCase(other.name, term.name); };
    if (std::ranges::any_of(variable.terms, is_namesake))
      reject(term.span, fmt::format("`{}` has two terms named `{}`", variable.name, term.name));
    const Expression& meaning = declaration.arguments[1];
    if (first_word(meaning) == "value") {
      if (variable.kind != Variable::Kind::output)
        reject(meaning.span, "an input's term is a set; only an output's may be a value");
      require_room(variable.terms.size(), max_rules, "terms", term.span);
      declaration.require(2, 2, "(term NAME (value VALUE))");
      Application(meaning).require(1, 1, "(value VALUE)");
      draft_.values[{id, variable.terms.next_id()}] = &meaning.items[1];
    } else {
      require_room(variable.terms.size(), max_sets, "sets", term.span);
      term.shape = shape(meaning, declaration.arguments.size() == 3 ? number(declaration.arguments[2]) : 1);
    }
    variable.terms.add(std::move(term));
  }

  Shape shape(const Expression& expression, double height) {
    const Application call(expression);
    const std::size_t kind = place_among(shape_forms() | std::views::transform(&ShapeForm::name),
                                         call.name.text(), "a shape, nor `(value ...)`", call.name);
    const ShapeForm& form = shape_forms()[kind];
    call.require(form.count == 0 ? 2 : form.count, form.count == 0 ? 2 * max_points : form.count,
                 fmt::format("({} {})", form.name, form.parameters));
    if (form.count == 0 && call.arguments.size() % 2 != 0) reject(expression.span, "the last point has no y");
    Shape result{.kind = static_cast<Shape::Kind>(kind), .height = height};
    for (const Expression& parameter : call.arguments) result.parameters.push_back(number(parameter));
    if (!result.fault().empty()) reject(expression.span, std::string(result.fault()));
    return result;
  }

  void read_operators(const Expression& sentence) {
    Operators& operators = operators_[sentence.span.source] = {};
    for (const Expression& item : Application(sentence).arguments) {
      const std::size_t which = place_among(std::to_array<std::string_view>({"and", "or", "implication"}),
                                            Application(item).name.text(), "an operator", item.span);
      if (which == 1) {
        operators.disjunction =
            choice<SNorm>(item, std::span(s_norm_names).first(index(SNorm::sum)), "a way to take `or`");
      } else {
        (which == 0 ? operators.conjunction : operators.implication) =
            choice<TNorm>(item, t_norm_names, "a t-norm");
      }
    }
  }

  void warn_of_idle_operators(std::span<const Expression> sentences) {
    std::set<const gdl::Source*> have_rules_to_come;
    for (const Expression& sentence : sentences | std::views::reverse) {
      const std::string word = first_word(sentence);
      if (!is_fuzzy(sentence) || word == "input" || word == "output") continue;
      if (word != "operators") {
        have_rules_to_come.insert(sentence.span.source);
      } else if (have_rules_to_come.erase(sentence.span.source) == 0) {
        diagnostics_
            ->emplace_back(gdl::error_at(
                sentence.span, "these operators hold for no rule",
                "they hold for the rules after them in the same file, until the next `operators`"))
            .severity = gdl::Severity::warning;
      }
    }
  }

  void require_crisp(const Expression& sentence, std::span<const Expression> sentences) {
    for (const Expression& literal : sentence.items) {
      if (first_word(sentence) != "<=" || first_word(literal) != "is") continue;
      reject(literal.span, "this holds to a degree, so its rule must conclude `(is OUTPUT TERM)`",
             "other rules get an output's value from the function `(OUTPUT INPUT...)`");
    }
    const auto has_degree = [&](const Expression& part) {
      return first_word(part) == "is" && part.items.size() > 2 &&
             draft_.variables.contains(gdl::lower_case(part.items[1].span.text()));
    };
    if (const Expression* part = find_within(sentence, has_degree))
      reject(part->span, "this holds to a degree, but it is in no fuzzy rule",
             "a rule is written `(<= (is OUTPUT TERM) CONDITION...)`");
    if (const std::string word = Application(sentence).lower_name(); first_words_.insert(word).second)
      require_not_stray(sentence, sentences);
  }

  void read_rule(const Expression& sentence) {
    RuleBase& base = draft_.base;
    require_room(base.rules.size(), max_rules, "fuzzy rules", sentence.span);
    const bool has_body = first_word(sentence) == "<=";
    const Expression& head = has_body ? sentence.items[1] : sentence;
    Rule rule{.span = sentence.span, .operators = operators_[sentence.span.source]};
    for (const Expression& each :
         first_word(head) == "and" ? Application(head).arguments : std::span(&head, 1))
      rule.conclusions.push_back(conclusion(each));
    for (const Expression& literal :
         std::span(sentence.items).subspan(has_body ? 2 : sentence.items.size())) {
      if (first_word(literal) == "weight" && literal.items.size() == 2) {
        rule.weight *= weight(literal.items[1]);
      } else {
        rule.condition.parts.push_back(condition(literal));
      }
    }
    for (std::size_t i = 0; i < rule.conclusions.size(); ++i)
      base.variables[rule.conclusions[i].variable].conclusions.emplace_back(base.rules.next_id(), i);
    base.rules.add(std::move(rule));
  }

  double weight(const Expression& expression) {
    const double value = number(expression);
    if (value < 0 || value > 1)
      reject(expression.span, fmt::format("a weight lies from 0 to 1, not {}", value));
    return value;
  }

  Hedge power(const Expression& exponent) {
    const Hedge hedge{Hedge::Kind::power, number(exponent)};
    if (hedge.amount <= 0) reject(exponent.span, "a hedge's power must be above 0");
    return hedge;
  }

  Proposition proposition(const Expression& expression) {
    const Application is(expression);
    is.require(2, many, "(is VARIABLE TERM)");
    const auto place = [](const auto& names, const Expression& word, std::string_view what) {
      return place_among(names, name_in(word), what, word.span);
    };
    const auto& variables = draft_.base.variables;
    Proposition result{static_cast<VariableId>(
        place(variables | std::views::transform(&Variable::name), is.arguments[0], "an input or an output"))};
    const Variable& variable = variables[result.variable];
    result.term =
        static_cast<TermId>(place(variable.terms | std::views::transform(&Term::name), is.arguments.back(),
                                  fmt::format("a term of `{}`", variable.name)));
    for (const Expression& word : is.arguments.subspan(1, is.arguments.size() - 2)) {
      result.hedges.push_back(
          first_word(word) == "power" && word.items.size() == 2
              ? power(word.items[1])
              : named_hedges.at(place(named_hedges | std::views::keys, word, "a hedge")).second);
    }
    return result;
  }

  Proposition conclusion(const Expression& expression) {
    if (first_word(expression) != "is")
      reject(expression.span, "a conclusion is written `(is OUTPUT TERM)`",
             "a hedge goes inside it, as in `(is OUTPUT not TERM)`");
    Proposition result = proposition(expression);
    const Variable& variable = draft_.base.variables[result.variable];
    if (variable.kind != Variable::Kind::output)
      reject(expression.span, fmt::format("`{}` is an input, so no rule can conclude it", variable.name),
             "a rule is written `(<= CONCLUSION CONDITION...)`");
    if (is_weighted(variable.defuzzifier) && !result.hedges.empty())
      reject(expression.span,
             fmt::format("a hedge changes a set, and `{}` takes a number from each rule", variable.name),
             "to change the rule's strength, put the hedge around its condition");
    return result;
  }

  Condition condition(const Expression& expression) {
    const Application call(expression);
    const std::string word = call.lower_name();
    if (word == "is") return {.kind = Condition::Kind::is, .proposition = proposition(expression)};
    Condition result{.kind = word == "or" ? Condition::Kind::any : Condition::Kind::all};
    std::span<const Expression> parts = call.arguments;
    const auto* named = std::ranges::find(named_hedges, word, [](const auto& entry) { return entry.first; });
    if (word == "weight" || word == "power") {
      call.require(2, 2, fmt::format("({} NUMBER CONDITION)", word));
      result = {.kind = Condition::Kind::hedged,
                .hedge = word == "power" ? power(parts[0]) : Hedge{Hedge::Kind::weight, weight(parts[0])}};
      parts = parts.subspan(1);
    } else if (named != named_hedges.end()) {
      call.require(1, 1, fmt::format("({} CONDITION)", word));
      result = {.kind = Condition::Kind::hedged, .hedge = named->second};
    } else if (word != "and" && word != "or") {
      reject(call.name,
             fmt::format("`{}` has no degree, so it cannot stand in a fuzzy rule", call.name.text()),
             "a condition is `(is VARIABLE TERM)`, or `and`, `or`, `not` or a hedge of conditions");
    }
    for (const Expression& part : parts) result.parts.push_back(condition(part));
    return result;
  }

  gdl::ExtendedReader* constants_;
  const gdl::TermPool* terms_;
  gdl::Diagnostics* diagnostics_;
  Draft draft_;
  std::set<std::string> first_words_;                  ///< Of the ordinary sentences so far.
  std::map<const gdl::Source*, Operators> operators_;  ///< A choice lasts to the end of its file.
};

}  // namespace

bool is_fuzzy(const Expression& sentence) {
  const std::string word = first_word(sentence);
  return word == "input" || word == "output" || word == "operators" ||
         is_conclusion(word == "<=" && sentence.items.size() > 1 ? sentence.items[1] : sentence);
}

Draft read_rule_base(std::span<const Expression> sentences, gdl::ExtendedReader& constants,
                     const gdl::TermPool& terms, gdl::Diagnostics& diagnostics) {
  return RuleBaseReader(constants, terms, diagnostics).run(sentences);
}

}  // namespace ruletick::fuzzy
