#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include <absl/container/flat_hash_map.h>

namespace ruletick::reasoner {

struct Cell {
  std::int64_t x = 0;
  std::int64_t y = 0;

  friend bool operator==(Cell, Cell) = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, Cell cell) {
    return Hash::combine(std::move(hash), cell.x, cell.y);
  }
};

struct Box {
  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;

  [[nodiscard]] bool meets(const Box& other) const {
    return left < other.left + other.width && other.left < left + width && top < other.top + other.height &&
           other.top < top + height;
  }
  friend bool operator==(const Box&, const Box&) = default;
};

/// A set of cells anywhere on the plane, at about a bit for each cell near one that is set.
///
/// A word is 64 cells of one row: bit i is the cell i to the right of the word's position.
class Bitmap {
 public:
  static constexpr std::int64_t side = 64;
  /// The cost of each aligned square of `side` by `side` cells that holds any.
  static constexpr std::size_t tile_bytes = sizeof(Cell) + (side * sizeof(std::uint64_t));

  [[nodiscard]] bool empty() const { return tiles_.empty(); }
  [[nodiscard]] bool test(Cell cell) const { return (aligned_word(cell) >> (cell.x & (side - 1)) & 1U) != 0; }
  [[nodiscard]] std::uint64_t word(Cell at) const;
  [[nodiscard]] std::uint64_t population() const;
  /// All zero if the bitmap is empty.
  [[nodiscard]] Box bounds() const;
  [[nodiscard]] std::size_t bytes() const { return tiles_.size() * tile_bytes; }

  /// Makes room for this many tiles in all.
  void reserve(std::size_t tiles);
  void set(Cell cell) { add_word(cell, 1); }
  void add_word(Cell at, std::uint64_t word);
  /// Sets `length` cells from this one rightwards.
  void add_run(Cell at, std::int64_t length);
  /// Adds the other's cells, moved by `offset`.
  void add(const Bitmap& other, Cell offset = {});

  /// Calls `visit(position, word)` with each word that is not zero: row by row, and from left to right. Each
  /// position's x is a multiple of 64.
  /// With a box, it leaves out the tiles that lie beyond it.
  template <class Visit>
  void for_each_word(const Visit& visit, const std::optional<Box>& near = {}) const;
  /// In the same order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each_word([&](Cell at, std::uint64_t word) {
      for (; word != 0; word &= word - 1) visit(Cell{at.x + std::countr_zero(word), at.y});
    });
  }

  friend bool operator==(const Bitmap& a, const Bitmap& b);

 private:
  struct Tile {
    Cell corner;
    std::array<std::uint64_t, side> rows{};  ///< Never all zero.
  };
  static_assert(sizeof(Tile) == tile_bytes);

  static Cell corner_of(Cell cell) { return {cell.x & -side, cell.y & -side}; }
  [[nodiscard]] std::uint64_t aligned_word(Cell cell) const;
  void add_aligned_word(Cell at, std::uint64_t word);
  [[nodiscard]] std::vector<const Tile*> in_reading_order(const std::optional<Box>& near) const;

  std::vector<Tile> tiles_;
  absl::flat_hash_map<Cell, std::size_t> positions_;
  std::size_t last_written_ = 0;
};

template <class Visit>
void Bitmap::for_each_word(const Visit& visit, const std::optional<Box>& near) const {
  const std::vector<const Tile*> tiles = in_reading_order(near);
  for (std::size_t first = 0, last = 0; first < tiles.size(); first = last) {
    while (last < tiles.size() && tiles[last]->corner.y == tiles[first]->corner.y) ++last;
    for (std::int64_t row = 0; row < side; ++row) {
      for (std::size_t i = first; i < last; ++i) {
        const Tile& tile = *tiles[i];
        if (tile.rows[row] != 0) visit(Cell{tile.corner.x, tile.corner.y + row}, tile.rows[row]);
      }
    }
  }
}

}  // namespace ruletick::reasoner
