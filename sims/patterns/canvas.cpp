#include "sims/patterns/canvas.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace ruletick::sims {
namespace {

using reasoner::Bitmap;
using reasoner::Box;
using reasoner::Cell;

constexpr std::int64_t side = Bitmap::side;
constexpr std::uint64_t max_tiles = max_pattern_bytes / Bitmap::tile_bytes;
constexpr std::uint64_t all_cells = ~std::uint64_t{0};

Box room_in(const gdl::GridAxes& grid) {
  const auto start = [](const gdl::Axis& axis) { return axis.is_finite() ? 0 : -gdl::max_coordinate; };
  const auto size = [](const gdl::Axis& axis) {
    return axis.is_finite() ? axis.cells() : (2 * gdl::max_coordinate) + 1;
  };
  return {.left = start(grid[0]), .top = start(grid[1]), .width = size(grid[0]), .height = size(grid[1])};
}

}  // namespace

Cell corner_of(const std::optional<gdl::GridAxes>& grid) {
  const auto start = [](const gdl::Axis& axis) { return axis.is_finite() ? -(axis.cells() / 2) : 0; };
  return grid ? Cell{start((*grid)[0]), start((*grid)[1])} : Cell{};
}

Pattern pattern_with_rule(const Lines& lines, std::optional<std::string_view> rule) {
  Pattern pattern;
  if (!rule) return pattern;
  const std::size_t colon = std::min(rule->find(':'), rule->size());
  if (const std::string_view name = trimmed(rule->substr(0, colon)); !name.empty()) {
    RuleHeader header{std::string(name), gdl::place_of(lines.span(name)), parse_rule(name)};
    if (!header.automaton) header.refusal = refusal_of(name);
    pattern.rule = std::move(header);
  }
  try {
    if (const gdl::GridAxes grid = parse_grid(rule->substr(colon)); grid != gdl::GridAxes{})
      pattern.grid = grid;
  } catch (const std::invalid_argument& error) {
    lines.fail(rule->substr(colon), error.what(),
               "a grid is a plane such as `:P30,20` or a torus such as `:T30,20`, where 0 is unbounded");
  }
  return pattern;
}

Canvas::Canvas(const Lines& lines, Pattern pattern)
    : lines_(lines),
      pattern_(std::move(pattern)),
      corner_(corner_of(pattern_.grid)),
      room_(room_in(pattern_.grid.value_or(gdl::GridAxes{}))),
      strokes_(pattern_.states.size()) {}

void Canvas::check_tiles(std::uint64_t tiles, std::string_view where) const {
  if (tiles <= max_tiles) return;
  lines_.fail(
      where,
      fmt::format("the pattern needs more than the limit of {} GiB of memory", max_pattern_bytes >> 30),
      fmt::format("each square of {0} by {0} cells takes {1} bytes for each state in it", side,
                  Bitmap::tile_bytes));
}

void Canvas::fail_too_far(std::string_view where) const {
  lines_.fail(where,
              fmt::format("a cell lies further from the origin than the limit of {}", gdl::max_coordinate));
}

void Canvas::fail_outside(std::string_view where) const {
  lines_.fail(
      where,
      fmt::format("a cell lies outside the grid `{}`", grid_suffix(pattern_.grid.value_or(gdl::GridAxes{}))),
      fmt::format("the grid's top left cell is at {},{}; enlarge the grid, or correct the pattern's "
                  "size or position",
                  corner_.x, corner_.y));
}

void Canvas::admit(const Box& box, int state, std::string_view where) {
  const std::array outside{box.left < room_.left || box.left + box.width > room_.left + room_.width,
                           box.top < room_.top || box.top + box.height > room_.top + room_.height};
  for (std::size_t axis = 0; axis < outside.size(); ++axis) {
    if (!outside[axis]) continue;
    if (pattern_.grid && (*pattern_.grid)[axis].is_finite()) fail_outside(where);
    fail_too_far(where);
  }
  if (std::cmp_less_equal(state, strokes_.size())) return;
  const std::optional<Automaton> automaton = pattern_.rule ? pattern_.rule->automaton : std::nullopt;
  if (automaton && state >= automaton->states) {
    lines_.fail(where, fmt::format("a cell is in state {}, but the rule `{}` has only the states 0 to {}",
                                   state, to_string(*automaton), automaton->states - 1));
  }
  if (state >= max_states)
    lines_.fail(where, fmt::format("a cell is in state {}, but the highest is {}", state, max_states - 1));
  strokes_.resize(state);
  pattern_.states.resize(state);
}

void Canvas::note(int state, Cell at, std::uint64_t word, std::int64_t count, std::string_view where) {
  std::vector<Stroke>& strokes = strokes_[state - 1];
  if (count == 1 && !strokes.empty() && strokes.back().at == at && strokes.back().count == 1) {
    strokes.back().word |= word;
    return;
  }
  // The notes themselves are held to the limit too.
  check_tiles(std::max<std::uint64_t>(count, ++stroke_count_ * sizeof(Stroke) / Bitmap::tile_bytes), where);
  strokes.push_back({at, word, static_cast<std::uint32_t>(count), lines_.span(where).begin});
}

void Canvas::add_run(Cell at, std::int64_t length, int state, std::string_view where) {
  at = {at.x - corner_.x, at.y - corner_.y};
  admit({at.x, at.y, length, 1}, state, where);
  while (length > 0) {
    const std::int64_t shift = at.x & (side - 1);
    const std::int64_t cells = std::min(length, side - shift);
    const std::int64_t count = cells == side ? length / side : 1;
    note(state, {at.x - shift, at.y}, all_cells >> (side - cells) << shift, count, where);
    at.x += cells * count;
    length -= cells * count;
  }
}

void Canvas::add_block(const Bitmap& block, Cell at, int state, std::string_view where) {
  at = {at.x - corner_.x, at.y - corner_.y};
  const Box box = block.bounds();
  admit({at.x + box.left, at.y + box.top, box.width, box.height}, state, where);
  Bitmap& cells = pattern_.states[state - 1];
  const std::size_t before = cells.bytes();
  cells.add(block, at);
  drawn_tiles_ += (cells.bytes() - before) / Bitmap::tile_bytes;
  check_tiles(drawn_tiles_, where);
}

/// Sorts the strokes tile by tile, and sweeps each row of tiles for the length of their union.
std::uint64_t Canvas::count_tiles(std::vector<Stroke>& strokes, std::uint64_t others) const {
  std::ranges::sort(strokes, {}, [](const Stroke& s) { return std::pair(s.at.y & -side, s.at.x); });
  std::uint64_t tiles = 0;
  Cell covered{INT64_MIN, INT64_MIN};  // The corner of the tile after the last one counted.
  for (const Stroke& stroke : strokes) {
    const Cell end{stroke.at.x + (side * stroke.count), stroke.at.y & -side};
    const std::int64_t from = end.y == covered.y ? std::max(stroke.at.x, covered.x) : stroke.at.x;
    if (from >= end.x) continue;
    tiles += (end.x - from) / side;
    covered = end;
    check_tiles(others + tiles, lines_.source().text().substr(stroke.offset, 1));
  }
  return tiles;
}

Pattern Canvas::finish() && {
  std::vector<std::uint64_t> tiles;
  std::uint64_t total = drawn_tiles_;
  for (std::vector<Stroke>& strokes : strokes_) total += tiles.emplace_back(count_tiles(strokes, total));
  for (std::size_t k = 0; k < strokes_.size(); ++k) {
    Bitmap& cells = pattern_.states[k];
    cells.reserve(tiles[k]);
    for (const Stroke& stroke : strokes_[k]) {
      for (std::int64_t i = 0; i < stroke.count; ++i)
        cells.add_word({stroke.at.x + (i * side), stroke.at.y}, stroke.word);
    }
  }
  return std::move(pattern_);
}

}  // namespace ruletick::sims
