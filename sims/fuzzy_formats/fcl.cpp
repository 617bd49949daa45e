// The Fuzzy Control Language of IEC 61131-7, with what jFuzzyLogic and fuzzylite add to it.

#include <algorithm>

#include <fmt/core.h>

#include "sims/fuzzy_formats/fuzzylite.hpp"
#include "sims/fuzzy_formats/infix.hpp"
#include "sims/fuzzy_formats/vocabulary.hpp"

namespace ruletick::sims {
namespace {

class FclReader {
 public:
  explicit FclReader(Translation& translation)
      : translation_(&translation),
        tokens_({translation.original.get(), 0,
                 static_cast<std::uint32_t>(translation.original->text().size())}) {}

  void run() {
    tokens_.expect("FUNCTION_BLOCK");
    if (!tokens_.next_is_any({"VAR_INPUT", "VAR_OUTPUT", "VAR"})) tokens_.word("a name");
    while (!tokens_.accept("END_FUNCTION_BLOCK")) {
      if (tokens_.next_is_any({"VAR_INPUT", "VAR_OUTPUT"})) {
        read_declarations();
      } else if (tokens_.next_is_any({"FUZZIFY", "DEFUZZIFY"})) {
        read_variable();
      } else if (tokens_.accept("RULEBLOCK")) {
        read_rules();
      } else if (tokens_.next_is_any({"VAR", "OPTION", "OPTIONS"})) {
        while (!tokens_.at_end() && !gdl::lower_case(tokens_.take().text()).starts_with("end_")) continue;
      } else {
        tokens_.reject_next("VAR_INPUT, VAR_OUTPUT, FUZZIFY, DEFUZZIFY, RULEBLOCK or END_FUNCTION_BLOCK");
      }
    }
    if (!tokens_.at_end()) translation_->warn(tokens_.next(), "only the first function block is read");
  }

 private:
  void read_declarations() {
    const bool is_output = gdl::lower_case(tokens_.take().text()) == "var_output";
    while (!tokens_.accept("END_VAR")) {
      do {
        const gdl::Span name = tokens_.word("a variable or END_VAR");
        translation_->add_variable(name, std::string(name.text()), is_output);
      } while (tokens_.accept(","));
      tokens_.expect(":");
      tokens_.word("a type");
      if (tokens_.accept(":=")) tokens_.number();
      tokens_.accept(";");
      if (Tokens ahead = tokens_; ahead.accept("RANGE") && ahead.next_is(":="))
        read_setting(translation_->variables.back());
      tokens_.accept(";");
    }
  }

  /// After a keyword. Writers differ on the mark.
  void read_assignment() {
    if (!tokens_.accept(":")) tokens_.expect(":=");
  }
  gdl::Span setting() {
    read_assignment();
    return tokens_.word("a name");
  }

  void read_variable() {
    const bool is_output = gdl::lower_case(tokens_.take().text()) == "defuzzify";
    const gdl::Span name = tokens_.word("a variable");
    Translation::Variable* variable = translation_->find_variable(name.text());
    if (variable == nullptr || variable->is_output != is_output)
      reject_at(name, fmt::format("`{}` is not declared in {}", name.text(),
                                  is_output ? "VAR_OUTPUT" : "VAR_INPUT"));
    variable->span = name;
    const std::optional<fuzzy::SNorm> accumulation = variable->aggregation;  // Of the rule blocks before.
    bool states_range = false;
    while (!tokens_.accept(is_output ? "END_DEFUZZIFY" : "END_FUZZIFY")) {
      states_range |= tokens_.next_is("RANGE");
      if (tokens_.accept("TERM")) {
        read_term(*variable);
      } else if (!read_setting(*variable) && !(is_output && read_output_setting(*variable))) {
        tokens_.reject_next(is_output ? "TERM, RANGE, METHOD, DEFAULT or END_DEFUZZIFY"
                                      : "TERM, RANGE or END_FUZZIFY");
      }
      tokens_.accept(";");
    }
    // The centre of gravity of singletons is their weighted average.
    const bool has_sets =
        std::ranges::any_of(variable->terms, [](const auto& term) { return term.shape.has_value(); });
    if (!has_sets && variable->defuzzifier == fuzzy::Defuzzifier::centroid)
      variable->defuzzifier = fuzzy::Defuzzifier::weighted_average;
    // fuzzylite, which always states a range, puts ACCU here too, but weighs each rule by itself.
    if (states_range && is_weighted(variable->defuzzifier)) variable->aggregation = accumulation;
  }

  void read_term(Translation::Variable& variable) {
    const gdl::Span name = tokens_.word("a name");
    tokens_.expect(":=");
    const bool is_fuzzylites = is_spelt_by_fuzzylite(tokens_.next().text());
    Translation::Term term;
    if (tokens_.next_is_word() && !tokens_.next_is_digits()) {
      const bool is_difference = tokens_.next_is("DSIGM");
      term =
          read_term_text(*translation_, tokens_, is_fuzzylites ? Dialect::fuzzylite : Dialect::jfuzzylogic);
      if (is_difference && term.shape) warn_if_negative(*term.shape, term.span);
    } else {
      const bool is_singleton = !tokens_.next_is("(");
      std::vector<double> numbers = tokens_.numbers();
      const gdl::Span place = tokens_.since(name);
      if (!is_singleton && numbers.size() % 2 != 0) reject_at(place, "each point is `(X, MEMBERSHIP)`");
      term = term_named(*translation_, is_singleton ? "constant" : "discrete", numbers, place);
      if (is_singleton && !variable.is_output)
        term.shape = {fuzzy::Shape::Kind::rectangle, {numbers[0], numbers[0]}};
    }
    if (is_fuzzylites) {
      add_fuzzylite_term(*translation_, variable, name, std::move(term));
    } else {
      variable.terms.emplace_back(std::move(term)).name = name.text();
    }
  }

  void warn_if_negative(const fuzzy::Shape& difference, gdl::Span place) {
    const std::vector<double>& p = difference.parameters;
    if (p[1] == p[3] && p[1] * (p[2] - p[0]) >= 0) return;
    translation_->warn(
        place, "where the second sigmoid is above the first, the membership is the size of their difference",
        "jFuzzyLogic takes 0 there");
  }

  bool read_setting(Translation::Variable& variable) {
    if (tokens_.accept("RANGE")) {
      tokens_.accept(":=");
      tokens_.expect("(");
      const double low = tokens_.number();
      tokens_.expect("..");
      variable.set_range(low, tokens_.number());
      tokens_.expect(")");
    } else if (tokens_.accept("ENABLED")) {
      if (const gdl::Span value = setting(); gdl::lower_case(value.text()) != "true") reject_disabled(value);
    } else if (tokens_.accept("LOCK")) {
      read_assignment();
      do {
        if (!tokens_.next_is_any({"RANGE", "PREVIOUS"})) tokens_.reject_next("RANGE or PREVIOUS");
        if (tokens_.next_is("PREVIOUS")) warn_of_previous_value(*translation_, tokens_.next());
        variable.is_clamped |= gdl::lower_case(tokens_.take().text()) == "range";
      } while (tokens_.accept("|"));
    } else {
      return false;
    }
    return true;
  }

  bool read_output_setting(Translation::Variable& output) {
    if (tokens_.accept("METHOD")) {
      const gdl::Span name = setting();
      output.defuzzifier = defuzzifier_named(name.text(), name);
    } else if (tokens_.accept("ACCU")) {
      const gdl::Span name = setting();
      output.aggregation = s_norm_named(name.text(), name);
    } else if (tokens_.accept("DEFAULT")) {
      read_assignment();
      if (!tokens_.next_is("NC")) output.set_default(tokens_.number());
      tokens_.accept("|");
      if (tokens_.next_is("NC")) warn_of_previous_value(*translation_, tokens_.take());
    } else {
      return false;
    }
    return true;
  }

  struct Block {
    std::optional<fuzzy::TNorm> conjunction;
    std::optional<fuzzy::SNorm> disjunction;
    fuzzy::TNorm implication = fuzzy::TNorm::minimum;
    std::optional<fuzzy::SNorm> accumulation;
    bool is_enabled = true;

    /// One of `and` and `or` implies the other, by De Morgan's law.
    [[nodiscard]] fuzzy::Operators operators() const {
      const fuzzy::SNorm any =
          disjunction.value_or(static_cast<fuzzy::SNorm>(conjunction.value_or(fuzzy::TNorm::minimum)));
      const auto dual = any == fuzzy::SNorm::sum ? fuzzy::TNorm::minimum : static_cast<fuzzy::TNorm>(any);
      return {conjunction.value_or(dual), any, implication};
    }
  };

  void read_block_setting(Block& block) {
    const std::string key = gdl::lower_case(tokens_.take().text());
    const gdl::Span name = setting();
    const std::string word = gdl::lower_case(name.text());
    if (word == "none") return;
    if (key == "enabled") block.is_enabled = word != "false";
    if (key == "and") block.conjunction = t_norm_named(word, name);
    if (key == "or") block.disjunction = s_norm_named(word, name);
    if (key == "act") block.implication = t_norm_named(word, name);
    // The standard's NSUM divides the whole sum by one number, which no defuzzifier notices.
    if (key == "accu") block.accumulation = word == "nsum" ? fuzzy::SNorm::sum : s_norm_named(word, name);
  }

  void read_rules() {
    const auto is_setting = [&] { return tokens_.next_is_any({"AND", "OR", "ACT", "ACCU", "ENABLED"}); };
    if (!is_setting() && !tokens_.next_is_any({"RULE", "END_RULEBLOCK"})) tokens_.word("a name");
    Block block;
    std::vector<Translation::Rule> rules;
    while (!tokens_.accept("END_RULEBLOCK")) {
      if (is_setting()) {
        read_block_setting(block);
      } else {
        if (!tokens_.accept("RULE")) tokens_.reject_next("AND, OR, ACT, ACCU, RULE or END_RULEBLOCK");
        if (!tokens_.next_is(":")) tokens_.word("the rule's number");
        tokens_.expect(":");
        rules.push_back(read_rule_text(*translation_, tokens_));
      }
      tokens_.accept(";");
    }
    if (!block.is_enabled) return;
    for (Translation::Rule& rule : rules) {
      if (block.accumulation) accumulate(rule, *block.accumulation);
      translation_->rules.emplace_back(std::move(rule)).operators = block.operators();
    }
  }

  void accumulate(const Translation::Rule& rule, fuzzy::SNorm norm) {
    for (const Translation::Conclusion& conclusion : rule.conclusions) {
      Translation::Variable* output = translation_->find_variable(conclusion.variable);
      if (output != nullptr && std::exchange(output->aggregation, norm).value_or(norm) != norm)
        reject_at(rule.span,
                  fmt::format("`{}` is accumulated in two ways; give its blocks one ACCU", output->name));
    }
  }

  Translation* translation_;
  Tokens tokens_;
};

}  // namespace

void read_fcl(Translation& translation) { FclReader(translation).run(); }

}  // namespace ruletick::sims
