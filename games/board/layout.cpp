#include "games/board/layout.hpp"

#include <algorithm>

namespace ruletick::games {
namespace {

using Form = Reading::Form;

constexpr std::size_t least_squares = 4;
constexpr std::size_t most_pieces = 100;
constexpr std::size_t most_overlay_pieces = 6;
constexpr std::size_t most_boards = 12;
// Of the fluents, that may land on a square which another has: by accident, and as a walker does on a coin.
constexpr double rarely_shared = 0.02;
constexpr double often_shared = 0.2;
constexpr auto blank_words = std::to_array<std::string_view>({"blank", "empty", "none", "free", "nil", "b"});

std::map<std::vector<Term>, std::size_t> contents_of(const Reading& reading, std::span<const State> states) {
  absl::flat_hash_map<Term, std::size_t> counts;
  for (const Term fluent : states | std::views::join) ++counts[fluent];
  std::map<std::vector<Term>, std::size_t> contents;
  for (const auto& [fluent, count] : counts) contents[reading.content(fluent)] += count;
  return contents;
}

/// `(heap a 3)` and `(pit 2 5)` give a value to each of some names, and `(on a b)` relates two things.
bool is_table(const FluentKind& kind, const Reading& reading) {
  if (reading.form != Form::pair || kind.arity != 2) return false;
  const std::string& scale = reading.sides[0].scale;
  return (!scale.empty() && scale == reading.sides[1].scale) ||
         std::ranges::all_of(kind.states, [&](const State& state) {
           std::set<Term> names;
           for (const Term fluent : state) names.insert(fluent.arguments().front());
           return names.size() == state.size() && std::ssize(names) == reading.sides[0].size();
         });
}

/// `(cell 1 2 x)` also reads as the square (2, x) holding 1, but then several fluents share a square. Of the
/// readings that keep them apart, the plainest wins, and then the squarest.
std::optional<Reading> best_reading(const FluentKind& kind, std::vector<Reading> readings) {
  std::erase_if(readings, [&](const Reading& reading) {
    return reading.squares < least_squares || is_table(kind, reading) ||
           reading.shared > (reading.width() <= 2 ? often_shared : rarely_shared) ||
           contents_of(reading, kind.states).size() > most_pieces;
  });
  const auto best = std::ranges::min_element(readings, {}, [](const Reading& reading) {
    return std::tuple(reading.form != Form::link, std::max<std::size_t>(reading.width(), 2),
                      reading.shared > rarely_shared,
                      reading.width() <= 2 ? -static_cast<std::ptrdiff_t>(reading.squares) : 0,
                      std::abs(reading.sides[0].size() - reading.sides[1].size()));
  });
  return best == readings.end() ? std::nullopt : std::optional(*best);
}

struct Candidate {
  const FluentKind* kind;
  std::vector<Reading> readings;
  std::optional<Reading> best;
};

/// A reading that puts the fluents on the same squares as the board's. Fluents of the board's own shape and
/// contents are another board instead.
std::optional<Reading> overlay_on(const Reading& board, const FluentKind& of_board, const Candidate& other) {
  for (const Reading& reading : other.readings) {
    const auto fits = [&](std::size_t axis) {
      const Side& ours = board.sides.at(axis);
      const Side& theirs = reading.sides.at(axis);
      // Walkers may have seen only a corner of their maze.
      const int unseen = other.kind->changes() ? 1 + (ours.size() / 2) : 4 * ours.size();
      const int slack = board.is_full ? 0 : unseen;
      return ours.scale == theirs.scale && ours.with(theirs).size() <= ours.size() + slack;
    };
    if (reading.form != board.form || board.width() > 2 || !fits(0) || !fits(1) ||
        is_table(*other.kind, reading))
      continue;
    const auto contents = contents_of(reading, other.kind->states);
    const auto known = contents_of(board, of_board.states);
    const bool is_twin = other.best && std::ranges::any_of(contents, [&](const auto& entry) {
                           return !entry.first.empty() && known.contains(entry.first);
                         });
    if (!is_twin && contents.size() <= most_overlay_pieces && !(reading.is_full && other.kind->changes()))
      return reading;
  }
  return std::nullopt;
}

/// Beside a board, a bare set of squares, a rare remark or a number for each piece is no board of its own.
bool is_bookkeeping(const FluentKind& kind, const Reading& reading) {
  return reading.width() == kind.arity || std::ranges::max(kind.states, {}, &State::size).size() < 3 ||
         (!reading.is_full && contents_of(reading, kind.states).size() > 4 * most_overlay_pieces);
}

/// The first coordinate is the column, unless the coordinates' own names say otherwise.
bool names_rows_first(const Reading& reading) {
  const auto is_among = [&](std::size_t axis, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, reading.sides.at(axis).scale) > 0;
  };
  return is_among(0, {"r#", "row#", "y#"}) && is_among(1, {"c#", "col#", "column#", "x#"});
}

std::vector<std::string> labels_of(const Reading& reading, std::size_t axis) {
  std::vector<std::string> labels;
  for (int block = 0; block < reading.outer.at(axis).size(); ++block) {
    for (int i = 0; i < reading.sides.at(axis).size(); ++i) {
      const std::string outer = reading.form == Form::nested ? reading.outer.at(axis).label(block) + '.' : "";
      labels.push_back(outer + reading.sides.at(axis).label(i));
    }
  }
  return labels;
}

}  // namespace

Layout::Layout(const Game& game, const std::vector<State>& sample) : game_(&game), coordinates_(game) {
  const std::vector<FluentKind> kinds = kinds_in(sample);
  std::vector<Candidate> waiting;
  for (const FluentKind& kind : kinds) {
    Candidate& candidate = waiting.emplace_back(Candidate{&kind, readings_of(coordinates_, kind)});
    candidate.best = best_reading(kind, candidate.readings);
  }
  std::ranges::stable_sort(waiting, std::greater(), [](const Candidate& each) {
    const bool has_content =
        each.best && (each.best->width() < each.kind->arity || each.best->form == Form::link);
    const std::size_t squares = each.best ? each.best->squares : 0;
    return std::tuple(squares > 0, each.kind->changes(), squares * (has_content ? 3 : 1));
  });

  while (!waiting.empty() && boards_.size() < most_boards) {
    const Candidate chosen = waiting.front();
    waiting.erase(waiting.begin());
    if (!chosen.best || (!boards_.empty() && is_bookkeeping(*chosen.kind, *chosen.best))) continue;
    Reading reading = *chosen.best;
    std::vector<std::pair<const FluentKind*, Reading>> overlays;
    std::erase_if(waiting, [&](const Candidate& other) {
      const std::optional<Reading> overlay = overlay_on(reading, *chosen.kind, other);
      if (!overlay) return false;
      overlays.emplace_back(other.kind, *overlay);
      reading.sides = {reading.sides[0].with(overlay->sides[0]), reading.sides[1].with(overlay->sides[1])};
      return true;
    });

    Layer main{
        .kind = {chosen.kind->name, chosen.kind->arity}, .reading = reading, .board = boards_.next_id()};
    add_boards(main, *chosen.kind);
    add_pieces(layers_.emplace_back(main), *chosen.kind);
    for (auto& [kind, overlay] : overlays) {
      overlay.sides = reading.sides;
      add_pieces(layers_.emplace_back(
                     Layer{{kind->name, kind->arity}, overlay, main.board, true, main.is_transposed}),
                 *kind);
    }
  }
}

void Layout::add_boards(Layer& layer, const FluentKind& kind) {
  const Reading& reading = layer.reading;
  const std::array labels{labels_of(reading, 0), labels_of(reading, 1)};
  Board board{.title = game_->terms().spelling(kind.name), .has_links = reading.form == Form::link};
  for (const std::string& letter : labels[0]) {
    for (const std::string& number : labels[1])
      board.is_staggered |= reading.form == Form::name && !game_->terms().find(letter + number);
  }
  layer.is_transposed = board.is_staggered || names_rows_first(reading);
  const std::size_t across = layer.is_transposed ? 1 : 0;
  board.columns = labels.at(across);
  board.rows = labels.at(1 - across);
  if (reading.form == Form::nested)
    board.block = {reading.sides.at(across).size(), reading.sides.at(1 - across).size()};
  if (reading.sheets.empty()) boards_.add(board);
  for (const Term sheet : reading.sheets)
    boards_[boards_.add(board)].title += ' ' + game_->terms().text(sheet);
  // Only a game that names its empty squares shows which it does not have.
  if (board.is_staggered || (reading.is_full && blank_of(layer, kind))) find_gaps(layer, kind);
}

void Layout::find_gaps(const Layer& layer, const FluentKind& kind) {
  std::set<std::optional<Square>> used;
  for (const Term fluent : kind.states.front())
    used.insert(layer.square(coordinates_, fluent.arguments().subspan(layer.reading.first)));
  for (const BoardId id : boards_.ids() | std::views::drop(index(layer.board))) {
    Board& board = boards_[id];
    for (int row = 0; row < std::ssize(board.rows); ++row) {
      for (int column = 0; column < std::ssize(board.columns); ++column) {
        const bool exists = layer.reading.is_full
                                ? used.contains(Square{id, column, row})
                                : game_->terms().find(board.rows[row] + board.columns[column]).has_value();
        if (!exists) board.gaps.insert({id, column, row});
      }
    }
  }
}

void Layout::add_pieces(Layer& layer, const FluentKind& kind) {
  const std::optional<std::vector<Term>> blank = blank_of(layer, kind);
  const auto at_start = contents_of(layer.reading, std::span(kind.states).first(1));
  const auto in_all = contents_of(layer.reading, kind.states);
  std::set<std::vector<Term>> moving;
  for (const Term fluent : kind.states | std::views::join) {
    if (!std::ranges::binary_search(kind.states.front(), fluent))
      moving.insert(layer.reading.content(fluent));
  }
  for (const auto& [content, count] : in_all) {
    const bool is_fixed = kind.states.size() > 1 && !moving.contains(content) &&
                          count == at_start.at(content) * kind.states.size();
    layer.pieces[content] = pieces_.add({kind.name, content, content == blank, is_fixed, layer.is_overlay});
  }
}

/// The content that says it is the blank, or else on a full board the commonest at the start that is no
/// role's and gets filled. A `b` may be black, so it has to come with a full board.
std::optional<std::vector<Term>> Layout::blank_of(const Layer& layer, const FluentKind& kind) const {
  const auto contents = contents_of(layer.reading, kind.states);
  const auto at_start = contents_of(layer.reading, std::span(kind.states).first(1));
  const auto is_role = [&](const std::vector<Term>& content) {
    return std::ranges::find_first_of(content, game_->roles) != content.end();
  };
  const bool is_nearly_full = 10 * kind.states.front().size() >= 9 * layer.reading.squares;
  for (const std::string_view word : blank_words) {
    for (const std::vector<Term>& content : contents | std::views::keys) {
      const auto says_so = [&](Term term) { return gdl::lower_case(game_->terms().text(term)) == word; };
      if (std::ranges::any_of(content, says_so) && !is_role(content) && (word.size() > 1 || is_nearly_full))
        return content;
    }
  }
  if (layer.is_overlay || !is_nearly_full || contents.size() < 2 || at_start.empty()) return std::nullopt;
  const auto& [commonest, count] =
      *std::ranges::max_element(at_start, {}, [](const auto& e) { return e.second; });
  const bool is_amount = commonest.size() == 1 && game_->terms().integer(commonest.front()).value_or(0) != 0;
  const bool is_steady = contents.at(commonest) == count * kind.states.size();
  if (is_role(commonest) || is_amount || is_steady || 3 * count <= layer.reading.squares) return std::nullopt;
  return commonest;
}

std::optional<Square> Layout::Layer::square(const Coordinates& coordinates,
                                            std::span<const Term> arguments) const {
  const std::optional<Reading::Position> position = reading.position(coordinates, arguments);
  if (!position) return std::nullopt;
  return Square{static_cast<BoardId>(index(board) + position->sheet), position->along[is_transposed ? 1 : 0],
                position->along[is_transposed ? 0 : 1]};
}

std::optional<Placement> Layout::place(Term fluent) const {
  const auto layer = std::ranges::find_if(layers_, [&](const Layer& each) { return each.kind.has(fluent); });
  if (layer == layers_.end()) return std::nullopt;
  const std::span<const Term> arguments = fluent.arguments().subspan(layer->reading.first);
  const std::optional<Square> square = layer->square(coordinates_, arguments);
  const auto piece = layer->pieces.find(layer->reading.content(fluent));
  if (!square || piece == layer->pieces.end()) return std::nullopt;
  return Placement{
      *square, piece->second,
      layer->reading.form == Form::link ? layer->square(coordinates_, arguments.subspan(2)) : std::nullopt};
}

bool Layout::covers(const State& state) const {
  return std::ranges::all_of(state, [&](Term fluent) {
    return place(fluent) ||
           std::ranges::none_of(layers_, [&](const Layer& each) { return each.kind.has(fluent); });
  });
}

std::vector<std::vector<Square>> Layout::squares_of(Term move) const {
  std::vector<std::vector<Square>> ways;
  for (const Layer& layer : layers_) {
    std::vector<Square> squares;
    for (std::span<const Term> rest = move.arguments(); !rest.empty() && !layer.is_overlay;) {
      const std::optional<Square> square = layer.square(coordinates_, rest);
      if (square) squares.push_back(*square);
      const std::size_t taken = layer.reading.form == Form::link ? 2 : layer.reading.width();
      rest = rest.subspan(square ? taken : 1);
    }
    if (!squares.empty()) ways.push_back(std::move(squares));
    // The ends of a link are no squares of the boxes between them.
    if (!ways.empty() && layer.reading.form == Form::link) return ways;
  }
  if (!ways.empty() || move.arguments().size() != 1 || boards_.size() != 1) return ways;
  const Layer& layer = layers_.front();
  const std::optional<int> column =
      layer.reading.sides[0].position(coordinates_.of(move.arguments().front()));
  if (!column || layer.reading.form != Form::pair || layer.is_transposed) return ways;
  for (int row = 0; row < layer.reading.sides[1].size(); ++row) ways.push_back({{layer.board, *column, row}});
  return ways;
}

}  // namespace ruletick::games
