#include "gdl/fuzzy/rule_base.hpp"

#include <charconv>

#include <absl/strings/ascii.h>
#include <fmt/ranges.h>

#include "gdl/fuzzy/formulas.hpp"

namespace ruletick::fuzzy {
namespace {

std::string word_for(Hedge hedge) {
  for (const auto& [name, named] : named_hedges) {
    if (named == hedge) return std::string(name);
  }
  return fmt::format("{} {}", hedge.kind == Hedge::Kind::power ? "power" : "weight", hedge.amount);
}

std::string text_of(const RuleBase& base, const Condition& condition, bool is_inner) {
  if (condition.kind == Condition::Kind::is) return base.text(condition.proposition);
  if (condition.kind == Condition::Kind::hedged)
    return fmt::format("{} ({})", word_for(condition.hedge), text_of(base, condition.parts.front(), false));
  const bool is_all = condition.kind == Condition::Kind::all;
  if (condition.parts.empty()) return is_all ? "anything" : "nothing";
  if (condition.parts.size() == 1) return text_of(base, condition.parts.front(), is_inner);
  std::vector<std::string> parts;
  parts.reserve(condition.parts.size());
  for (const Condition& part : condition.parts) parts.push_back(text_of(base, part, true));
  const std::string text = fmt::to_string(fmt::join(parts, is_all ? " and " : " or "));
  return is_inner ? fmt::format("({})", text) : text;
}

}  // namespace

std::string escaped(std::string_view name) {
  std::string symbol;
  for (const unsigned char byte : name)
    symbol +=
        absl::ascii_isascii(byte) ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:X}", byte);
  return symbol;
}

std::string unescaped(std::string_view symbol) {
  std::string name;
  while (!symbol.empty()) {
    unsigned char byte = 0;
    if (symbol.front() == '%' && symbol.size() >= 3) std::from_chars(&symbol[1], symbol.data() + 3, byte, 16);
    name += absl::ascii_isascii(byte) ? symbol.front() : static_cast<char>(byte);
    symbol.remove_prefix(absl::ascii_isascii(byte) ? 1 : 3);
  }
  return name;
}

std::vector<Proposition> Condition::propositions() const {
  if (kind == Kind::is) return {proposition};
  std::vector<Proposition> all;
  for (const Condition& part : parts) std::ranges::move(part.propositions(), std::back_inserter(all));
  return all;
}

std::string RuleBase::text(const Proposition& proposition) const {
  std::string result = variables[proposition.variable].name + " is ";
  for (const Hedge hedge : proposition.hedges) result.append(word_for(hedge)).append(" ");
  return result + term(proposition).name;
}

std::string RuleBase::text(const Rule& rule) const {
  const auto each = [&](const Proposition& conclusion) { return text(conclusion); };
  return fmt::format("if {} then {}{}", text_of(*this, rule.condition, false),
                     fmt::join(rule.conclusions | std::views::transform(each), " and "),
                     rule.weight == 1 ? "" : fmt::format(" with {}", rule.weight));
}

double RuleBase::membership(const Proposition& proposition, double x) const {
  const std::optional<Shape>& shape = term(proposition).shape;
  return shape ? hedged<double>(proposition.hedges, shape->at(x)) : 0;
}

}  // namespace ruletick::fuzzy
