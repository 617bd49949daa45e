#include "sims/patterns/rule_string.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "sims/patterns/lines.hpp"

namespace ruletick::sims {
namespace {

using Family = Automaton::Family;
using Neighbourhood = Automaton::Neighbourhood;
using Kind = gdl::Axis::Kind;

constexpr const char* digits = "0123456789";

std::string normalised(std::string_view text) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(std::string(text)), {{" ", ""}, {"\t", ""}, {"_", "/"}});
}

/// The digits that stand for birth, for survival and for the number of states.
struct Fields {
  std::optional<std::string> birth;
  std::optional<std::string> survival;
  std::optional<std::string> states;
};

/// Cuts at each slash and before each letter: `b2s/3` gives `b2`, `s` and `3`.
std::vector<std::string> parts_of(const std::string& rule) {
  std::vector<std::string> parts(1);
  for (const char c : rule) {
    if (c == '/' || (absl::ascii_isalpha(c) && !parts.back().empty())) parts.emplace_back();
    if (c != '/') parts.back() += c;
  }
  return parts;
}

/// A part with a letter is what the letter says. The others fill survival, birth and states in that order.
std::optional<Fields> fields_of(const std::string& rule) {
  if (only(rule, digits) || !only(rule, "0123456789/bscg")) return std::nullopt;
  Fields fields;
  const std::array in_order{&fields.survival, &fields.birth, &fields.states};
  std::vector<std::string> bare;
  for (const std::string& part : parts_of(rule)) {
    if (only(part, digits)) {
      bare.push_back(part);
      continue;
    }
    // In `B3/S2c3` the `c` follows a count, as in Hensel's notation, and starts no number of states.
    if (part[0] == 'c' && !absl::StrContains(rule, "/c")) return std::nullopt;
    std::optional<std::string>& field =
        *in_order[std::min<std::size_t>(std::string_view("sb").find(part[0]), 2)];
    if (field) return std::nullopt;
    field = part.substr(1);
  }
  for (const std::string& part : bare) {
    const auto* const field = std::ranges::find_if(in_order, [](const auto* f) { return !f->has_value(); });
    if (field == in_order.end()) return std::nullopt;
    **field = part;
  }
  if (!fields.birth && !fields.survival) return std::nullopt;
  return fields;
}

std::vector<int> counts_of(const std::string& text) {
  std::vector<int> counts;
  for (int count = 0; count <= 9; ++count) {
    if (absl::StrContains(text, digits[count])) counts.push_back(count);
  }
  return counts;
}

int neighbours_in(Neighbourhood neighbourhood) {
  if (neighbourhood == Neighbourhood::moore) return 8;
  return neighbourhood == Neighbourhood::hexagonal ? 6 : 4;
}

/// Leaves the counts and the number of states unchecked.
std::optional<Automaton> parse_life_like(std::string rule) {
  Automaton automaton;
  if (rule.ends_with('v') || rule.ends_with('h')) {
    automaton.neighbourhood = rule.back() == 'v' ? Neighbourhood::von_neumann : Neighbourhood::hexagonal;
    rule.pop_back();
  }
  const std::optional<Fields> fields = fields_of(rule);
  if (!fields) return std::nullopt;
  automaton.birth = counts_of(fields->birth.value_or(""));
  automaton.survival = counts_of(fields->survival.value_or(""));
  if (!absl::SimpleAtoi(fields->states.value_or("2"), &automaton.states)) automaton.states = 0;
  return automaton;
}

/// Empty if there is none.
std::string fault_in(const Automaton& automaton) {
  const int most = neighbours_in(automaton.neighbourhood);
  const auto too_many = [&](int count) { return count > most; };
  if (std::ranges::any_of(automaton.birth, too_many) || std::ranges::any_of(automaton.survival, too_many))
    return fmt::format("counts more than the {} neighbours that a cell has", most);
  if (automaton.states < 2 || automaton.states > max_states)
    return fmt::format("needs a number of states from 2 to {}", max_states);
  return {};
}

const char* kind_of(const std::string& rule) {
  if (rule.starts_with("map")) return "a MAP rule";
  if (rule.size() > 1 && absl::ascii_isdigit(rule[1])) {
    if (rule[0] == 'r' && absl::StrContains(rule, ',')) return "a Larger than Life rule";
    if (rule[0] == 'w' && only(rule.substr(1), digits)) return "a one-dimensional Wolfram rule";
  }
  if (only(rule, "0123456789/bsh-aceijknqrtwyz") && rule.find_first_of(digits) != std::string::npos &&
      rule.find_first_of("aeijknqrtwyzc") != std::string::npos && absl::StrContains("0123456789/bs", rule[0]))
    return "a non-totalistic rule";
  return nullptr;
}

[[noreturn]] void refuse_grid(std::string_view suffix, std::string_view why) {
  throw std::invalid_argument(fmt::format("the grid `:{}` {}", suffix, why));
}

std::int64_t side_of(std::string_view suffix, const std::string& text) {
  const std::size_t sign = std::min(text.find_first_of("+-"), text.size());
  const std::string size = text.substr(0, sign);
  const std::string shift = text.substr(std::min(sign + 1, text.size()));
  if (!only(size, digits) || !only(shift, digits))
    refuse_grid(suffix, "is not of the form `:P30,20` or `:T30,20`");
  if (!only(shift, "0")) refuse_grid(suffix, "has shifted edges, which are not supported");
  std::int64_t length = 0;
  if (!size.empty() && (!absl::SimpleAtoi(size, &length) || length > max_grid_side))
    refuse_grid(suffix, fmt::format("is larger than the limit of {} cells a side", max_grid_side));
  return length;
}

}  // namespace

std::optional<Automaton> parse_rule(std::string_view text) {
  const std::string rule = normalised(text);
  if (rule == "life") return Automaton{};
  if (rule == "lifehistory") return Automaton{.family = Family::life_history, .states = 7};
  if (rule == "wireworld")
    return Automaton{.family = Family::wireworld, .birth = {1, 2}, .survival = {}, .states = 4};
  std::optional<Automaton> automaton = parse_life_like(rule);
  if (automaton && !fault_in(*automaton).empty()) return std::nullopt;
  return automaton;
}

std::string refusal_of(std::string_view text) {
  const std::string rule = normalised(text);
  if (const std::optional<Automaton> automaton = parse_life_like(rule))
    return fmt::format("the rule `{}` {}", text, fault_in(*automaton));
  if (const char* kind = kind_of(rule)) return fmt::format("`{}` is {}, which is not supported", text, kind);
  return fmt::format("the rule `{}` is not Life-like, Generations, LifeHistory or WireWorld", text);
}

std::string to_string(const Automaton& automaton) {
  if (automaton.family == Family::life_history) return "LifeHistory";
  if (automaton.family == Family::wireworld) return "WireWorld";
  const std::string birth = absl::StrJoin(automaton.birth, "");
  const std::string survival = absl::StrJoin(automaton.survival, "");
  std::string text = automaton.states == 2 ? fmt::format("B{}/S{}", birth, survival)
                                           : fmt::format("{}/{}/{}", survival, birth, automaton.states);
  if (automaton.neighbourhood == Neighbourhood::von_neumann) text += 'V';
  if (automaton.neighbourhood == Neighbourhood::hexagonal) text += 'H';
  return text;
}

gdl::GridAxes parse_grid(std::string_view suffix) {
  if (suffix.starts_with(':')) suffix.remove_prefix(1);
  const std::string text = normalised(suffix);
  if (text.empty()) return {};
  if (text[0] == 'k') refuse_grid(suffix, "is a Klein bottle, which is not supported");
  if (text[0] == 'c') refuse_grid(suffix, "is a cross-surface, which is not supported");
  if (text[0] == 's') refuse_grid(suffix, "is a sphere, which is not supported");
  if (text[0] != 'p' && text[0] != 't') refuse_grid(suffix, "is neither a plane (`P`) nor a torus (`T`)");

  const std::string sizes = text.substr(1);
  const std::pair<std::string, std::string> sides = absl::StrSplit(sizes, absl::MaxSplits(',', 1));
  const auto axis = [&](const std::string& side) {
    const std::int64_t size = side_of(suffix, side);
    if (size == 0) return gdl::Axis{};
    return gdl::Axis{text[0] == 'p' ? Kind::bounded : Kind::wrapped, static_cast<double>(size)};
  };
  return {axis(sides.first), axis(sides.second.empty() ? sides.first : sides.second)};
}

std::string grid_suffix(const gdl::GridAxes& grid) {
  const auto has = [&](Kind kind) { return grid[0].kind == kind || grid[1].kind == kind; };
  if (has(Kind::bounded) && has(Kind::wrapped))
    throw std::invalid_argument("no rule suffix describes a grid with one bounded and one wrapped axis");
  if (!has(Kind::bounded) && !has(Kind::wrapped)) return {};
  const auto side = [](const gdl::Axis& axis) { return axis.is_finite() ? axis.cells() : 0; };
  return fmt::format(":{}{},{}", has(Kind::bounded) ? 'P' : 'T', side(grid[0]), side(grid[1]));
}

}  // namespace ruletick::sims
