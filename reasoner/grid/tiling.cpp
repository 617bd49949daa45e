#include "reasoner/grid/tiling.hpp"

#include <algorithm>
#include <set>

#include "reasoner/grid/sheet.hpp"

namespace ruletick::reasoner {

Cell Tiling::corner_of(Cell cell) const {
  return {cell.x - wrap(cell.x, core_), cell.y - wrap(cell.y, core_)};
}

Tile& Tiling::tile_at(Cell corner) {
  if (const auto known = tiles_.find(corner); known != tiles_.end()) return known->second;
  if (tiles_.size() * (sizeof(Tile) + (2 * vectors_ * sizeof(Lanes))) > max_grid_bytes) throw GridTooLarge();
  const auto is_on_seam = [&](std::int64_t first, const gdl::Axis& axis) {
    return axis.kind == gdl::Axis::Kind::wrapped && (first < halo_ || first + core_ + halo_ > axis.cells());
  };
  Tile& tile = tiles_[corner];
  tile.corner = corner;
  tile.vectors.resize(vectors_);
  tile.next.resize(vectors_);
  tile.is_on_seam = is_on_seam(corner.x, axes_[0]) || is_on_seam(corner.y, axes_[1]);
  for (std::size_t i = 0; i < tile.around.size(); ++i) {
    const auto neighbour = tiles_.find(beside(corner, i));
    if (neighbour == tiles_.end()) continue;
    tile.around[i] = &neighbour->second;
    neighbour->second.around[tile.around.size() - 1 - i] = &tile;
  }
  return tile;
}

Cell Tiling::beside(Cell corner, std::size_t direction) const {
  const auto i = static_cast<std::int64_t>(direction);
  return {corner.x + (((i % 3) - 1) * core_), corner.y + (((i / 3) - 1) * core_)};
}

void Tiling::remove(Tile& tile) {
  const std::array<Tile*, 9> around = tile.around;
  for (std::size_t i = 0; i < around.size(); ++i) {
    if (around[i] != nullptr) around[i]->around[around.size() - 1 - i] = nullptr;
  }
  tiles_.erase(Cell(tile.corner));
}

void Tiling::wake_around(Tile& tile, const Change& change) {
  if (change[1] == 0) return;
  if (tile.is_on_seam) {
    wake_across_seam(tile);
    return;
  }
  const std::uint64_t all = ~std::uint64_t{0};
  const std::array<std::uint64_t, 3> columns{all >> core_, all, all << core_};
  for (std::size_t i = 0; i < tile.around.size(); ++i) {
    if ((change[i / 3] & columns[i % 3]) == 0) continue;
    if (tile.around[i] != nullptr) {
      wake(*tile.around[i]);
    } else if (const Cell corner = beside(tile.corner, i);
               on_axis(corner.x, axes_[0]) && on_axis(corner.y, axes_[1])) {
      wake(tile_at(corner));
    }
  }
}

void Tiling::wake_across_seam(const Tile& tile) {
  const auto corners = [&](std::int64_t first, const gdl::Axis& axis) {
    std::set<std::int64_t> found;
    for (std::int64_t at = first - halo_; at < first + core_ + halo_; ++at) {
      if (const std::optional<std::int64_t> place = on_axis(at, axis))
        found.insert(*place - wrap(*place, core_));
    }
    return found;
  };
  const std::set<std::int64_t> xs = corners(tile.corner.x, axes_[0]);
  for (const std::int64_t y : corners(tile.corner.y, axes_[1])) {
    for (const std::int64_t x : xs) wake(tile_at({x, y}));
  }
}

void Tiling::wake_all() {
  for (auto& [corner, tile] : tiles_) wake(tile);
  std::ranges::sort(awake_, {}, [](const Tile* tile) { return std::pair(tile->corner.y, tile->corner.x); });
  for (Tile* tile : std::vector(awake_)) {
    Lanes held;
    for (const Lanes& lanes : tile->vectors) held = held | lanes;
    wake_around(*tile, change_of(held, core_));
  }
}

}  // namespace ruletick::reasoner
