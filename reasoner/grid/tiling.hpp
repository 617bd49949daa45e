#pragma once

#include <array>
#include <vector>

#include <absl/container/node_hash_map.h>

#include "gdl/topology.hpp"
#include "reasoner/grid/bitmap.hpp"
#include "reasoner/grid/halo.hpp"

namespace ruletick::reasoner {

inline constexpr std::int64_t tile_side = Lanes::word_bits;
inline constexpr std::int64_t vectors_per_plane = tile_side / word_count;

/// 64 by 64 cells, of which it owns the core. A word is a row. Vector j of a plane holds the rows j, 8 + j,
/// 16 + j, ..., so the row above is the vector before, and for the first vector it is the last one, read a
/// word earlier.
struct Tile {
  Cell corner;                    ///< Of its core.
  std::vector<Lanes> vectors;     ///< The layers, then the painted planes. The halo is zero.
  std::vector<Lanes> next;        ///< The same, as the round leaves them.
  std::array<Tile*, 9> around{};  ///< Row by row, itself in the middle. Null where there is none.
  bool is_on_seam = false;        ///< Its halo comes round a wrapped axis, or its core sticks out of one.
  bool is_awake = false;
  bool is_empty = true;
  Change change{};  ///< By the round.
};

/// The tiles that exist, and which of them are awake.
class Tiling {
 public:
  Tiling(const gdl::GridAxes& axes, std::int64_t halo, std::size_t vectors)
      : axes_(axes), halo_(halo), core_(tile_side - (2 * halo)), vectors_(vectors) {}

  [[nodiscard]] const absl::node_hash_map<Cell, Tile>& tiles() const { return tiles_; }
  [[nodiscard]] Cell corner_of(Cell cell) const;
  /// Makes it if need be. Throws GridTooLarge.
  Tile& tile_at(Cell corner);
  void remove(Tile& tile);

  /// Wakes the tile, and makes or wakes each one whose halo has some of the changed bits.
  void wake_around(Tile& tile, const Change& change);
  /// As if all that they hold were new.
  void wake_all();
  /// They still count as awake, until the caller says otherwise.
  void take_awake(std::vector<Tile*>& tiles) {
    tiles.clear();
    tiles.swap(awake_);
  }

 private:
  [[nodiscard]] Cell beside(Cell corner, std::size_t direction) const;
  void wake(Tile& tile) {
    if (!std::exchange(tile.is_awake, true)) awake_.push_back(&tile);
  }
  void wake_across_seam(const Tile& tile);

  gdl::GridAxes axes_;
  std::int64_t halo_;
  std::int64_t core_;
  std::size_t vectors_;
  absl::node_hash_map<Cell, Tile> tiles_;
  std::vector<Tile*> awake_;
};

}  // namespace ruletick::reasoner
