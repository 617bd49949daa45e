#include "reasoner/grid/bitmap.hpp"

#include <algorithm>

namespace ruletick::reasoner {

std::uint64_t Bitmap::aligned_word(Cell cell) const {
  const auto position = positions_.find(corner_of(cell));
  return position == positions_.end() ? 0 : tiles_[position->second].rows[cell.y & (side - 1)];
}

std::uint64_t Bitmap::word(Cell at) const {
  const std::int64_t shift = at.x & (side - 1);
  const std::uint64_t left = aligned_word(at) >> shift;
  return shift == 0 ? left : left | (aligned_word({at.x + side, at.y}) << (side - shift));
}

std::uint64_t Bitmap::population() const {
  std::uint64_t count = 0;
  for (const Tile& tile : tiles_) {
    for (const std::uint64_t row : tile.rows) count += std::popcount(row);
  }
  return count;
}

Box Bitmap::bounds() const {
  if (empty()) return {};
  Cell low{INT64_MAX, INT64_MAX};
  Cell high{INT64_MIN, INT64_MIN};
  for (const Tile& tile : tiles_) {
    std::uint64_t columns = 0;
    std::uint64_t rows = 0;
    for (std::int64_t y = 0; y < side; ++y) {
      columns |= tile.rows[y];
      rows |= tile.rows[y] != 0 ? std::uint64_t{1} << y : 0;
    }
    low = {std::min(low.x, tile.corner.x + std::countr_zero(columns)),
           std::min(low.y, tile.corner.y + std::countr_zero(rows))};
    high = {std::max(high.x, tile.corner.x + side - std::countl_zero(columns)),
            std::max(high.y, tile.corner.y + side - std::countl_zero(rows))};
  }
  return {.left = low.x, .top = low.y, .width = high.x - low.x, .height = high.y - low.y};
}

void Bitmap::reserve(std::size_t tiles) {
  tiles_.reserve(tiles);
  positions_.reserve(tiles);
}

void Bitmap::add_aligned_word(Cell at, std::uint64_t word) {
  if (word == 0) return;
  const Cell corner = corner_of(at);
  // Rows are often written from left to right, through the tiles in the order in which they were made.
  if (last_written_ + 1 < tiles_.size() && tiles_[last_written_ + 1].corner == corner) ++last_written_;
  if (empty() || tiles_[last_written_].corner != corner) {
    const auto [position, added] = positions_.try_emplace(corner, tiles_.size());
    if (added) tiles_.push_back({.corner = corner});
    last_written_ = position->second;
  }
  tiles_[last_written_].rows[at.y & (side - 1)] |= word;
}

void Bitmap::add_word(Cell at, std::uint64_t word) {
  const std::int64_t shift = at.x & (side - 1);
  add_aligned_word(at, word << shift);
  if (shift != 0) add_aligned_word({at.x + side, at.y}, word >> (side - shift));
}

void Bitmap::add_run(Cell at, std::int64_t length) {
  for (; length > 0; length -= side, at.x += side)
    add_word(at, ~std::uint64_t{0} >> (side - std::min(length, side)));
}

void Bitmap::add(const Bitmap& other, Cell offset) {
  if (&other == this) {
    add(Bitmap(other), offset);
    return;
  }
  const std::int64_t shift = offset.x & (side - 1);
  for (const Tile& tile : other.tiles_) {
    // One column of tiles at a time, so that consecutive words land in the tile last written.
    const Cell at{tile.corner.x + offset.x, tile.corner.y + offset.y};
    for (std::int64_t y = 0; y < side; ++y) add_aligned_word({at.x, at.y + y}, tile.rows[y] << shift);
    if (shift == 0) continue;
    for (std::int64_t y = 0; y < side; ++y)
      add_aligned_word({at.x + side, at.y + y}, tile.rows[y] >> (side - shift));
  }
}

std::vector<const Bitmap::Tile*> Bitmap::in_reading_order(const std::optional<Box>& near) const {
  std::vector<const Tile*> tiles;
  tiles.reserve(tiles_.size());
  for (const Tile& tile : tiles_) {
    if (!near || near->meets({tile.corner.x, tile.corner.y, side, side})) tiles.push_back(&tile);
  }
  std::ranges::sort(tiles, {}, [](const Tile* tile) { return std::pair(tile->corner.y, tile->corner.x); });
  return tiles;
}

bool operator==(const Bitmap& a, const Bitmap& b) {
  return a.tiles_.size() == b.tiles_.size() && std::ranges::all_of(a.tiles_, [&](const Bitmap::Tile& tile) {
           const auto position = b.positions_.find(tile.corner);
           return position != b.positions_.end() && b.tiles_[position->second].rows == tile.rows;
         });
}

}  // namespace ruletick::reasoner
