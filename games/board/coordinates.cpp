#include "games/board/coordinates.hpp"

#include <algorithm>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

namespace ruletick::games {
namespace {

/// The terms in order, if the relation is facts that lead from each to the next.
std::vector<Term> row_of(const gdl::Program& program, const gdl::Relation& relation) {
  if (relation.arity != 2 || relation.rules.size() < 2) return {};
  std::map<Term, Term> next;
  absl::flat_hash_set<Term> followers;
  for (const gdl::RuleId id : relation.rules) {
    const gdl::Rule& rule = program.rules[id];
    const std::vector<gdl::Pattern>& pair = rule.head.arguments;
    if (!rule.body.empty() || !next.emplace(pair[0].term, pair[1].term).second ||
        !followers.insert(pair[1].term).second)
      return {};
  }
  std::vector<Term> row;
  std::ranges::copy_if(next | std::views::keys, std::back_inserter(row),
                       [&](Term term) { return !followers.contains(term); });
  if (row.size() != 1) return {};
  while (next.contains(row.back())) row.push_back(next[row.back()]);
  return row;
}

}  // namespace

Coordinates::Coordinates(const Game& game) : game_(&game) {
  std::vector<std::vector<Term>> rows;
  rows.reserve(game.program->relations.size());
  for (const gdl::Relation& relation : game.program->relations)
    rows.push_back(row_of(*game.program, relation));
  std::ranges::stable_sort(rows, std::greater(), &std::vector<Term>::size);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (int number = 1; const Term term : rows[i])
      in_rows_.try_emplace(term, Coordinate{'#' + std::to_string(i), number++});
  }
}

std::optional<Coordinate> Coordinates::of(Term term) const {
  constexpr int farthest = 1'000'000;
  const std::optional<int> number = terms().integer(term);
  if (number && *number > -farthest && *number < farthest) return Coordinate{"", *number};
  if (term.is_number() || term.is_compound() || std::ranges::count(game_->roles, term) > 0)
    return std::nullopt;
  const std::string word = gdl::lower_case(terms().spelling(term.functor()));
  if (word.size() == 1 && absl::ascii_islower(word[0])) return Coordinate{letters, word[0] - 'a' + 1};
  const std::size_t digits = word.find_last_not_of("0123456789") + 1;
  int value = 0;
  if (absl::SimpleAtoi(word.substr(digits), &value) && value < farthest)
    return Coordinate{word.substr(0, digits) + '#', value};
  const auto found = in_rows_.find(term);
  return found == in_rows_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int> Side::position(const std::optional<Coordinate>& coordinate) const {
  if (!coordinate || coordinate->scale != scale || coordinate->number < first || coordinate->number > last)
    return std::nullopt;
  return coordinate->number - first;
}

std::string Side::label(int position) const {
  if (scale == letters) return {static_cast<char>('a' - 1 + first + position)};
  return scale.substr(0, scale.find_last_of('#')) + std::to_string(first + position);
}

Side Side::with(const Side& other) const {
  return {scale, std::min(first, other.first), std::max(last, other.last)};
}

}  // namespace ruletick::games
