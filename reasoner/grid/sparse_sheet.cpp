// Only the tiles that hold something exist. A tile is 64 by 64 cells, of which it owns the core; the halo
// around that is copied from its neighbours before a round, and lasts for several ticks. A tile sleeps while
// neither it nor its halo has changed over a round, so still lifes and most oscillators cost nothing.

#include <algorithm>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include "reasoner/grid/sheet.hpp"
#include "reasoner/grid/strip.hpp"
#include "reasoner/grid/tile_memo.hpp"
#include "reasoner/grid/tiling.hpp"

namespace ruletick::reasoner {
namespace {

constexpr std::size_t batch_vectors =
    128;  // Of all tiles in one sweep. Thrice that stays in the first cache.
constexpr std::size_t least_parallel_tiles = 256;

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
        scratches_([this] { return make_scratch(); }),
        tiling_(axes, halo_, kept_vectors_) {}

  void assign(PlaneId plane, Cell cell, bool value) override {
    Tile& tile = tiling_.tile_at(tiling_.corner_of(cell));
    const std::uint64_t bit = std::uint64_t{1} << (cell.x - tile.corner.x + halo_);
    std::uint64_t& word = row(tile.vectors, tile, plane, cell.y);
    if (((word & bit) != 0) == value) return;
    row(tile.next, tile, plane, cell.y) = word ^= bit;
    Lanes changed;
    changed.words[(cell.y - tile.corner.y + halo_) / vectors_per_plane] = bit;
    tiling_.wake_around(tile, change_of(changed, core_));
  }

  void load(PlaneId layer, const Bitmap& cells) override {
    cells.for_each_word([&](Cell at, std::uint64_t word) {
      for (Cell corner = tiling_.corner_of(at); corner.x < at.x + Bitmap::side; corner.x += core_) {
        const std::int64_t shift = corner.x - at.x;
        const std::uint64_t part = (shift >= 0 ? word >> shift : word << -shift) << (2 * halo_) >> halo_;
        if (part == 0) continue;
        Tile& tile = tiling_.tile_at(corner);
        row(tile.vectors, tile, layer, at.y) |= part;
      }
    });
    round_ = 0;
  }

  [[nodiscard]] bool test(PlaneId layer, Cell cell) const override {
    return (run_from(layer, cell) & 1U) != 0;
  }

  [[nodiscard]] Bitmap cells(PlaneId layer) const override {
    Bitmap result;
    for (const auto& [corner, tile] : tiling_.tiles()) {
      for (std::int64_t y = corner.y; y < corner.y + core_; ++y)
        result.add_word({corner.x, y}, row(tile.vectors, tile, layer, y) >> halo_);
    }
    return result;
  }

  [[nodiscard]] std::uint64_t population(PlaneId layer) const override {
    std::uint64_t total = 0;
    for (const auto& [corner, tile] : tiling_.tiles()) {
      for (const Lanes& lanes : std::span(tile.vectors).subspan(first_vector(layer), vectors_per_plane))
        total += count(lanes);
    }
    return total;
  }

  void advance(std::uint64_t ticks, std::span<const Lanes> flags, const Painter& computed) override {
    if (!computed.is_constant() || !std::ranges::equal(flags, flags_)) round_ = 0;
    flags_.assign(flags.begin(), flags.end());
    while (ticks > 0) {
      const std::uint64_t round = std::min<std::uint64_t>(ticks, halo_ / reach_);
      // To have slept through rounds of one length says nothing about rounds of another.
      if (std::exchange(round_, round) != round) {
        tiling_.wake_all();
        ++era_;
      }
      play_round(computed);
      ticks -= round;
    }
  }

  [[nodiscard]] double gates_per_cell() const override { return strip_.gates_per_cell(); }

 private:
  /// A thread's room for a batch of tiles: after even ticks, after odd ones, and at the start. A spare vector
  /// at each end stands for the rows beyond.
  struct Scratch {
    std::array<std::vector<Lanes>, 3> buffers;
    std::vector<std::pair<Tile*, std::uint64_t>> batch;  ///< With their hashes.
    TileMemo memo;
    std::uint64_t era = 0;  ///< For which the memories are filled.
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
    return {.buffers = {buffer, buffer, buffer},
            .memo = {all_vectors_, layer_vectors_},
            .memory = strip_.blank_memory()};
  }
  template <class Vectors>
  [[nodiscard]] auto row(Vectors& vectors, const Tile& tile, PlaneId plane, std::int64_t y) const
      -> decltype(vectors[0].words[0]) {
    const std::int64_t at = y - tile.corner.y + halo_;
    return vectors[first_vector(plane) + (at % vectors_per_plane)].words[at / vectors_per_plane];
  }

  /// The cells from this one to the right edge of its tile.
  [[nodiscard]] std::uint64_t run_from(PlaneId plane, Cell cell) const {
    const auto tile = tiling_.tiles().find(tiling_.corner_of(cell));
    return tile == tiling_.tiles().end()
               ? 0
               : row(tile->second.vectors, tile->second, plane, cell.y) >> (cell.x - tile->first.x + halo_);
  }

  void play_round(const Painter& computed) {
    tiling_.take_awake(playing_);
    const auto play = [&](std::span<Tile* const> tiles) {
      Scratch& scratch = scratches_.local();
      if (scratch.era != era_) {
        Strip::set_flags(scratch.memory, flags_);
        scratch.painter_memory = computed.make_memory();
        scratch.era = era_;
      }
      for (Tile* tile : tiles) enter(scratch, *tile, computed);
      play_batch(scratch);
    };
    if (playing_.size() < least_parallel_tiles) {
      play(playing_);
    } else {
      tbb::parallel_for(
          tbb::blocked_range<std::size_t>(0, playing_.size(), least_parallel_tiles / 2),
          [&](const auto& range) { play(std::span(playing_).subspan(range.begin(), range.size())); });
    }
    for (Tile* tile : playing_) {
      tile->vectors.swap(tile->next);
      tiling_.wake_around(*tile, tile->change);
    }
    for (Tile* tile : playing_) {
      if (tile->is_empty && !tile->is_awake) tiling_.remove(*tile);
    }
  }

  /// Where a tile of the batch lies before that tick of the round.
  [[nodiscard]] Lanes* place(Scratch& scratch, std::size_t tick, std::size_t i) const {
    return &scratch.buffers[tick == 0 ? 2 : tick % 2][1 + (i * all_vectors_)];
  }

  /// Adds the tile to the batch, unless the memo has its result.
  void enter(Scratch& scratch, Tile& tile, const Painter& computed) const {
    const std::size_t i = scratch.batch.size();
    Lanes* start = place(scratch, 0, i);
    const std::uint64_t hash = tile.is_on_seam ? gather_across_seam(tile, start) : gather(tile, start);
    if (!computed.is_empty()) paint(tile, computed, scratch.painter_memory, start + kept_vectors_);
    if (clips_) fill_inside(tile, false, start + all_vectors_ - vectors_per_plane);
    if (const Lanes* known = scratch.memo.find(hash, era_, start)) {
      keep(tile, known);
      return;
    }
    for (std::size_t tick = 1; tick <= 2 && all_vectors_ > layer_vectors_; ++tick)
      std::copy(start + layer_vectors_, start + all_vectors_, place(scratch, tick, i) + layer_vectors_);
    scratch.batch.emplace_back(&tile, hash);
    if (scratch.batch.size() == batch_tiles()) play_batch(scratch);
  }

  void play_batch(Scratch& scratch) const {
    for (std::size_t tick = 0; tick < round_ && !scratch.batch.empty(); ++tick) {
      strip_.run(scratch.memory, {.windows = {place(scratch, tick, 0), place(scratch, tick + 1, 0)},
                                  .stride = static_cast<std::ptrdiff_t>(all_vectors_ * word_count),
                                  .count = scratch.batch.size()});
    }
    for (std::size_t i = 0; const auto& [tile, hash] : scratch.batch) {
      keep(*tile, place(scratch, round_, i));
      if (hash != 0 && scratch.memo.has_seen(hash))
        scratch.memo.add(hash, era_, place(scratch, 0, i), place(scratch, round_, i));
      ++i;
    }
    scratch.batch.clear();
  }

  /// Returns a hash of the contents.
  std::uint64_t gather(const Tile& tile, Lanes* out) const {
    std::array<const Lanes*, 9> sources{};
    for (std::size_t i = 0; i < sources.size(); ++i)
      sources[i] = tile.around[i] != nullptr ? tile.around[i]->vectors.data() : nothing_.data();
    return join_tiles(sources, kept_vectors_, core_, out);
  }

  /// Returns 0, for no hash.
  std::uint64_t gather_across_seam(const Tile& tile, Lanes* out) const {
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
    return 0;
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

  /// Other tiles still read the old layers, so the new ones wait beside them.
  void keep(Tile& tile, const Lanes* result) const {
    const auto keep_within = [&](const std::array<Lanes, vectors_per_plane>& mask) {
      return keep_core(result, mask, layer_vectors_, core_, tile.vectors.data(), tile.next.data(),
                       tile.change);
    };
    const bool holds_any = tile.is_on_seam ? keep_within(owned_cells(tile)) : keep_within(whole_core_);
    tile.is_awake = false;
    tile.is_empty =
        !holds_any && std::ranges::none_of(std::span(tile.vectors).subspan(layer_vectors_), &Lanes::any);
  }

  [[nodiscard]] std::array<Lanes, vectors_per_plane> owned_cells(const Tile& tile) const {
    std::array<Lanes, vectors_per_plane> own;
    fill_inside(tile, true, own.data());
    return own;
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
  tbb::enumerable_thread_specific<Scratch> scratches_;
  std::array<Lanes, vectors_per_plane> whole_core_ = make_whole_core();
  std::vector<Lanes> nothing_ = std::vector<Lanes>(kept_vectors_);

  Tiling tiling_;
  std::vector<Tile*> playing_;
  std::vector<Lanes> flags_;
  std::uint64_t round_ = 0;  ///< The ticks of the last round; 0 if the tiles must all wake.
  std::uint64_t era_ = 0;    ///< Counts the times that they did.
};

}  // namespace

std::unique_ptr<Sheet> make_sparse_sheet(const Stencil& stencil, const gdl::GridAxes& axes,
                                         const Executor& executor) {
  return std::make_unique<SparseSheet>(stencil, axes, executor);
}

}  // namespace ruletick::reasoner
