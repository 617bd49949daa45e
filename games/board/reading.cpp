#include "games/board/reading.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <absl/strings/ascii.h>

namespace ruletick::games {
namespace {

using Form = Reading::Form;

constexpr int longest_side = 64;
constexpr std::size_t most_sheets = 9;

/// `b2` as `b` and 2.
std::optional<std::array<Coordinate, 2>> split_name(const std::optional<Coordinate>& name) {
  if (!name || name->scale.size() != 2 || !absl::ascii_islower(name->scale[0])) return std::nullopt;
  return {{{{letters, name->scale[0] - 'a' + 1}, {"", name->number}}}};
}

/// `x`, `o` and `b` are letters too, but they leave most of their side empty.
std::optional<Side> side_of(const std::vector<std::optional<Coordinate>>& coordinates) {
  std::optional<Side> side;
  std::set<int> numbers;
  for (const std::optional<Coordinate>& each : coordinates) {
    if (!each || (side && side->scale != each->scale)) return std::nullopt;
    const Side alone{each->scale, each->number, each->number};
    side = side.value_or(alone).with(alone);
    numbers.insert(each->number);
  }
  const int spread = side && side->scale == letters ? 2 : 5;
  if (!side || side->size() < 2 || side->size() > longest_side || spread * std::ssize(numbers) < side->size())
    return std::nullopt;
  return side;
}

/// What one argument's values can stand for.
struct Argument {
  std::optional<Side> side;
  std::optional<std::array<Side, 2>> named_sides;
  std::vector<Term> sheets;

  Argument(const Coordinates& coordinates, const std::set<Term>& values) {
    std::vector<std::optional<Coordinate>> wholes;
    std::set<int> initials;
    std::array<std::vector<std::optional<Coordinate>>, 2> parts;
    for (const Term value : values) {
      const auto name = split_name(wholes.emplace_back(coordinates.of(value)));
      if (name) initials.insert(name->front().number);
      for (std::size_t axis = 0; axis < 2; ++axis)
        parts.at(axis).push_back(name ? std::optional(name->at(axis)) : std::nullopt);
    }
    side = side_of(wholes);
    if (const auto rows = side_of(parts[0]), places = side_of(parts[1]);
        rows && places && initials.size() > 2)
      named_sides = {*rows, *places};
    if (values.size() < 2 || values.size() > most_sheets) return;
    sheets.assign(values.begin(), values.end());
    std::ranges::sort(sheets, [&](Term a, Term b) { return coordinates.terms().reads_before(a, b); });
  }
};

/// The state may name only the squares that are occupied, but the rules name them all.
void widen_to_known_names(const Coordinates& coordinates, std::array<Side, 2>& sides) {
  const auto is_known = [&](int letter, int number) {
    return letter >= 1 && letter <= 26 &&
           coordinates.terms().find(Side{letters, letter}.label(0) + std::to_string(number)).has_value();
  };
  auto& [rows, places] = sides;
  while (is_known(rows.first - 1, 1)) --rows.first;
  while (is_known(rows.last + 1, 1)) ++rows.last;
  for (int letter = rows.first; letter <= rows.last; ++letter) {
    if (is_known(letter, 1)) places.first = std::min(places.first, 1);
    while (places.size() < longest_side && is_known(letter, places.last + 1)) ++places.last;
  }
}

std::vector<Reading> candidates(const Coordinates& coordinates, const std::vector<Argument>& arguments) {
  const auto pair_at = [&](std::size_t i) -> std::optional<std::array<Side, 2>> {
    if (i + 1 >= arguments.size()) return std::nullopt;
    const std::optional<Side>& x = arguments[i].side;
    const std::optional<Side>& y = arguments[i + 1].side;
    return x && y ? std::optional(std::array{*x, *y}) : std::nullopt;
  };
  std::vector<Reading> found;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (const auto& named = arguments[i].named_sides)
      widen_to_known_names(coordinates, found.emplace_back(Reading{Form::name, i, *named}).sides);
    const std::optional<std::array<Side, 2>> sides = pair_at(i);
    if (!sides) continue;
    found.push_back({Form::pair, i, *sides});
    if (i > 0 && !arguments[i - 1].sheets.empty())
      found.push_back(
          {.form = Form::sheet_before, .first = i - 1, .sides = *sides, .sheets = arguments[i - 1].sheets});
    if (i + 2 < arguments.size() && !arguments[i + 2].sheets.empty())
      found.push_back(
          {.form = Form::sheet_after, .first = i, .sides = *sides, .sheets = arguments[i + 2].sheets});
    const std::optional<std::array<Side, 2>> inner = pair_at(i + 2);
    if (!inner) continue;
    if (std::max((*sides)[0].size() * (*inner)[0].size(), (*sides)[1].size() * (*inner)[1].size()) <=
        longest_side / 4)
      found.push_back({Form::nested, i, *inner, *sides});
    found.push_back({Form::link, i, {(*sides)[0].with((*inner)[0]), (*sides)[1].with((*inner)[1])}});
  }
  return found;
}

/// Returns whether each fluent fits.
bool measure(const Coordinates& coordinates, const FluentKind& kind, const std::set<Term>& fluents,
             Reading& reading) {
  std::map<std::pair<Reading::Position, Reading::Position>, std::size_t> numbers;
  absl::flat_hash_map<Term, std::size_t> square_of;
  for (const Term fluent : fluents) {
    const std::span<const Term> arguments = fluent.arguments().subspan(reading.first);
    const std::optional<Reading::Position> from = reading.position(coordinates, arguments);
    const auto to = reading.form == Form::link ? reading.position(coordinates, arguments.subspan(2)) : from;
    if (!from || !to) return false;
    const int length = std::abs(from->along[0] - to->along[0]) + std::abs(from->along[1] - to->along[1]);
    if (reading.form == Form::link && length != 1) return false;
    square_of[fluent] = numbers.try_emplace({*from, *to}, numbers.size()).first->second;
  }
  reading.squares = numbers.size();
  reading.is_full = true;
  double total = 0;
  for (const State& state : kind.states) {
    std::vector<bool> is_taken(numbers.size());
    for (const Term fluent : state) is_taken[square_of[fluent]] = true;
    const auto taken = static_cast<std::size_t>(std::ranges::count(is_taken, true));
    reading.is_full &= taken == numbers.size();
    reading.shared += static_cast<double>(state.size() - taken);
    total += static_cast<double>(state.size());
  }
  reading.shared /= total;
  return true;
}

}  // namespace

bool FluentKind::changes() const {
  return std::ranges::adjacent_find(states, std::not_equal_to()) != states.end();
}

std::vector<FluentKind> kinds_in(const std::vector<State>& sample) {
  std::map<std::pair<gdl::SymbolId, std::size_t>, FluentKind> kinds;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    for (const Term fluent : sample[i]) {
      if (!fluent.is_compound()) continue;
      FluentKind& kind = kinds[{fluent.functor(), fluent.arguments().size()}];
      if (kind.states.empty())
        kind = {fluent.functor(), fluent.arguments().size(), std::vector<State>(sample.size())};
      kind.states[i].push_back(fluent);
    }
  }
  std::vector<FluentKind> result;
  std::ranges::move(kinds | std::views::values, std::back_inserter(result));
  return result;
}

std::size_t Reading::width() const {
  constexpr std::array<std::size_t, 6> widths{2, 1, 3, 3, 4, 4};
  return widths.at(index(form));
}

std::optional<Reading::Position> Reading::position(const Coordinates& coordinates,
                                                   std::span<const Term> arguments) const {
  if (arguments.size() < (form == Form::link ? 2 : width())) return std::nullopt;
  Position result;
  if (!sheets.empty()) {
    const auto sheet = std::ranges::find(sheets, arguments[form == Form::sheet_before ? 0 : 2]);
    if (sheet == sheets.end()) return std::nullopt;
    result.sheet = static_cast<int>(sheet - sheets.begin());
  }
  const std::size_t start = form == Form::sheet_before || form == Form::nested ? width() - 2 : 0;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    std::optional<Coordinate> coordinate = coordinates.of(arguments[form == Form::name ? 0 : start + axis]);
    if (form == Form::name) {
      const auto parts = split_name(coordinate);
      coordinate = parts ? std::optional(parts->at(axis)) : std::nullopt;
    }
    const std::optional<int> inner = sides.at(axis).position(coordinate);
    const std::optional<int> block =
        form == Form::nested ? outer.at(axis).position(coordinates.of(arguments[axis])) : 0;
    if (!inner || !block) return std::nullopt;
    result.along.at(axis) = (*block * sides.at(axis).size()) + *inner;
  }
  return result;
}

std::vector<Term> Reading::content(Term fluent) const {
  std::vector<Term> rest;
  std::ranges::copy(fluent.arguments().first(first), std::back_inserter(rest));
  std::ranges::copy(fluent.arguments().subspan(first + width()), std::back_inserter(rest));
  return rest;
}

std::vector<Reading> readings_of(const Coordinates& coordinates, const FluentKind& kind) {
  absl::flat_hash_set<Term> distinct;
  for (const State& state : kind.states) distinct.insert(state.begin(), state.end());
  const std::set<Term> fluents(distinct.begin(), distinct.end());
  std::vector<Argument> arguments;
  for (std::size_t i = 0; i < kind.arity; ++i) {
    std::set<Term> values;
    for (const Term fluent : fluents) values.insert(fluent.arguments()[i]);
    arguments.emplace_back(coordinates, values);
  }
  std::vector<Reading> readings;
  for (Reading& reading : candidates(coordinates, arguments)) {
    if (measure(coordinates, kind, fluents, reading)) readings.push_back(std::move(reading));
  }
  return readings;
}

}  // namespace ruletick::games
