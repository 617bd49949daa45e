#include "viz/looks/board_look.hpp"

#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

using games::Square;
using gdl::Term;

constexpr Colour frame_colour = rgb(0xC4B89F);
constexpr Colour dark_square = rgb(0xE2D8C3);
constexpr Colour light_square = rgb(0xF1EADB);
constexpr Colour changed_colour = rgb(0xF6CE6B);
constexpr double block_gap = 0.14;
constexpr double staggered_row = 0.88;
constexpr std::size_t most_in_legend = 24;

Point size_of(const games::Board& board) {
  const auto along = [&](std::size_t squares, int block) {
    const std::size_t gaps = block == 0 ? 0 : (squares / block) - 1;
    return static_cast<double>(squares) + (block_gap * static_cast<double>(gaps));
  };
  const Point size{along(board.columns.size(), board.block[0]), along(board.rows.size(), board.block[1])};
  return board.is_staggered ? Point{size.x, ((size.y - 1) * staggered_row) + 1} : size;
}

}  // namespace

BoardLook::BoardLook(const games::Game& game, const std::vector<games::State>& sample)
    : game_(&game), layout_(game, sample), marks_(choose_marks(game, layout_)) {
  backdrop_.title = title_of(*game.program);
  arrange_boards();
  size_the_list(sample);
  for (const games::BoardId id : corners_.ids()) {
    draw_board(id);
    draw_labels(id);
  }
  backdrop_.bounds = Rect{{}, boards_size_}.with({list_corner_, list_corner_ + (line_ * list_.size())});
  if (corners_.empty()) {
    const Point half{7, 4};  // A few fluents should not fill a screen.
    backdrop_.bounds =
        backdrop_.bounds.with({backdrop_.bounds.centre() - half, backdrop_.bounds.centre() + half});
  }
  backdrop_.bounds = backdrop_.bounds.with(backdrop_.extent());
  draw_legend();
  backdrop_.bounds = backdrop_.bounds.grown(0.8 * line_);
}

/// In a grid that comes closest to the shape of a screen.
void BoardLook::arrange_boards() {
  const auto& boards = layout_.boards();
  if (boards.empty()) return;
  Point largest;
  for (const games::Board& board : boards)
    largest = {std::max(largest.x, size_of(board).x), std::max(largest.y, size_of(board).y)};
  const auto count = static_cast<double>(boards.size());
  const double across = std::clamp(std::round(std::sqrt(1.4 * count * largest.y / largest.x)), 1.0, count);
  line_ = std::max(std::ceil(count / across) * largest.y, 0.6 * across * largest.x) / 13;
  Point corner;
  for (const games::BoardId id : boards.ids()) {
    corners_.add(corner);
    const Point end = corner + size_of(boards[id]);
    boards_size_ = {std::max(boards_size_.x, end.x), std::max(boards_size_.y, end.y)};
    const bool ends_row = (index(id) + 1) % static_cast<std::size_t>(across) == 0;
    corner = ends_row ? Point{0, boards_size_.y + (2.2 * line_)} : Point{end.x + (1.6 * line_), corner.y};
  }
}

void BoardLook::size_the_list(const std::vector<games::State>& sample) {
  absl::flat_hash_map<Term, bool> is_listed;
  std::size_t most = 0;
  double widest = 0;
  const auto count_listed = [&](const games::State& state) {
    return std::ranges::count_if(state, [&](Term fluent) {
      const auto [entry, is_new] = is_listed.try_emplace(fluent);
      if (is_new && !layout_.place(fluent)) {
        entry->second = true;
        widest = std::max(widest, text_width(game_->terms().text(fluent)));
      }
      return entry->second;
    });
  };
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const bool follows = i > 0 && sample[i] != sample.front();
    const auto gone = follows ? count_listed(games::without(sample[i - 1], sample[i])) : 0;
    most = std::max<std::size_t>(most, count_listed(sample[i]) + gone);
  }
  list_ = FactList(most, widest,
                   corners_.empty() ? 0 : std::max<std::size_t>(8, std::lround(boards_size_.y / line_)));
  if (!corners_.empty()) list_corner_ = {boards_size_.x + (most > 0 ? 0.9 * line_ : 0), 0};
}

Point BoardLook::centre(Square square) const {
  const games::Board& board = layout_.boards()[square.board];
  const auto along = [](int position, int block) {
    const int gaps = block == 0 ? 0 : position / block;
    return position + (block_gap * gaps);
  };
  Point at{along(square.column, board.block[0]), along(square.row, board.block[1])};
  if (board.is_staggered) {
    const auto exists = [&](int column) { return !board.gaps.contains({square.board, column, square.row}); };
    const int count = static_cast<int>(board.columns.size());
    int first = 0;
    int last = count - 1;
    while (first < last && !exists(first)) ++first;
    while (first < last && !exists(last)) --last;
    at = {at.x + ((count - 1 - first - last) / 2.0), at.y * staggered_row};
  }
  return corners_[square.board] + Point{at.x + 0.5, size_of(board).y - at.y - 0.5};
}

void BoardLook::draw_board(games::BoardId id) {
  const games::Board& board = layout_.boards()[id];
  const double rim = 0.12 * line_;
  if (!board.has_links && board.gaps.empty())
    backdrop_.box(Rect{corners_[id], corners_[id] + size_of(board)}.grown(rim), rim, frame_colour);
  for (int row = 0; row < std::ssize(board.rows); ++row) {
    for (int column = 0; column < std::ssize(board.columns); ++column) {
      if (!board.gaps.contains({id, column, row})) draw_square({id, column, row});
    }
  }
}

void BoardLook::draw_square(Square square) {
  const games::Board& board = layout_.boards()[square.board];
  const Point at = centre(square);
  if (board.has_links) {
    backdrop_.disc(at, 0.09, colours::faint_ink);
  } else if (board.is_staggered) {
    backdrop_.disc(at, 0.46, dark_square);
  } else if (!board.gaps.empty()) {
    backdrop_.box(Rect{at, at}.grown(0.47), 0.1, dark_square);
  } else {
    const bool is_light = board.block[0] > 0 || (square.row + square.column) % 2 == 1;
    backdrop_.box(Rect{at, at}.grown(0.49), 0, is_light ? light_square : dark_square);
  }
}

void BoardLook::draw_labels(games::BoardId id) {
  const games::Board& board = layout_.boards()[id];
  const Point corner = corners_[id];
  const Point size = size_of(board);
  const double widest = text_width(std::ranges::max(board.columns, {}, &std::string::size));
  const double font = std::min({0.45 * line_, 0.6, 0.85 / widest});
  for (int row = 0; row < std::ssize(board.rows); ++row)
    backdrop_.text({corner.x - (0.4 * line_), centre({id, 0, row}).y}, font, colours::faint_ink,
                   board.rows[row], Shape::Align::right);
  for (int column = 0; column < std::ssize(board.columns) && !board.is_staggered; ++column)
    backdrop_.text({centre({id, column, 0}).x, corner.y + size.y + (0.6 * line_)}, font, colours::faint_ink,
                   board.columns[column]);
  if (corners_.size() > 1)
    backdrop_.text({corner.x, corner.y - (0.6 * line_)}, 0.5 * line_, colours::ink, board.title,
                   Shape::Align::left);
}

void BoardLook::draw_legend() {
  std::map<std::string, const Mark*> entries;
  for (const Mark& mark : marks_) {
    if (!mark.name.empty()) entries.emplace(mark.name, &mark);
  }
  if (entries.size() > most_in_legend) return;
  Rect& bounds = backdrop_.bounds;
  const double font = 0.46 * line_;
  Point at{0, bounds.high.y + (0.8 * line_)};
  for (const auto& [name, mark] : entries) {
    const std::string text = shortened(name, 16);
    const double width = (1.7 * line_) + (font * text_width(text));
    if (at.x > 0 && at.x + width > bounds.high.x + (0.6 * line_)) at = {0, at.y + line_};
    mark->draw(backdrop_, at + Point{0.4 * line_, 0},
               (mark->style == Mark::Style::badge ? 1.6 : 0.95) * line_);
    bounds = bounds.with(
        backdrop_.text(at + Point{line_, 0}, font, colours::ink, text, Shape::Align::left).bounds());
    at.x += width;
  }
}

/// Pieces that share a square shrink to its quarters.
void BoardLook::draw_pieces(Scene& scene, const games::State& state) const {
  std::map<Square, std::vector<const Mark*>> stacks;
  for (const Term fluent : state) {
    const std::optional<games::Placement> placed = layout_.place(fluent);
    if (!placed) continue;
    const Mark& mark = marks_[placed->piece];
    if (const std::optional<Square> end = placed->link) {
      scene.line({centre(placed->square), centre(*end)}, 0.1, mark.colour);
    } else if (mark.style == Mark::Style::wall) {
      mark.draw(scene, centre(placed->square), 1);
    } else if (mark.style != Mark::Style::none) {
      stacks[placed->square].push_back(&mark);
    }
  }
  constexpr auto quarters = std::to_array<Point>({{1, -1}, {-1, 1}, {-1, -1}, {1, 1}});
  for (auto& [square, marks] : stacks) {
    const auto is_large = [](const Mark* mark) { return mark->style != Mark::Style::badge; };
    std::ranges::stable_partition(marks, is_large);
    const bool has_main = marks.size() == 1 || std::ranges::count_if(marks, is_large) == 1;
    for (std::size_t i = 0; i < marks.size(); ++i) {
      const Point quarter = quarters.at((i + (has_main ? 3 : 0)) % quarters.size());
      const bool is_main = has_main && i == 0;
      marks[i]->draw(scene, centre(square) + ((is_main ? 0 : 0.26) * quarter),
                     is_main || !is_large(marks[i]) ? 1 : 0.6);
    }
  }
}

Scene BoardLook::draw(const games::Record& record, std::size_t step) const {
  Scene scene = backdrop_;
  const games::Record::Step& now = record.steps[step];
  games::State changed;
  std::ranges::set_symmetric_difference(now.state, record.steps[step == 0 ? 0 : step - 1].state,
                                        std::back_inserter(changed));
  std::set<std::pair<Square, std::optional<Square>>> places;
  for (const Term fluent : changed) {
    if (const auto placed = layout_.place(fluent)) places.emplace(placed->square, placed->link);
  }
  for (const auto& [square, link] : places) {
    const Point at = centre(square);
    const double rounding = layout_.boards()[square.board].is_staggered ? 0.5 : 0.08;
    (link ? scene.line({at, centre(*link)}, 0.3, changed_colour)
          : scene.box(Rect{at, at}.grown(0.475), rounding, changed_colour))
        .is_fleeting = true;
  }
  draw_pieces(scene, now.state);
  for (const Gesture& gesture : gestures(now.arrival)) {
    const Point way = gesture.points.back() - gesture.points.front();
    if (gesture.points.size() != 2 || way == Point{} || layout_.boards().size() > 1 ||
        layout_.boards().front().has_links)
      continue;
    scene
        .arrow(gesture.points[0], gesture.points[1] - ((0.36 / way.length()) * way), 0.1,
               colours::red.faded(0.8))
        .is_fleeting = true;
  }
  list_.draw(scene, list_fluents(*game_, record, step, [&](Term fluent) { return !layout_.place(fluent); }),
             list_corner_, line_);
  return scene;
}

std::vector<Gesture> BoardLook::gestures(std::span<const Term> moves) const {
  std::vector<Gesture> result;
  for (const Term move : moves) {
    for (const std::vector<Square>& squares : layout_.squares_of(move)) {
      Gesture& gesture = result.emplace_back(Gesture{.move = move, .radius = 0.5});
      for (const Square square : squares) gesture.points.push_back(centre(square));
    }
  }
  return result;
}

std::vector<ListedFact> list_fluents(const games::Game& game, const games::Record& record, std::size_t step,
                                     const std::function<bool(Term)>& is_wanted) {
  using Change = ListedFact::Change;
  const games::State& now = record.steps[step].state;
  const games::State& before = record.steps[step == 0 ? 0 : step - 1].state;
  std::vector<ListedFact> facts;
  const auto add = [&](games::State fluents, Change unless_kept) {
    std::erase_if(fluents, std::not_fn(is_wanted));
    std::ranges::sort(fluents, [&](Term a, Term b) { return game.terms().reads_before(a, b); });
    for (const Term fluent : fluents) {
      const bool is_kept = unless_kept == Change::come && std::ranges::binary_search(before, fluent);
      facts.push_back({game.terms().text(fluent), is_kept ? Change::none : unless_kept});
    }
  };
  add(now, Change::come);
  add(games::without(before, now), Change::gone);
  return facts;
}

}  // namespace ruletick::viz
