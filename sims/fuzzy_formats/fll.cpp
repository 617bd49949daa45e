// The FuzzyLite Language: `key: value` lines, in blocks that `InputVariable`, `OutputVariable` and
// `RuleBlock` open.

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "sims/fuzzy_formats/fuzzylite.hpp"
#include "sims/fuzzy_formats/infix.hpp"
#include "sims/fuzzy_formats/vocabulary.hpp"

namespace ruletick::sims {
namespace {

struct FllLine {
  std::string key;  ///< In lower case.
  gdl::Span whole;
  gdl::Span value;
};

using FllBlock = std::vector<FllLine>;

std::vector<FllBlock> blocks_of(const gdl::Source& source) {
  std::vector<FllBlock> blocks(1);
  for (const gdl::Span line : content_lines(source, "#")) {
    const std::size_t colon = line.text().find(':');
    if (colon == std::string_view::npos) reject_at(line, "a line of an .fll file is `KEY: VALUE`");
    std::string key = gdl::lower_case(line.text().substr(0, colon));
    absl::StripAsciiWhitespace(&key);
    if (key == "inputvariable" || key == "outputvariable" || key == "ruleblock") blocks.emplace_back();
    if (key != "description" && key != "engine")
      blocks.back().push_back(
          {key, line, {&source, static_cast<std::uint32_t>(line.begin + colon + 1), line.end}});
  }
  return blocks;
}

[[noreturn]] void reject_key(const FllLine& line, const char* where) {
  reject_at(line.whole, fmt::format("`{}` is not a key {}", line.key, where));
}

bool read_flag(Tokens& tokens) {
  if (tokens.accept("true")) return true;
  if (!tokens.accept("false")) tokens.reject_next("`true` or `false`");
  return false;
}

void read_output_key(Translation& translation, Translation::Variable& output, const FllLine& line,
                     Tokens& tokens) {
  if (line.key == "default") {
    output.set_default(tokens.number());
  } else if (line.key == "lock-previous" || line.key == "lock-valid") {
    if (read_flag(tokens)) warn_of_previous_value(translation, line.whole);
  } else if (line.key == "aggregation" || line.key == "accumulation") {
    if (!tokens.accept("none"))
      output.aggregation = s_norm_named(tokens.word("an s-norm").text(), line.whole);
  } else if (line.key == "defuzzifier") {
    output.defuzzifier = defuzzifier_named(tokens.word("a defuzzifier").text(), line.whole);
    if (!tokens.at_end()) tokens.take();  // A resolution, or what the terms say anyway.
  } else {
    reject_key(line, "of an output");
  }
}

void read_variable_block(Translation& translation, Translation::Variable& variable, const FllBlock& block) {
  for (const FllLine& line : std::span(block).subspan(1)) {
    Tokens tokens(line.value);
    if (line.key == "term") {
      const gdl::Span name = tokens.word("a name");
      add_fuzzylite_term(translation, variable, name,
                         read_term_text(translation, tokens, Dialect::fuzzylite));
    } else if (line.key == "range") {
      const double low = tokens.number();
      variable.set_range(low, tokens.number());
    } else if (line.key == "lock-range") {
      variable.is_clamped = read_flag(tokens);
    } else if (line.key == "enabled") {
      if (!read_flag(tokens)) reject_disabled(line.whole);
    } else if (variable.is_output) {
      read_output_key(translation, variable, line, tokens);
    } else {
      reject_key(line, "of an input");
    }
    tokens.expect_end();
  }
  // fuzzylite weighs each rule by itself, whatever the aggregation.
  if (is_weighted(variable.defuzzifier)) variable.aggregation.reset();
}

void read_operator(const FllLine& line, Tokens& tokens, fuzzy::Operators& operators) {
  if (line.key != "conjunction" && line.key != "disjunction" && line.key != "implication" &&
      line.key != "activation")
    reject_key(line, "of a rule block");
  if (tokens.at_end() || tokens.accept("none") || (line.key == "activation" && tokens.accept("general")))
    return;
  if (tokens.next_is_any({"first", "last", "highest", "lowest", "proportional", "threshold"}))
    reject_at(line.whole, "only the `General` activation is supported, in which every rule takes part");
  const gdl::Span name = tokens.word("a norm");
  if (line.key == "disjunction") {
    operators.disjunction = s_norm_named(name.text(), name);
  } else {
    // Before version 6, the implication was called the activation.
    (line.key == "conjunction" ? operators.conjunction : operators.implication) =
        t_norm_named(name.text(), name);
  }
}

void read_rule_block(Translation& translation, const FllBlock& block) {
  fuzzy::Operators operators;
  std::vector<Translation::Rule> rules;
  bool is_enabled = true;
  for (const FllLine& line : std::span(block).subspan(1)) {
    Tokens tokens(line.value);
    if (line.key == "rule") {
      rules.push_back(read_rule_text(translation, tokens));
    } else if (line.key == "enabled") {
      is_enabled = read_flag(tokens);
    } else {
      read_operator(line, tokens, operators);
    }
    tokens.expect_end();
  }
  if (!is_enabled) return;
  for (Translation::Rule& rule : rules) translation.rules.emplace_back(std::move(rule)).operators = operators;
}

}  // namespace

void read_fll(Translation& translation) {
  const std::vector<FllBlock> blocks = blocks_of(*translation.original);
  if (!blocks.front().empty()) reject_key(blocks.front().front(), "outside a block");
  // A linear term needs all inputs, wherever they stand.
  for (const FllBlock& block : std::span(blocks).subspan(1)) {
    if (block.front().key == "ruleblock") continue;
    Tokens tokens(block.front().value);
    const gdl::Span name = tokens.word("a name");
    tokens.expect_end();
    translation.add_variable(name, std::string(name.text()), block.front().key == "outputvariable");
  }
  for (std::size_t variable = 0; const FllBlock& block : std::span(blocks).subspan(1)) {
    if (block.front().key == "ruleblock") {
      read_rule_block(translation, block);
    } else {
      read_variable_block(translation, translation.variables[variable++], block);
    }
  }
}

}  // namespace ruletick::sims
