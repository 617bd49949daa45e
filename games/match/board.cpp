#include "games/match/board.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

namespace ruletick::games {
namespace {

constexpr std::size_t longest_side = 32;
constexpr std::size_t least_squares = 4;
constexpr std::size_t most_labels = 40;
constexpr double most_shared = 0.02;  ///< Of the fluents, that may land on a square which another has.

/// The coordinates in order, with the whole numbers that lie between them.
std::vector<Term> axis_of(const gdl::TermPool& terms, std::set<Term> values) {
  const auto is_number = [&](Term value) { return terms.integer(value).has_value(); };
  if (std::ranges::all_of(values, is_number)) {
    const auto [low, high] = std::ranges::minmax(
        values | std::views::transform([&](Term v) { return std::int64_t{terms.integer(v).value_or(0)}; }));
    for (std::int64_t i = low; i < high && high - low < std::int64_t{longest_side}; ++i) {
      if (const std::optional<gdl::SymbolId> symbol = terms.find(std::to_string(i))) values.emplace(*symbol);
    }
  }
  std::vector<Term> axis(values.begin(), values.end());
  std::ranges::sort(axis, [&](Term a, Term b) { return terms.reads_before(a, b); });
  return axis;
}

}  // namespace

std::optional<Board> Board::find(const Game& game, const std::vector<State>& states) {
  std::map<std::pair<gdl::SymbolId, std::size_t>, Term> kinds;
  for (const Term fluent : states | std::views::join)
    kinds.try_emplace({fluent.functor(), fluent.arguments().size()}, fluent);
  std::optional<Board> best;
  for (const auto& [kind, sample] : kinds) {
    for (std::size_t axis = 0; axis + 2 <= kind.second; ++axis) {
      Board board(game, states, sample, axis);
      if (board.merit_ > (best ? best->merit_ : 0)) best = std::move(board);
    }
  }
  return best;
}

Board::Board(const Game& game, const std::vector<State>& states, Term sample, std::size_t axis)
    : terms_(&game.terms()), sample_(sample), axis_(axis) {
  using Square = std::pair<Term, Term>;
  std::set<Term> columns;
  std::set<Term> rows;
  std::set<Square> used;
  std::map<std::vector<Term>, std::size_t> contents;
  std::size_t fluents = 0;
  std::size_t shared = 0;
  std::size_t emptiest = ~std::size_t{0};
  for (const State& state : states) {
    std::set<Square> squares;
    for (const Term fluent : state | std::views::filter([&](Term f) { return shows(f); })) {
      const Square square(fluent.arguments()[axis], fluent.arguments()[axis + 1]);
      columns.insert(square.first);
      rows.insert(square.second);
      used.insert(square);
      shared += squares.insert(square).second ? 0 : 1;
      ++contents[content(fluent)];
      ++fluents;
    }
    emptiest = std::min(emptiest, squares.size());
  }
  columns_ = axis_of(*terms_, columns);
  rows_ = axis_of(*terms_, rows);

  const auto is_side = [&](const std::vector<Term>& side) {
    const auto is_coordinate = [&](Term value) {
      return !value.is_compound() && std::ranges::count(game.roles, value) == 0;
    };
    return side.size() >= 2 && side.size() <= longest_side && std::ranges::all_of(side, is_coordinate);
  };
  // `(cell 1 2 x)` also reads as the square (2, x) holding 1, but then several fluents share a square.
  const bool one_each = static_cast<double>(shared) <= most_shared * static_cast<double>(fluents);
  const bool numbered =
      std::ranges::all_of(rows_, [&](Term v) { return terms_->integer(v) || terms_->text(v).size() == 1; });
  if (is_side(columns_) && is_side(rows_) && used.size() >= least_squares && one_each &&
      contents.size() <= most_labels && (numbered || sample.arguments().size() > 2)) {
    merit_ = static_cast<double>(used.size());
  }

  // Where every square always has a fluent, the commonest content at the start that is no role's is the
  // blank.
  if (emptiest != used.size() || contents.size() < 2) return;
  std::map<std::vector<Term>, std::size_t> at_start;
  for (const Term fluent : states.front()) {
    if (shows(fluent)) ++at_start[content(fluent)];
  }
  const auto& [commonest, count] =
      *std::ranges::max_element(at_start, {}, [](const auto& entry) { return entry.second; });
  const bool is_piece = std::ranges::find_first_of(commonest, game.roles) != commonest.end();
  if (!is_piece && 3 * count > used.size() && (commonest.size() != 1 || !terms_->integer(commonest.front())))
    blank_ = commonest;
}

bool Board::shows(Term fluent) const {
  return fluent.functor() == sample_.functor() && fluent.arguments().size() == sample_.arguments().size();
}

std::vector<Term> Board::content(Term fluent) const {
  std::vector<Term> rest(fluent.arguments().begin(), fluent.arguments().end());
  const auto first = rest.begin() + static_cast<std::ptrdiff_t>(axis_);
  rest.erase(first, first + 2);
  return rest;
}

std::string Board::label(Term fluent) const {
  const std::vector<Term> parts = content(fluent);
  if (parts == blank_) return ".";
  std::string text;
  for (const Term part : parts) text.append(text.empty() ? "" : "-").append(terms_->text(part));
  return text.empty() ? "#" : text;
}

std::string Board::draw(const State& state, const std::string& indent) const {
  State sorted = state;
  std::ranges::sort(sorted);
  std::map<std::pair<Term, Term>, std::string> labels;
  std::size_t width = 1;
  for (const Term fluent : sorted | std::views::filter([&](Term f) { return shows(f); })) {
    std::string& text = labels[{fluent.arguments()[axis_], fluent.arguments()[axis_ + 1]}];
    text.append(text.empty() ? "" : "+").append(label(fluent));
    width = std::max(width, text.size());
  }
  std::size_t margin = 0;
  for (const Term column : columns_) width = std::max(width, terms_->text(column).size());
  for (const Term row : rows_) margin = std::max(margin, terms_->text(row).size());

  std::string text;
  const auto add_line = [&](const std::string& heading, const auto& cell) {
    text += fmt::format("{}{:>{}} ", indent, heading, margin);
    for (const Term column : columns_) text += fmt::format(" {:^{}}", cell(column), width);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  };
  for (const Term row : rows_ | std::views::reverse) {
    add_line(terms_->text(row),
             [&](Term column) { return labels.try_emplace({column, row}, ".").first->second; });
  }
  add_line("", [&](Term column) { return terms_->text(column); });
  return text;
}

}  // namespace ruletick::games
