#include "gdl/lint/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include <absl/strings/ascii.h>

#include "gdl/term.hpp"

namespace ruletick::gdl::lint {
namespace {

constexpr std::size_t most_edits = 3;
constexpr std::size_t longest_name = 100;

/// Letters added, dropped, replaced or swapped with the next; anything above `most_edits` if it is more.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto [shorter, longer] = std::minmax({a.size(), b.size()});
  if (longer - shorter > most_edits || longer > longest_name) return most_edits + 1;
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::string letters_of(std::string_view word) {
  std::string letters = lower_case(word);
  std::erase_if(letters, [](char c) { return !absl::ascii_isalpha(c); });
  return letters;
}

}  // namespace

std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names) {
  const std::string lower = lower_case(word);
  std::string_view best;
  std::size_t least = std::min(most_edits, (letters_of(word).size() + 1) / 3) + 1;
  for (const std::string_view name : names) {
    const std::size_t distance = edit_distance(lower, lower_case(name));
    if (distance == 0 || distance >= least) continue;
    best = name;
    least = distance;
  }
  return best;
}

bool is_slip_for(std::string_view word, std::string_view name) {
  constexpr std::size_t fewest_letters = 4;
  if (std::max(word.size(), name.size()) - std::min(word.size(), name.size()) > 1) return false;
  const std::string a = letters_of(word);
  const std::string b = letters_of(name);
  if (a == b || b.size() < fewest_letters || edit_distance(lower_case(word), lower_case(name)) != 1)
    return false;
  if (std::ranges::is_permutation(a, b)) return true;
  if (a.size() != b.size()) return a.front() == b.front() && !a.starts_with(b) && !b.starts_with(a);
  // A replaced letter is a slip only well inside a long name, and then not if it names an axis.
  const auto [mine, theirs] = std::ranges::mismatch(a, b);
  const auto is_axis = [](char c) { return c >= 'x'; };
  return a.size() > fewest_letters && mine != a.begin() && mine + 1 != a.end() &&
         !(is_axis(*mine) && is_axis(*theirs));
}

}  // namespace ruletick::gdl::lint
