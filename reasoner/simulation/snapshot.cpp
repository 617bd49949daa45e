#include "reasoner/simulation/snapshot.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

namespace ruletick::reasoner {
namespace {

void admit_cells(const gdl::GridAxes& axes, Rows& rows, const Reject& reject) {
  Rows kept{.arity = rows.arity};
  bool has_wrapped = false;
  for (std::size_t i = 0; i < rows.size; ++i) {
    const std::optional<Cell> cell = cell_of(rows[i]);
    if (!cell) {
      reject(rows[i], fmt::format("a cell's x and y are whole numbers, no further than {} from 0",
                                  gdl::max_coordinate));
      return;
    }
    const std::optional<std::int64_t> x = on_axis(cell->x, axes[0]);
    const std::optional<std::int64_t> y = on_axis(cell->y, axes[1]);
    if (!x || !y) continue;
    has_wrapped |= Cell{*x, *y} != *cell;
    kept.add(rows[i]);
    kept.cells[kept.cells.size() - kept.arity] = Term(static_cast<double>(*x));
    kept.cells[kept.cells.size() - kept.arity + 1] = Term(static_cast<double>(*y));
  }
  if (has_wrapped) kept.sort();
  rows = std::move(kept);
}

}  // namespace

void Rows::sort() {
  const auto comes_before = [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare((*this)[a], (*this)[b]);
  };
  std::size_t in_order = 1;
  while (in_order < size && comes_before(in_order - 1, in_order)) ++in_order;
  if (in_order >= size) return;
  std::vector<std::size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, comes_before);
  Rows sorted{.arity = arity};
  sorted.cells.reserve(cells.size());
  for (const std::size_t row : order) {
    if (sorted.size == 0 || !std::ranges::equal((*this)[row], sorted[sorted.size - 1]))
      sorted.add((*this)[row]);
  }
  *this = std::move(sorted);
}

Snapshot::Snapshot(const gdl::Program& program) {
  for (const gdl::Family& family : program.declarations.families)
    rows.add({.arity = program.relations[family.now].arity});
}

void Snapshot::set(const gdl::Program& program, FamilyId family, Rows fluents) {
  if (program.declarations.families[family].kind == gdl::Family::Kind::cells) {
    std::map<Layer, Bitmap> found;
    Layer layer{.family = family};
    for (std::size_t i = 0; i < fluents.size && found.size() <= max_layers; ++i) {
      layer.rest.assign(fluents[i].begin() + 2, fluents[i].end());
      found[layer].set(cell_of(fluents[i]).value_or(Cell{}));
    }
    if (found.size() <= max_layers) {
      layers.merge(found);
      return;
    }
  }
  fluents.sort();
  rows[family] = std::move(fluents);
}

Bitmap Snapshot::occupied(const gdl::Program& program) const {
  Bitmap all;
  for (const auto& [layer, cells] : layers) all.add(cells);
  for (const FamilyId family : rows.ids()) {
    if (program.declarations.families[family].kind != gdl::Family::Kind::cells) continue;
    for (std::size_t i = 0; i < rows[family].size; ++i) all.set(cell_of(rows[family][i]).value_or(Cell{}));
  }
  return all;
}

void admit(const gdl::Program& program, FamilyId family, Rows& rows, const Reject& reject) {
  const gdl::Family::Kind kind = program.declarations.families[family].kind;
  if (kind == gdl::Family::Kind::cells) admit_cells(program.declarations.axes(), rows, reject);
  if (kind != gdl::Family::Kind::agents) return;
  absl::flat_hash_set<Term> identities(rows.size);
  for (std::size_t i = 0; i < rows.size; ++i) {
    if (!identities.insert(rows[i].front()).second)
      reject(rows[i], "two agents would have the same identity");
  }
}

std::optional<Cell> cell_of(std::span<const Term> row) {
  const auto is_coordinate = [](Term term) {
    return term.is_number() && term.number() == std::floor(term.number()) &&
           std::abs(term.number()) <= gdl::max_coordinate;
  };
  if (!is_coordinate(row[0]) || !is_coordinate(row[1])) return std::nullopt;
  return Cell{static_cast<std::int64_t>(row[0].number()), static_cast<std::int64_t>(row[1].number())};
}

std::vector<Term> row_of(const Layer& layer, Cell cell) {
  std::vector row{Term(static_cast<double>(cell.x)), Term(static_cast<double>(cell.y))};
  row.insert(row.end(), layer.rest.begin(), layer.rest.end());
  return row;
}

}  // namespace ruletick::reasoner
