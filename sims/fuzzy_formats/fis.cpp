// MATLAB's format: `Key=value` lines under [System], [Input1], ... and [Output1], ..., then [Rules] as rows
// of numbers. Octave and fuzzylite write it too, with hedges as the fractions of those numbers.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/ranges.h>

#include "sims/fuzzy_formats/fuzzylite.hpp"
#include "sims/fuzzy_formats/infix.hpp"
#include "sims/fuzzy_formats/vocabulary.hpp"

namespace ruletick::sims {
namespace {

struct FisSection {
  gdl::Span title;
  std::vector<gdl::Span>
      lines;  ///< Its rules, or what follows each `MF1=`. Files with wrong numbers there exist.
  std::map<std::string, Tokens> values;  ///< By key, in lower case.

  [[nodiscard]] std::optional<Tokens> find(std::string_view key) const {
    const auto found = values.find(gdl::lower_case(key));
    return found == values.end() ? std::nullopt : std::optional(found->second);
  }
  [[nodiscard]] Tokens value(std::string_view key) const {
    if (const std::optional<Tokens> found = find(key)) return *found;
    reject_at(title, fmt::format("{} has no `{}`", title.text(), key));
  }
  void add(gdl::Span key, const Tokens& value, gdl::Span line) {
    const std::string name = gdl::lower_case(key.text());
    if (name == "typereductionmethod" ||
        (name.starts_with("mf") && name.find_first_not_of("0123456789", 2) != std::string::npos))
      reject_at(key, fmt::format("`{}` is not a key of a type-1 system, and no other kind is supported",
                                 key.text()));
    if (name.starts_with("mf")) {
      lines.push_back({line.source, value.next().begin, line.end});
    } else if (!values.try_emplace(name, value).second) {
      reject_at(key, fmt::format("`{}` is stated twice", key.text()));
    }
  }
  /// A count that is too high most often means that the file was cut short.
  void require_count(std::string_view key, std::size_t count) const {
    std::optional<Tokens> stated = find(key);
    const gdl::Span place = stated ? stated->next() : title;
    if (stated && stated->number() > static_cast<double>(count))
      reject_at(place, fmt::format("`{}` is {}, but the file has {}", key, place.text(), count));
  }
};

/// MATLAB takes any text for a name, and the same one twice.
std::string as_symbol(std::string name, const std::string& stand_in, std::set<std::string>& taken) {
  absl::StripAsciiWhitespace(&name);
  const auto is_unfit = [](char c) {
    return absl::ascii_isascii(c) && (!absl::ascii_isgraph(c) || std::strchr("();?\"", c) != nullptr);
  };
  std::ranges::replace_if(name, is_unfit, '_');
  if (name.empty()) name = stand_in;
  std::string unique = name;
  for (std::size_t copy = taken.size() + 1; !taken.insert(gdl::lower_case(unique)).second; ++copy)
    unique = fmt::format("{}_{}", name, copy);
  return unique;
}

class FisReader {
 public:
  explicit FisReader(Translation& translation) : translation_(&translation) {}

  void run() {
    read_sections();
    if (!sections_.contains("system"))
      throw gdl::InputError(translation_->original->name(), "the file has no [System] section");
    const FisSection system = take("system");
    const auto method = [&]<class Method>(const char* key, Method (*named)(std::string_view, gdl::Span),
                                          Method preset) {
      std::optional<Tokens> value = system.find(key);
      if (!value || value->next_is("''")) return preset;
      const gdl::Span place = value->next();
      return named(value->quoted(), place);
    };
    operators_ = {method("AndMethod", t_norm_named, operators_.conjunction),
                  method("OrMethod", s_norm_named, operators_.disjunction),
                  method("ImpMethod", t_norm_named, operators_.implication)};
    const bool is_sugeno = system.find("Type").value_or(Tokens(system.title)).next_is("'sugeno'");
    const fuzzy::Defuzzifier defuzzifier =
        method("DefuzzMethod", defuzzifier_named,
               is_sugeno ? fuzzy::Defuzzifier::weighted_average : fuzzy::Defuzzifier::centroid);
    inputs_ = read_variables("input");
    system.require_count("NumInputs", inputs_);
    system.require_count("NumOutputs", read_variables("output"));
    for (Translation::Variable& output : std::span(translation_->variables).subspan(inputs_)) {
      output.defuzzifier = defuzzifier;
      if (!is_weighted(defuzzifier))
        output.aggregation = method("AggMethod", s_norm_named, fuzzy::SNorm::maximum);
    }
    const FisSection rules = take("rules");
    if (!sections_.empty()) {
      const gdl::Span title = sections_.begin()->second.title;
      reject_at(title, fmt::format("{} is unknown, or a section before it is missing", title.text()));
    }
    system.require_count("NumRules", rules.lines.size());
    for (const gdl::Span line : rules.lines) read_rule(line);
  }

 private:
  void read_sections() {
    FisSection* section = nullptr;
    for (const gdl::Span line : content_lines(*translation_->original, "%#")) {
      Tokens tokens(line);
      if (tokens.accept("[")) {
        const auto [entry, is_new] =
            sections_.try_emplace(gdl::lower_case(tokens.word("a section").text()), FisSection{line});
        if (!is_new) reject_at(line, fmt::format("{} is there twice", line.text()));
        section = &entry->second;
      } else if (section == nullptr) {
        reject_at(line, "a .fis file starts with [System]");
      } else if (gdl::lower_case(section->title.text()).find("rules") != std::string::npos) {
        section->lines.push_back(line);
      } else {
        const gdl::Span key = tokens.word("a key");
        tokens.expect("=");
        section->add(key, tokens, line);
        warn_if_unknown(key, *section);
      }
    }
  }

  /// Most keys have a preset, which would take the place of a misspelt one unseen.
  void warn_if_unknown(gdl::Span key, const FisSection& section) {
    const Tokens word(key);
    const bool is_known = gdl::lower_case(section.title.text()).find("system") != std::string::npos
                              ? word.next_is_any({"Name", "Type", "Version", "NumInputs", "NumOutputs",
                                                  "NumRules", "AndMethod", "OrMethod", "ImpMethod",
                                                  "AggMethod", "DefuzzMethod", "DisableStructuralChecks"})
                              : word.next_is_any({"Name", "Range", "NumMFs", "Enabled", "Default",
                                                  "LockPrevious", "LockRange"}) ||
                                    gdl::lower_case(key.text()).starts_with("mf");
    if (!is_known)
      translation_->warn(
          key, fmt::format("`{}` is not a key of {}, and is ignored", key.text(), section.title.text()));
  }

  FisSection take(const std::string& name) {
    const auto node = sections_.extract(name);
    return node ? std::move(node.mapped()) : FisSection();
  }

  std::size_t read_variables(const std::string& kind) {
    for (std::size_t count = 0;; ++count) {
      const std::string title = fmt::format("{}{}", kind, count + 1);
      if (!sections_.contains(title)) return count;
      const FisSection section = take(title);
      std::string name = section.value("Name").quoted();
      if (double number = 0; absl::SimpleAtod(name, &number) && std::isfinite(number))
        name.insert(name.begin(), '_');
      read_variable(section, translation_->add_variable(section.title, as_symbol(name, title, names_),
                                                        kind == "output"));
    }
  }

  void read_variable(const FisSection& section, Translation::Variable& variable) {
    Tokens range = section.value("Range");
    variable.span = range.next();
    range.expect("[");
    const std::vector<double> ends = range.numbers();
    range.expect("]");
    variable.span = range.since(variable.span);
    if (ends.size() != 2) reject_at(variable.span, "a range is `[LOW HIGH]`, with points for decimals");
    variable.set_range(ends[0], ends[1]);
    // These are fuzzylite's.
    const auto option = [&](const char* key, double preset) {
      std::optional<Tokens> value = section.find(key);
      return value ? value->number() : preset;
    };
    if (option("Enabled", 1) == 0) reject_disabled(section.title);
    if (option("LockPrevious", 0) != 0) warn_of_previous_value(*translation_, section.title);
    variable.is_clamped = option("LockRange", 0) != 0;
    variable.set_default(option("Default", NAN));
    std::set<std::string> names;
    for (const gdl::Span line : section.lines)
      variable.terms.push_back(
          read_term(Tokens(line), fmt::format("mf{}", variable.terms.size() + 1), names));
    section.require_count("NumMFs", variable.terms.size());
  }

  /// `'small':'trimf',[0 0 50]`
  Translation::Term read_term(Tokens tokens, const std::string& key, std::set<std::string>& names) {
    const gdl::Span first = tokens.next();
    const std::string name = tokens.quoted();
    tokens.expect(":");
    const std::string kind = tokens.quoted();
    tokens.expect(",");
    const bool has_brackets = tokens.accept("[");
    const std::string formula =
        kind == "function" ? read_formula(*translation_, tokens, Dialect::fuzzylite) : "";
    const std::vector<double> parameters = tokens.numbers();
    if (has_brackets) tokens.expect("]");
    tokens.expect_end();
    Translation::Term term = formula.empty()
                                 ? term_named(*translation_, kind, parameters, tokens.since(first))
                                 : Translation::Term{.span = tokens.since(first), .value = formula};
    term.name = as_symbol(name, key, names);
    return term;
  }

  std::vector<std::string> hedges_in(double code, bool is_conclusion, gdl::Span place) {
    static const std::map<long, std::vector<std::string>> by_hundredths{{0, {}},
                                                                        {1, {"seldom"}},
                                                                        {5, {"somewhat"}},
                                                                        {20, {"very"}},
                                                                        {30, {hedge_named("extremely")}},
                                                                        {40, {"very", "very"}}};
    const long hundredths = std::lround(100 * (code - std::floor(code)));
    const auto hedges = by_hundredths.find(hundredths);
    if (hedges == by_hundredths.end())
      reject_at(place, "this fraction is no hedge",
                "the hedges are .01 (seldom), .05 (somewhat), .2 (very), .3 (extremely) and .4 (very very)");
    if (hundredths == 30 || (hundredths != 0 && is_conclusion)) {
      translation_->warn(
          place, "hedges are read as fuzzylite 6 reads them, and Octave gives this one another meaning",
          "`convert` the file to .kif to see them; there, `extremely` is Octave's cube");
    }
    return hedges->second;
  }

  /// A term's number, negative for `not`, or 0 to leave the variable out.
  std::optional<Translation::Conclusion> read_code(Tokens& tokens, const Translation::Variable& variable) {
    if (!tokens.next_is_digits() && !tokens.next_is("-"))
      tokens.reject_next(fmt::format("the number of a term of `{}`", variable.name));
    const gdl::Span first = tokens.next();
    const double code = tokens.number();
    const double number = std::floor(std::abs(code));
    if (number == 0) return std::nullopt;
    if (!(number <= static_cast<double>(variable.terms.size())))
      reject_at(tokens.since(first),
                fmt::format("`{}` has no term {}: it has {}", variable.name, number, variable.terms.size()));
    Translation::Conclusion result{variable.name, variable.terms[static_cast<std::size_t>(number) - 1].name,
                                   hedges_in(std::abs(code), variable.is_output, tokens.since(first))};
    // In MATLAB, `not` in a conclusion is the complement of the set.
    if (code < 0 && variable.is_output && result.hedges.empty())
      result.term = fmt::format("not {}", result.term);
    else if (code < 0)
      result.hedges.insert(result.hedges.begin(), "not");
    return result;
  }

  /// `1 -2, 3 (0.5) : 1`, where the last is 1 for `and` and 2 for `or`.
  void read_rule(gdl::Span line) {
    Tokens tokens(line);
    Translation::Rule rule{.span = line, .operators = operators_};
    for (const Translation::Variable& input : std::span(translation_->variables).first(inputs_)) {
      std::optional<Translation::Conclusion> said = read_code(tokens, input);
      if (!said) continue;
      said->hedges.push_back(said->term);
      rule.conditions.push_back(fmt::format("(is {} {})", said->variable, fmt::join(said->hedges, " ")));
    }
    if (tokens.since(line).text().find_first_of("123456789") == std::string_view::npos)
      reject_at(line, "this rule names no input",
                "if it rested on an output, that was lost when the file was written");
    tokens.expect(",");
    for (const Translation::Variable& output : std::span(translation_->variables).subspan(inputs_)) {
      if (auto said = read_code(tokens, output)) rule.conclusions.push_back(std::move(*said));
    }
    tokens.expect("(");
    rule.weight = tokens.number();
    tokens.expect(")");
    tokens.expect(":");
    const gdl::Span place = tokens.next();
    const double connective = tokens.number();
    if (connective != 1 && connective != 2) reject_at(place, "a rule ends with 1 for `and`, or 2 for `or`");
    tokens.expect_end();
    if (connective == 2 && rule.conditions.size() > 1)
      rule.conditions = {fmt::format("(or {})", fmt::join(rule.conditions, " "))};
    translation_->rules.push_back(std::move(rule));
  }

  Translation* translation_;
  std::map<std::string, FisSection> sections_;
  std::set<std::string> names_;
  std::size_t inputs_ = 0;
  fuzzy::Operators operators_;
};

}  // namespace

void read_fis(Translation& translation) { FisReader(translation).run(); }

}  // namespace ruletick::sims
