#include "viz/live/editing.hpp"

#include <set>

#include <fmt/core.h>

namespace ruletick::viz {
namespace {

using reasoner::Bitmap;
using reasoner::Cell;
using reasoner::Layer;
using reasoner::Snapshot;

/// Keeps the cells whose bits `mask` gives for each word.
void keep_cells(const gdl::Program& program, Snapshot& state,
                const std::function<std::uint64_t(Cell)>& mask) {
  for (auto& [layer, cells] : state.layers) {
    Bitmap kept;
    cells.for_each_word([&](Cell at, std::uint64_t word) { kept.add_word(at, word & mask(at)); });
    cells = std::move(kept);
  }
  std::erase_if(state.layers, [](const auto& entry) { return entry.second.empty(); });
  for (const gdl::FamilyId family : state.rows.ids()) {
    if (program.declarations.families[family].kind != gdl::Family::Kind::cells) continue;
    const reasoner::Rows old = std::exchange(state.rows[family], {.arity = state.rows[family].arity});
    for (std::size_t i = 0; i < old.size; ++i) {
      if ((mask(reasoner::cell_of(old[i]).value_or(Cell{})) & 1U) != 0) state.rows[family].add(old[i]);
    }
  }
}

void put_cells(const gdl::Program& program, Snapshot& state, const Bitmap& cells,
               const std::optional<Layer>& brush) {
  const gdl::GridAxes axes = program.declarations.axes();
  Bitmap placed;
  cells.for_each([&](Cell cell) {
    const std::optional<std::int64_t> x = reasoner::on_axis(cell.x, axes[0]);
    const std::optional<std::int64_t> y = reasoner::on_axis(cell.y, axes[1]);
    if (x && y && std::max(std::abs(*x), std::abs(*y)) <= gdl::max_coordinate) placed.set({*x, *y});
  });
  keep_cells(program, state, [&](Cell at) { return ~placed.word(at); });
  if (!brush || placed.empty()) return;
  reasoner::Rows& rows = state.rows[brush->family];
  if (rows.size == 0) {
    state.layers[*brush].add(placed);
    return;
  }
  placed.for_each([&](Cell cell) { rows.add(row_of(*brush, cell)); });
  rows.sort();
}

}  // namespace

std::vector<Layer> brushes_of(const gdl::Program& program, const Snapshot& state) {
  std::set<Layer> layers;
  const sims::StateNumbers numbers(program);
  for (std::size_t number = 1; const std::optional<Layer> layer = numbers.layer(number); ++number) {
    if (!layer->rest.empty()) break;
    layers.insert(*layer);
  }
  for (const auto& [layer, cells] : state.layers) layers.insert(layer);
  if (const std::optional<Layer> first = numbers.layer(1); first && layers.empty()) layers.insert(*first);
  return {layers.begin(), layers.end()};
}

void draw_stroke(const gdl::Program& program, Snapshot& state, Cell from, Cell to,
                 const std::optional<Layer>& brush) {
  constexpr std::int64_t most_dots = 100'000;
  const std::int64_t steps =
      std::clamp<std::int64_t>(std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)), 1, most_dots);
  Bitmap cells;
  for (std::int64_t i = 0; i <= steps; ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(steps);
    const auto along = [&](std::int64_t a, std::int64_t b) {
      return a + std::llround(share * static_cast<double>(b - a));
    };
    cells.set({along(from.x, to.x), along(from.y, to.y)});
  }
  put_cells(program, state, cells, brush);
}

void paste(const gdl::Program& program, Snapshot& state, const sims::Pattern& pattern, Cell offset) {
  const sims::StateNumbers numbers(program);
  if (!numbers.layer(pattern.states.size())) {
    throw gdl::InputError(
        "clipboard", fmt::format("the pattern has cells in state {}, and the grid has no fluent for that",
                                 pattern.states.size()));
  }
  for (std::size_t number = 1; number <= pattern.states.size(); ++number) {
    Bitmap moved;
    moved.add(pattern.states[number - 1], offset);
    if (!moved.empty()) put_cells(program, state, moved, numbers.layer(number));
  }
}

Snapshot cropped(const gdl::Program& program, Snapshot state, const reasoner::Box& box, bool keep_inside) {
  keep_cells(program, state, [&](Cell at) {
    const auto from = [&](std::int64_t x) {
      return x - at.x >= Bitmap::side ? 0 : ~std::uint64_t{0} << std::max<std::int64_t>(x - at.x, 0);
    };
    const std::uint64_t inside =
        at.y >= box.top && at.y < box.top + box.height ? from(box.left) & ~from(box.left + box.width) : 0;
    return keep_inside ? inside : ~inside;
  });
  return state;
}

}  // namespace ruletick::viz
