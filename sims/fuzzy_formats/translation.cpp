#include "sims/fuzzy_formats/translation.hpp"

#include <algorithm>
#include <cmath>

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include "sims/fuzzy_formats/fuzzylite.hpp"
#include "sims/fuzzy_formats/tokens.hpp"

namespace ruletick::sims {
namespace {

std::pair<double, double> span_of_terms(const Translation::Variable& variable) {
  std::vector<double> places;
  for (const Translation::Term& term : variable.terms) {
    if (double value = 0; absl::SimpleAtod(term.value, &value)) places.push_back(value);
    if (term.shape && term.shape->fault().empty())
      places.insert(places.end(), {term.shape->extent().first, term.shape->extent().second});
  }
  if (places.empty()) return {0, 1};
  const auto [low, high] = std::ranges::minmax(places);
  return low < high ? std::pair(low, high) : std::pair(low - 1, high + 1);
}

std::string meaning_of(const Translation::Term& term) {
  if (!term.shape) return fmt::format("(value {})", term.value);
  return fmt::format("({} {}){}", fuzzy::shape_forms()[index(term.shape->kind)].name,
                     fmt::join(term.shape->parameters, " "),
                     term.shape->height == 1 ? "" : fmt::format(" {}", term.shape->height));
}

class KifWriter {
 public:
  explicit KifWriter(const Translation& translation) : original_(translation.original) {
    const gdl::Span start{.source = original_.get()};
    line(start,
         fmt::format("; Converted from {:?}.", std::filesystem::path(original_->name()).filename().string()));
    line(start, "(use fuzzy)");
    for (const Translation::Variable& variable : translation.variables) add(variable);
    for (const Translation::Rule& rule : translation.rules) add(rule);
  }

  std::shared_ptr<const gdl::Source> source() && {
    return std::make_shared<gdl::Source>(original_, fmt::format("{}\n", fmt::join(lines_, "\n")),
                                         std::move(origins_));
  }

 private:
  void line(gdl::Span origin, std::string_view text) {
    origins_.push_back(origin);
    lines_.push_back(fuzzy::escaped(text));
  }

  void add(const Translation::Variable& variable) {
    // A weighted output needs no range, and files give it an empty one.
    const bool is_idle = is_weighted(variable.defuzzifier) && variable.range &&
                         variable.range->first == variable.range->second;
    const auto [low, high] = (is_idle ? std::nullopt : variable.range).value_or(span_of_terms(variable));
    std::string head =
        fmt::format("({} {} {} {}", variable.is_output ? "output" : "input", variable.name, low, high);
    if (variable.range && variable.is_clamped) head += " clamped";
    if (!variable.range && !variable.is_output) head += " unbounded";
    line(variable.span, "");
    line(variable.span, head);
    const auto option = [&](const char* name, const auto& value) {
      line(variable.span, fmt::format("  ({} {})", name, value));
    };
    if (variable.is_output) option("defuzzifier", fuzzy::defuzzifier_names.at(index(variable.defuzzifier)));
    if (variable.is_output && variable.aggregation)
      option("aggregation", fuzzy::s_norm_names.at(index(*variable.aggregation)));
    if (variable.fallback) option("default", *variable.fallback);
    for (const Translation::Term& term : variable.terms)
      line(term.span, fmt::format("  (term {} {})", term.name, meaning_of(term)));
    lines_.back() += ')';
  }

  void add(const Translation::Rule& rule) {
    if (rule.conclusions.empty()) return;
    if (std::exchange(operators_, rule.operators) != rule.operators) {
      const auto [all, any, implication] = rule.operators;
      line(rule.span, "");
      line(rule.span,
           fmt::format("(operators (and {}) (or {}) (implication {}))", fuzzy::t_norm_names.at(index(all)),
                       fuzzy::s_norm_names.at(index(any)), fuzzy::t_norm_names.at(index(implication))));
    }
    std::vector<std::string> heads;
    std::vector<std::string> body = rule.conditions;
    double weight = rule.weight;
    const auto finish = [&] {
      if (heads.empty()) return;
      const std::string rest = weight == 1 ? "" : fmt::format(" (weight {})", weight);
      line(rule.span, fmt::format("(<= {}{}{}{})", conjunction(std::exchange(heads, {})),
                                  body.empty() ? "" : " ", fmt::join(body, " "), rest));
    };
    for (const Translation::Conclusion& conclusion : rule.conclusions) {
      if (!conclusion.hedges.empty()) finish();
      for (const std::string& hedge : conclusion.hedges | std::views::reverse) {
        if (weight != 1) body = {fmt::format("(weight {} {})", std::exchange(weight, 1), conjunction(body))};
        body = {fmt::format("({} {})", hedge, conjunction(body))};
      }
      heads.push_back(fmt::format("(is {} {})", conclusion.variable, conclusion.term));
    }
    finish();
  }

  static std::string conjunction(const std::vector<std::string>& parts) {
    return parts.size() == 1 ? parts.front() : fmt::format("(and {})", fmt::join(parts, " "));
  }

  std::shared_ptr<const gdl::Source> original_;
  std::vector<std::string> lines_;
  std::vector<gdl::Span> origins_;
  std::optional<fuzzy::Operators> operators_;
};

}  // namespace

void Translation::Variable::set_range(double low, double high) {
  range = std::isinf(low) || std::isinf(high) ? std::nullopt : std::optional(std::pair(low, high));
}

void Translation::Variable::set_default(double value) {
  fallback = std::isnan(value) ? std::nullopt : std::optional(value);
}

Translation::Variable& Translation::add_variable(gdl::Span span, std::string name, bool is_output) {
  if (variables.size() == fuzzy::max_variables)
    reject_at(span, fmt::format("this passes the limit of {} variables", fuzzy::max_variables));
  return variables.emplace_back(Variable{.span = span, .name = std::move(name), .is_output = is_output});
}

Translation::Variable* Translation::find_variable(std::string_view name) {
  const auto found = std::ranges::find(variables, gdl::lower_case(name), [](const Variable& variable) {
    return gdl::lower_case(variable.name);
  });
  return found == variables.end() ? nullptr : &*found;
}

void Translation::warn(gdl::Span span, std::string message, std::string help) {
  constexpr std::size_t most_warnings = 100;
  if (warnings.size() == most_warnings ||
      std::ranges::count(warnings, message, &gdl::Diagnostic::message) > 0)
    return;
  warnings.emplace_back(gdl::error_at(span, std::move(message), std::move(help))).severity =
      gdl::Severity::warning;
}

std::shared_ptr<const gdl::Source> Translation::to_kif() const { return KifWriter(*this).source(); }

auto reader_for(const std::filesystem::path& path) -> void (*)(Translation&) {
  const std::string extension = gdl::lower_case(path.extension().string());
  if (extension == ".fis") return read_fis;
  if (extension == ".fcl") return read_fcl;
  return extension == ".fll" ? read_fll : nullptr;
}

Translation translate(const gdl::Source& original, void (*read)(Translation&)) {
  const std::string& name = original.name();
  if (original.text().find('\0') != std::string_view::npos)
    throw gdl::InputError(name, "the file is binary or UTF-16; save it as UTF-8 text");
  // No-break spaces come with text that is pasted from a web page.
  Translation translation{.original = std::make_shared<gdl::Source>(
                              name, absl::StrReplaceAll(std::string(original.text()), {{"\u00A0", " "}}))};
  read(translation);
  if (std::ranges::none_of(translation.variables, &Translation::Variable::is_output))
    throw gdl::InputError(name, "the controller has no output");
  keep_fuzzylite_inverses(translation);
  return translation;
}

}  // namespace ruletick::sims
