#include "sims/fuzzy/typed_number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <vector>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

namespace ruletick::sims {
namespace {

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value)
                                                                           : std::nullopt;
}

bool are_thousands(const std::vector<std::string>& groups) {
  const auto are_digits = [](const std::string& group) {
    return !group.empty() && group.find_first_not_of("0123456789") == std::string::npos;
  };
  return std::ranges::all_of(groups, are_digits) && groups.front().size() <= 3 &&
         groups.front().front() != '0' &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [](const std::string& group) { return group.size() == 3; });
}

}  // namespace

std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view no_break = "\u00A0";
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break)))
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break.size());
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break)))
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break.size());
  return text;
}

std::optional<double> typed_number(std::string_view text, char decimal_mark) {
  const char other_mark = decimal_mark == '.' ? ',' : '.';
  std::string spelt(text);
  const bool has_other_mark = spelt.find(other_mark) != std::string::npos;
  if (!has_other_mark) std::ranges::replace(spelt, decimal_mark, '.');
  if (const std::optional<double> value = has_other_mark ? std::nullopt : plain_number(spelt)) return value;

  spelt = absl::StrReplaceAll(
      std::string(text), {{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u2019", " "}, {"'", " "}});
  const bool is_negative = spelt.starts_with('-');
  if (is_negative || spelt.starts_with('+')) spelt.erase(0, 1);
  const std::size_t mark = std::min(spelt.find(decimal_mark), spelt.size());
  const std::vector<std::string> groups =
      absl::StrSplit(spelt.substr(0, mark), has_other_mark ? other_mark : ' ');
  if (spelt.starts_with('-') || (groups.size() > 1 && !are_thousands(groups))) return std::nullopt;
  std::string plain(is_negative ? 1 : 0, '-');
  for (const std::string& group : groups) plain += group;
  if (mark < spelt.size()) plain.append(".").append(spelt, mark + 1);
  return plain_number(plain);
}

}  // namespace ruletick::sims
