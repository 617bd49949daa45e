// Only the tiles that hold something exist. A tile is 64 by 64 cells, of which it owns the core; the halo
// around that is copied from its neighbours before a round, and lasts for several ticks. A tile sleeps while
// neither it nor its halo has changed over a round, so still lifes and most oscillators cost nothing.
//
// A word is a row. Vector j of a tile holds the rows j, 8 + j, 16 + j, ..., so the row above is the vector
// before, and for the first vector it is the last one, read a word earlier.

#include <algorithm>
#include <set>

#include <absl/container/node_hash_map.h>
#include <oneapi/tbb/parallel_for.h>

#include "reasoner/grid/halo.hpp"
#include "reasoner/grid/sheet.hpp"
#include "reasoner/grid/strip.hpp"

namespace ruletick::reasoner {
namespace {

constexpr std::int64_t tile_side = Lanes::word_bits;
constexpr std::int64_t vectors_per_plane = tile_side / word_count;
constexpr std::size_t batch_vectors = 128;  // Of all tiles in one sweep. Twice that stays in the first cache.
constexpr std::size_t least_parallel_tiles = 256;

struct Tile {
  Cell corner;  ///< Of its core.
  /// The layers, the painted planes, and the layers again as the round leaves them. The halo is zero.
  std::vector<Lanes> vectors;
  std::array<Tile*, 9> around{};  ///< Row by row, itself in the middle. Null where there is none.
  bool is_on_seam = false;        ///< Its halo comes round a wrapped axis.
  bool is_awake = false;
  bool is_empty = true;
  Lanes changed;  ///< The bits that the round changed in any vector.
};

class SparseSheet final : public Sheet {
 public:
  SparseSheet(const Stencil& stencil, const gdl::GridAxes& axes, const Executor& executor)
      : stencil_(&stencil),
        axes_(axes),
        reach_(std::max({stencil.reach[0], stencil.reach[1], std::int64_t{1}})),
        halo_(reach_ <= vectors_per_plane ? vectors_per_plane : max_sparse_reach),
        core_(tile_side - (2 * halo_)),
        clips_(std::ranges::count(axes, gdl::Axis::Kind::bounded, &gdl::Axis::kind) > 0),
        layer_vectors_(stencil.layers.size() * vectors_per_plane),
        kept_vectors_(first_vector(stencil.plane(Stencil::Source::computed))),
        all_vectors_(first_vector(stencil.plane(Stencil::Source::inside)) + (clips_ ? vectors_per_plane : 0)),
        strip_(
            stencil, vectors_per_plane, clips_,
            [&](Strip& strip, const Stencil::Read& what, std::int64_t n) {
              return strip.shifted(
                  strip.load(word_of(stencil.plane(what.source, what.number), n + what.offset[1])),
                  what.offset[0]);
            },
            word_of, executor),
        scratch_(make_scratch()) {}

  void assign(PlaneId plane, Cell cell, bool value) override {
    Tile& tile = tile_at(corner_of(cell));
    const std::uint64_t bit = std::uint64_t{1} << (cell.x - tile.corner.x + halo_);
    std::uint64_t& word = row(tile, plane, cell.y);
    if (((word & bit) != 0) == value) return;
    word ^= bit;
    Lanes changed;
    changed.words[(cell.y - tile.corner.y + halo_) / vectors_per_plane] = bit;
    wake_around(tile, changed);
  }

  void load(PlaneId layer, const Bitmap& cells) override {
    cells.for_each_word([&](Cell at, std::uint64_t word) {
      for (Cell corner = corner_of(at); corner.x < at.x + Bitmap::side; corner.x += core_) {
        const std::int64_t shift = corner.x - at.x;
        const std::uint64_t part = (shift >= 0 ? word >> shift : word << -shift) << (2 * halo_) >> halo_;
        if (part != 0) row(tile_at(corner), layer, at.y) |= part;
      }
    });
    round_ = 0;
  }

  [[nodiscard]] bool test(PlaneId layer, Cell cell) const override {
    return (run_from(layer, cell) & 1U) != 0;
  }

  [[nodiscard]] Bitmap cells(PlaneId layer) const override {
    Bitmap result;
    for (const auto& [corner, tile] : tiles_) {
      for (std::int64_t y = corner.y; y < corner.y + core_; ++y)
        result.add_word({corner.x, y}, row(tile, layer, y) >> halo_);
    }
    return result;
  }

  [[nodiscard]] std::uint64_t population(PlaneId layer) const override {
    std::uint64_t total = 0;
    for (const auto& [corner, tile] : tiles_) {
      for (const Lanes& lanes : std::span(tile.vectors).subspan(first_vector(layer), vectors_per_plane))
        total += count(lanes);
    }
    return total;
  }

  void advance(std::uint64_t ticks, std::span<const Lanes> flags, const Painter& computed) override {
    Strip::set_flags(scratch_.memory, flags);
    if (!computed.is_empty()) scratch_.painter_memory = computed.make_memory();
    if (!computed.is_constant() || !std::ranges::equal(flags, flags_)) round_ = 0;
    flags_.assign(flags.begin(), flags.end());
    while (ticks > 0) {
      const std::uint64_t round = std::min<std::uint64_t>(ticks, halo_ / reach_);
      if (std::exchange(round_, round) != round) wake_all();
      play_round(computed);
      ticks -= round;
    }
  }

  [[nodiscard]] double gates_per_cell() const override { return strip_.gates_per_cell(); }

 private:
  /// A thread's room for a batch of tiles, twice over, with a spare vector at each end for the rows beyond.
  struct Scratch {
    std::array<std::vector<Lanes>, 2> buffers;
    Memory memory;
    Memory painter_memory;
  };

  static std::size_t first_vector(PlaneId plane) { return index(plane) * vectors_per_plane; }
  static std::ptrdiff_t word_of(PlaneId plane, std::int64_t row) {
    const std::int64_t vector = wrap(row, vectors_per_plane);
    return static_cast<std::ptrdiff_t>((first_vector(plane) + vector) * word_count) +
           ((row - vector) / vectors_per_plane);
  }
  [[nodiscard]] std::size_t batch_tiles() const {
    return std::max<std::size_t>(1, batch_vectors / all_vectors_);
  }
  [[nodiscard]] Scratch make_scratch() const {
    const std::vector<Lanes> buffer((batch_tiles() * all_vectors_) + 2);
    return {.buffers = {buffer, buffer}, .memory = strip_.blank_memory()};
  }
  [[nodiscard]] Cell corner_of(Cell cell) const {
    return {cell.x - wrap(cell.x, core_), cell.y - wrap(cell.y, core_)};
  }

  template <class SomeTile>
  auto row(SomeTile& tile, PlaneId plane, std::int64_t y) const -> decltype(tile.vectors[0].words[0]) {
    const std::int64_t at = y - tile.corner.y + halo_;
    return tile.vectors[first_vector(plane) + (at % vectors_per_plane)].words[at / vectors_per_plane];
  }

  /// The cells from this one to the right edge of its tile.
  [[nodiscard]] std::uint64_t run_from(PlaneId plane, Cell cell) const {
    const auto tile = tiles_.find(corner_of(cell));
    return tile == tiles_.end() ? 0 : row(tile->second, plane, cell.y) >> (cell.x - tile->first.x + halo_);
  }

  Tile& tile_at(Cell corner) {
    if (const auto known = tiles_.find(corner); known != tiles_.end()) return known->second;
    if (tiles_.size() * (sizeof(Tile) + ((kept_vectors_ + layer_vectors_) * sizeof(Lanes))) > max_grid_bytes)
      throw GridTooLarge();
    const auto is_on_seam = [&](std::int64_t first, const gdl::Axis& axis) {
      return axis.kind == gdl::Axis::Kind::wrapped && (first < halo_ || first + core_ + halo_ > axis.cells());
    };
    Tile& tile = tiles_[corner];
    tile.corner = corner;
    tile.vectors.resize(kept_vectors_ + layer_vectors_);
    tile.is_on_seam = is_on_seam(corner.x, axes_[0]) || is_on_seam(corner.y, axes_[1]);
    for (std::size_t i = 0; i < tile.around.size(); ++i) {
      const auto neighbour = tiles_.find(beside(corner, i));
      if (neighbour == tiles_.end()) continue;
      tile.around[i] = &neighbour->second;
      neighbour->second.around[tile.around.size() - 1 - i] = &tile;
    }
    return tile;
  }

  [[nodiscard]] Cell beside(Cell corner, std::size_t direction) const {
    const auto i = static_cast<std::int64_t>(direction);
    return {corner.x + (((i % 3) - 1) * core_), corner.y + (((i / 3) - 1) * core_)};
  }

  void remove(Tile& tile) {
    const std::array<Tile*, 9> around = tile.around;
    for (std::size_t i = 0; i < around.size(); ++i) {
      if (around[i] != nullptr) around[i]->around[around.size() - 1 - i] = nullptr;
    }
    tiles_.erase(Cell(tile.corner));
  }

  void wake(Tile& tile) {
    if (!std::exchange(tile.is_awake, true)) awake_.push_back(&tile);
  }

  /// Wakes the tile, and makes or wakes each one whose halo has some of the changed bits.
  void wake_around(Tile& tile, const Lanes& changed) {
    const std::int64_t margin = halo_ / vectors_per_plane;
    std::array<std::uint64_t, 3> rows{};  // The top of the core, all of it, and the bottom.
    for (std::int64_t i = 0; i < margin; ++i) {
      rows[0] |= changed.words[margin + i];
      rows[2] |= changed.words[word_count - 1 - margin - i];
    }
    for (const std::uint64_t word : changed.words) rows[1] |= word;
    if (rows[1] == 0) return;
    if (tile.is_on_seam) {
      wake_across_seam(tile);
      return;
    }
    const std::uint64_t all = ~std::uint64_t{0};
    const std::array<std::uint64_t, 3> columns{all >> core_, all, all << core_};
    for (std::size_t i = 0; i < tile.around.size(); ++i) {
      if ((rows[i / 3] & columns[i % 3]) == 0) continue;
      if (tile.around[i] != nullptr) {
        wake(*tile.around[i]);
      } else if (const Cell corner = beside(tile.corner, i);
                 on_axis(corner.x, axes_[0]) && on_axis(corner.y, axes_[1])) {
        wake(tile_at(corner));
      }
    }
  }

  void wake_across_seam(const Tile& tile) {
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

  /// To have slept through rounds of one length says nothing about rounds of another.
  void wake_all() {
    for (auto& [corner, tile] : tiles_) wake(tile);
    std::ranges::sort(awake_, {}, [](const Tile* tile) { return std::pair(tile->corner.y, tile->corner.x); });
    for (Tile* tile : std::vector(awake_)) {
      Lanes held;
      for (const Lanes& lanes : std::span(tile->vectors).first(kept_vectors_)) held = held | lanes;
      wake_around(*tile, held);
    }
  }

  void play_round(const Painter& computed) {
    playing_.swap(awake_);
    awake_.clear();
    const auto play = [&](Scratch& scratch, std::size_t begin, std::size_t end) {
      for (; begin < end; begin += batch_tiles())
        play_batch(scratch, std::span(playing_).subspan(begin, std::min(batch_tiles(), end - begin)),
                   computed);
    };
    if (playing_.size() < least_parallel_tiles) {
      play(scratch_, 0, playing_.size());
    } else {
      tbb::parallel_for(tbb::blocked_range<std::size_t>(0, playing_.size(), least_parallel_tiles / 2),
                        [&](const auto& range) {
                          Scratch scratch = scratch_;
                          play(scratch, range.begin(), range.end());
                        });
    }
    for (Tile* tile : playing_) {
      if (tile->changed.any())
        std::copy_n(&tile->vectors[kept_vectors_], layer_vectors_, tile->vectors.data());
      wake_around(*tile, tile->changed);
    }
    for (Tile* tile : playing_) {
      if (tile->is_empty && !tile->is_awake) remove(*tile);
    }
  }

  void play_batch(Scratch& scratch, std::span<Tile* const> tiles, const Painter& computed) const {
    const auto place = [&](std::size_t tick, std::size_t i) {
      return &scratch.buffers[tick % 2][1 + (i * all_vectors_)];
    };
    for (std::size_t i = 0; i < tiles.size(); ++i) {
      tiles[i]->is_on_seam ? gather_across_seam(*tiles[i], place(0, i)) : gather(*tiles[i], place(0, i));
      if (!computed.is_empty())
        paint(*tiles[i], computed, scratch.painter_memory, place(0, i) + kept_vectors_);
      if (clips_) fill_inside(*tiles[i], false, place(0, i) + all_vectors_ - vectors_per_plane);
      std::copy(place(0, i) + layer_vectors_, place(0, i) + all_vectors_, place(1, i) + layer_vectors_);
    }
    for (std::size_t tick = 0; tick < round_; ++tick) {
      strip_.run(scratch.memory, {.windows = {place(tick, 0), place(tick + 1, 0)},
                                  .stride = static_cast<std::ptrdiff_t>(all_vectors_ * word_count),
                                  .count = tiles.size()});
    }
    for (std::size_t i = 0; i < tiles.size(); ++i) keep(*tiles[i], place(round_, i));
  }

  void gather(const Tile& tile, Lanes* out) const {
    std::array<const Lanes*, 9> sources{};
    for (std::size_t i = 0; i < sources.size(); ++i)
      sources[i] = tile.around[i] != nullptr ? tile.around[i]->vectors.data() : nothing_.data();
    join_tiles(sources, kept_vectors_, core_, out);
  }

  void gather_across_seam(const Tile& tile, Lanes* out) const {
    std::fill_n(out, kept_vectors_, Lanes{});
    for (std::int64_t at = 0; at < tile_side; ++at) {
      const std::optional<std::int64_t> y = on_axis(tile.corner.y - halo_ + at, axes_[1]);
      for (std::int64_t bit = 0; y && bit < tile_side;) {
        const std::optional<std::int64_t> x = on_axis(tile.corner.x - halo_ + bit, axes_[0]);
        for (const PlaneId plane : first_ids<PlaneId>(x ? kept_vectors_ / vectors_per_plane : 0))
          out[first_vector(plane) + (at % vectors_per_plane)].words[at / vectors_per_plane] |=
              run_from(plane, {x.value_or(0), *y}) << bit;
        const std::int64_t to_bound = axes_[0].is_finite() ? axes_[0].cells() - x.value_or(0) : core_;
        bit += x ? std::min(core_ - wrap(*x, core_), to_bound) : 1;
      }
    }
  }

  /// The tile's cells that are on the grid; with `owned`, only those of its core that need no wrapping.
  void fill_inside(const Tile& tile, bool owned, Lanes* out) const {
    const auto bits = [&](std::int64_t corner, const gdl::Axis& axis) {
      std::int64_t first = owned ? halo_ : 0;
      std::int64_t end = tile_side - first;
      if (owned ? axis.is_finite() : axis.kind == gdl::Axis::Kind::bounded) {
        first = std::max(first, halo_ - corner);
        end = std::min(end, axis.cells() + halo_ - corner);
      }
      return (~std::uint64_t{0} << first) & (~std::uint64_t{0} >> (tile_side - end));
    };
    const std::uint64_t columns = bits(tile.corner.x, axes_[0]);
    const std::uint64_t rows = bits(tile.corner.y, axes_[1]);
    for (std::int64_t at = 0; at < tile_side; ++at)
      out[at % vectors_per_plane].words[at / vectors_per_plane] = ((rows >> at) & 1U) != 0 ? columns : 0;
  }

  void paint(const Tile& tile, const Painter& computed, Memory& memory, Lanes* out) const {
    const auto place = [&](std::int64_t at, std::size_t axis) {
      return static_cast<double>(on_axis(at, axes_.at(axis)).value_or(0));
    };
    Painter::Columns xs;
    for (std::int64_t bit = 0; bit < tile_side; ++bit)
      xs[bit] = {place(tile.corner.x - halo_ + bit, 0), std::uint64_t{1} << bit};
    for (std::int64_t vector = 0; vector < vectors_per_plane; ++vector) {
      Lanes ys;
      for (std::int64_t y = tile.corner.y - halo_ + vector; std::uint64_t& word : ys.words)
        word = std::bit_cast<std::uint64_t>(place(std::exchange(y, y + vectors_per_plane), 1));
      for (std::size_t i = 0; const Lanes& bits : computed.paint(memory, xs, ys))
        out[(vectors_per_plane * i++) + vector] = bits;
    }
  }

  /// Other tiles still read the old layers, so the new ones wait behind them.
  void keep(Tile& tile, const Lanes* result) const {
    std::array<Lanes, vectors_per_plane> own;
    if (tile.is_on_seam) fill_inside(tile, true, own.data());
    const auto [changed, held] = keep_core(result, tile.is_on_seam ? own : whole_core_, layer_vectors_,
                                           tile.vectors.data(), &tile.vectors[kept_vectors_]);
    tile.changed = changed;
    tile.is_awake = false;
    tile.is_empty =
        !held.any() && std::ranges::none_of(
                           std::span(tile.vectors).first(kept_vectors_).subspan(layer_vectors_), &Lanes::any);
  }

  [[nodiscard]] std::array<Lanes, vectors_per_plane> make_whole_core() const {
    Lanes core;
    std::fill_n(core.words.begin() + (halo_ / vectors_per_plane), core_ / vectors_per_plane,
                ~std::uint64_t{0} << (2 * halo_) >> halo_);
    std::array<Lanes, vectors_per_plane> all;
    all.fill(core);
    return all;
  }

  const Stencil* stencil_;
  gdl::GridAxes axes_;
  std::int64_t reach_;
  std::int64_t halo_;
  std::int64_t core_;
  bool clips_;
  std::size_t layer_vectors_;
  std::size_t kept_vectors_;  ///< With the painted planes.
  std::size_t all_vectors_;   ///< With the planes that exist only during a round.
  Strip strip_;
  Scratch scratch_;
  std::array<Lanes, vectors_per_plane> whole_core_ = make_whole_core();
  std::vector<Lanes> nothing_ = std::vector<Lanes>(kept_vectors_);

  absl::node_hash_map<Cell, Tile> tiles_;
  std::vector<Tile*> awake_;
  std::vector<Tile*> playing_;
  std::vector<Lanes> flags_;
  std::uint64_t round_ = 0;  ///< The ticks of the last round; 0 if the tiles must all wake.
};

}  // namespace

std::unique_ptr<Sheet> make_sparse_sheet(const Stencil& stencil, const gdl::GridAxes& axes,
                                         const Executor& executor) {
  return std::make_unique<SparseSheet>(stencil, axes, executor);
}

}  // namespace ruletick::reasoner
