// The 512 lanes are far-apart blocks of the grid, 64 across and 8 down. Vector (column, row) holds that cell
// of every block, so a cell's neighbour is another vector and needs no shift. Only at a block's left and
// right edge does the kernel shift the bits of each word; above and below the blocks lie rows of ghosts.

#include <algorithm>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "reasoner/grid/sheet.hpp"
#include "reasoner/grid/strip.hpp"

namespace ruletick::reasoner {
namespace {

constexpr std::int64_t blocks_across = Lanes::word_bits;
constexpr std::int64_t blocks_down = word_count;
constexpr std::int64_t most_columns = 1 << 14;  // A whole row is one kernel.

// A band of rows takes several ticks while it is in the cache.
constexpr std::int64_t band_bytes = 256 << 10;
constexpr std::int64_t most_ticks_per_round = 16;
constexpr std::int64_t least_parallel_vectors = 16'000;  // In a round: some 30 microseconds of Life.

using Square = std::array<std::uint64_t, Lanes::word_bits>;

/// Swaps ever smaller squares across the diagonal.
void transpose(Square& square) {
  std::uint64_t mask = ~std::uint64_t{0};
  for (unsigned width = square.size() / 2; width != 0; width /= 2) {
    mask ^= mask << width;
    for (unsigned first = 0; first < square.size(); first += 2 * width) {
      for (unsigned i = first; i < first + width; ++i) {
        const std::uint64_t difference = ((square[i] >> width) ^ square[i + width]) & mask;
        square[i] ^= difference << width;
        square[i + width] ^= difference;
      }
    }
  }
}

std::uint64_t low_bits(std::int64_t count) {
  return count >= blocks_across ? ~std::uint64_t{0}
                                : (std::uint64_t{1} << std::max<std::int64_t>(count, 0)) - 1;
}

class DenseSheet final : public Sheet {
 public:
  DenseSheet(const Stencil& stencil, const gdl::GridAxes& axes, const Executor& executor)
      : stencil_(&stencil),
        axes_(axes),
        columns_((axes[0].cells() + blocks_across - 1) / blocks_across),
        rows_((axes[1].cells() + blocks_down - 1) / blocks_down),
        full_rows_(((axes[1].cells() - 1) % rows_) + 1),
        reach_(stencil.reach[1]) {
    const PlaneId inside = stencil.plane(Stencil::Source::inside);
    const bool reads_inside = std::ranges::any_of(
        stencil.reads, [](const auto& entry) { return entry.second.source == Stencil::Source::inside; });
    pitch_ = columns_ * static_cast<std::int64_t>(index(inside) + (reads_inside ? 1 : 0));
    const double vectors = static_cast<double>(pitch_) * static_cast<double>(rows_ + (2 * reach_));
    if (2 * vectors * sizeof(Lanes) > max_grid_bytes || columns_ > most_columns ||
        pitch_ * (reach_ + 1) * blocks_down >= WindowSlot::max_words)
      throw GridTooLarge();
    for (std::vector<Lanes>& buffer : buffers_) buffer.resize(static_cast<std::size_t>(vectors));
    for (std::int64_t row = 0; row < rows_ && reads_inside; ++row) {
      for (const std::size_t age : {0, 1}) std::fill_n(vector(age, inside, 0, row), columns_, ~Lanes{});
    }
    find_ghosts();
    strip_ = std::make_unique<Strip>(
        stencil, columns_, false,
        [this](Strip& strip, const Stencil::Read& what, std::int64_t n) { return read(strip, what, n); },
        [this](PlaneId layer, std::int64_t n) { return offset(layer, n, 0) * blocks_down; }, executor);
    memory_ = strip_->blank_memory();
  }

  void assign(PlaneId plane, Cell cell, bool value) override {
    const std::uint64_t bit = std::uint64_t{1} << (cell.x / columns_);
    for (std::size_t age = 0; age < (index(plane) < stencil_->layers.size() ? 1 : 2); ++age) {
      std::uint64_t& word = vector(age, plane, cell.x % columns_, cell.y % rows_)->words[cell.y / rows_];
      word = value ? word | bit : word & ~bit;
    }
  }

  [[nodiscard]] bool test(PlaneId layer, Cell cell) const override {
    return ((word_at(layer, cell.x % columns_, cell.y) >> (cell.x / columns_)) & 1U) != 0;
  }

  void load(PlaneId layer, const Bitmap& cells) override {
    const Box box = cells.bounds();
    for_each_square(box.top, box.top + box.height,
                    [&](std::int64_t first, std::int64_t count, std::int64_t y) {
                      Square square;
                      for (std::int64_t block = 0; block < blocks_across; ++block)
                        square[block] = cells.word({(block * columns_) + first, y});
                      transpose(square);
                      for (std::int64_t i = 0; i < count; ++i)
                        vector(0, layer, first + i, y % rows_)->words[y / rows_] = square[i];
                    });
  }

  [[nodiscard]] Bitmap cells(PlaneId layer) const override {
    Bitmap result;
    for_each_square(0, axes_[1].cells(), [&](std::int64_t first, std::int64_t count, std::int64_t y) {
      Square square{};
      for (std::int64_t i = 0; i < count; ++i)
        square[i] = word_at(layer, first + i, y) & real_bits(first + i);
      transpose(square);
      for (std::int64_t block = 0; block < blocks_across; ++block)
        result.add_word({(block * columns_) + first, y}, square[block]);
    });
    return result;
  }

  [[nodiscard]] std::uint64_t population(PlaneId layer) const override {
    std::uint64_t total = 0;
    for (std::int64_t column = 0; column < columns_; ++column) {
      Lanes real;
      std::fill_n(real.words.begin(), ((axes_[1].cells() - 1) / rows_) + 1, real_bits(column));
      for (std::int64_t row = 0; row < rows_; ++row) {
        if (row == full_rows_) real.words[(axes_[1].cells() - 1) / rows_] = 0;
        total += count(buffers_[now_][offset(layer, column, row + reach_)] & real);
      }
    }
    return total;
  }

  void advance(std::uint64_t ticks, std::span<const Lanes> flags, const Painter& computed) override {
    Strip::set_flags(memory_, flags);
    if (!computed.is_empty() && !is_painted_) paint(computed);
    is_painted_ = computed.is_constant();
    const std::int64_t slope = std::max<std::int64_t>(reach_, 1);
    const std::int64_t threads = tbb::this_task_arena::max_concurrency();
    const std::int64_t cached_rows =
        std::max(8 * slope, band_bytes / (2 * pitch_ * std::int64_t{sizeof(Lanes)}));
    const std::int64_t bands = threads * std::max<std::int64_t>(1, full_rows_ / cached_rows / threads);
    const std::int64_t depth = std::min(most_ticks_per_round, (full_rows_ / bands / (2 * slope)) - 1);
    while (ticks > 0) {
      const auto round =
          static_cast<std::int64_t>(std::min<std::uint64_t>(ticks, std::max<std::int64_t>(depth, 1)));
      if (depth < 1) {
        refresh_ghosts(0);
        step(memory_, 0, 0, rows_);
      } else {
        run_bands(bands, round, threads > 1 && round * rows_ * pitch_ >= least_parallel_vectors);
      }
      now_ = (now_ + round) % 2;
      ticks -= round;
    }
  }

  [[nodiscard]] double gates_per_cell() const override { return strip_->gates_per_cell(); }

 private:
  /// A word of a row that stands for another, or for the dead cells beyond a bound.
  struct Ghost {
    std::int64_t row;
    std::int64_t block;
    std::optional<std::int64_t> y;
  };

  [[nodiscard]] std::int64_t offset(PlaneId plane, std::int64_t column, std::int64_t row) const {
    return (row * pitch_) + (static_cast<std::int64_t>(plane) * columns_) + column;
  }
  /// In the buffer that is read `age` ticks from now.
  Lanes* vector(std::size_t age, PlaneId plane, std::int64_t column, std::int64_t row) {
    return buffers_[(now_ + age) % 2].data() + offset(plane, column, row + reach_);
  }
  [[nodiscard]] std::uint64_t word_at(PlaneId plane, std::int64_t column, std::int64_t y) const {
    return buffers_[now_][offset(plane, column, (y % rows_) + reach_)].words[y / rows_];
  }
  /// The last blocks may stick out of the grid, and what they hold there means nothing.
  [[nodiscard]] std::uint64_t real_bits(std::int64_t column) const {
    return low_bits((axes_[0].cells() - column + columns_ - 1) / columns_);
  }

  template <class Visit>
  void for_each_square(std::int64_t top, std::int64_t bottom, const Visit& visit) const {
    for (std::int64_t y = top; y < bottom; ++y) {
      for (std::int64_t first = 0; first < columns_; first += blocks_across)
        visit(first, std::min(blocks_across, columns_ - first), y);
    }
  }

  /// The blocks whose cell comes from the same column of the block so many further on share one shift.
  Signal read(Strip& strip, const Stencil::Read& what, std::int64_t n) const {
    std::map<std::pair<std::int64_t, std::int64_t>, std::uint64_t> sources;
    std::uint64_t wanted = 0;
    for (std::int64_t block = 0; block < blocks_across; ++block) {
      const std::int64_t position = (block * columns_) + n + what.offset[0];
      if (position >= axes_[0].cells() + stencil_->reach[0]) break;
      wanted |= std::uint64_t{1} << block;
      if (const std::optional<std::int64_t> x = on_axis(position, axes_[0]))
        sources[{*x % columns_, (*x / columns_) - block}] |= std::uint64_t{1} << block;
    }
    Numerics& circuit = strip.circuit();
    Signal result = never;
    for (const auto& [source, bits] : sources) {
      const auto [column, distance] = source;
      const Signal loaded =
          strip.load(offset(stencil_->plane(what.source, what.number), column, what.offset[1]) * blocks_down);
      const std::uint64_t kept =
          distance >= 0 ? ~std::uint64_t{0} >> distance : ~std::uint64_t{0} << -distance;
      const Signal mask = (kept & wanted & ~bits) == 0 ? always : circuit.word(bits);
      result = circuit.either(result, circuit.both(strip.shifted(loaded, distance), mask));
    }
    return result;
  }

  void find_ghosts() {
    for (std::int64_t block = 0; block * rows_ < axes_[1].cells(); ++block) {
      const std::int64_t real_rows = std::min(rows_, axes_[1].cells() - (block * rows_));
      for (std::int64_t i = 0; i < reach_; ++i) {
        for (const std::int64_t row : {-1 - i, real_rows + i})
          ghosts_.push_back({row, block, on_axis((block * rows_) + row, axes_[1])});
      }
    }
  }

  void refresh_ghosts(std::size_t age) {
    for (const auto& [row, block, y] : ghosts_) {
      Lanes* to = vector(age, PlaneId{}, 0, row);
      const Lanes* from = vector(age, PlaneId{}, 0, y.value_or(0) % rows_);
      const std::int64_t from_block = y.value_or(0) / rows_;
      const std::uint64_t keep = y ? ~std::uint64_t{0} : 0;
      for (Lanes* end = to + pitch_; to != end; ++to, ++from)
        to->words[block] = from->words[from_block] & keep;
    }
  }

  void step(Memory& memory, std::size_t age, std::int64_t begin, std::int64_t end) {
    if (begin >= end) return;
    strip_->run(memory, {.windows = {vector(age, PlaneId{}, 0, begin), vector(age + 1, PlaneId{}, 0, begin)},
                         .stride = pitch_ * blocks_down,
                         .count = static_cast<std::size_t>(end - begin)});
  }

  /// Split tiling: each band takes the ticks on its own, on ever fewer rows, and then the gaps between the
  /// bands are filled in. The gap at the blocks' top and bottom has the ghosts.
  void run_bands(std::int64_t bands, std::int64_t ticks, bool in_parallel) {
    const auto edge = [&](std::int64_t band) { return band * full_rows_ / bands; };
    const auto for_each_band = [&](const auto& work) {
      const auto all_ticks = [&](Memory& memory, std::int64_t band) {
        for (std::int64_t tick = 0; tick < ticks; ++tick) work(memory, band, tick, (tick + 1) * reach_);
      };
      for (std::int64_t band = 0; band < bands && !in_parallel; ++band) all_ticks(memory_, band);
      if (!in_parallel) return;
      tbb::parallel_for(
          tbb::blocked_range<std::int64_t>(0, bands),
          [&](const auto& range) {
            Memory memory = memory_;
            for (std::int64_t band = range.begin(); band < range.end(); ++band) all_ticks(memory, band);
          },
          tbb::static_partitioner());
    };
    for_each_band([&](Memory& memory, std::int64_t band, std::size_t tick, std::int64_t margin) {
      step(memory, tick, edge(band) + margin, edge(band + 1) - margin);
    });
    for_each_band([&](Memory& memory, std::int64_t band, std::size_t tick, std::int64_t margin) {
      if (band == 0) {
        refresh_ghosts(tick);
        step(memory, tick, full_rows_ - margin, rows_);
      }
      step(memory, tick, std::max<std::int64_t>(edge(band) - margin, 0), edge(band) + margin);
    });
  }

  void paint(const Painter& computed) {
    tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, columns_), [&](const auto& range) {
      Memory memory = computed.make_memory();
      for (std::int64_t column = range.begin(); column < range.end(); ++column) {
        Painter::Columns xs;
        for (std::int64_t block = 0; block < blocks_across; ++block)
          xs[block] = {static_cast<double>((block * columns_) + column), std::uint64_t{1} << block};
        for (std::int64_t row = 0; row < rows_; ++row) {
          Lanes ys;
          for (std::int64_t block = 0; block < blocks_down; ++block)
            ys.words[block] = std::bit_cast<std::uint64_t>(static_cast<double>((block * rows_) + row));
          for (std::size_t i = 0; const Lanes& bits : computed.paint(memory, xs, ys)) {
            const PlaneId plane = stencil_->plane(Stencil::Source::computed, i++);
            *vector(0, plane, column, row) = *vector(1, plane, column, row) = bits;
          }
        }
      }
    });
  }

  const Stencil* stencil_;
  gdl::GridAxes axes_;
  std::int64_t columns_;    ///< Of a block.
  std::int64_t rows_;       ///< Of a block.
  std::int64_t full_rows_;  ///< Those that the lowest blocks have too.
  std::int64_t reach_;      ///< Along y.
  std::int64_t pitch_ = 0;  ///< Vectors in a row: each plane's columns in turn.
  std::array<std::vector<Lanes>, 2> buffers_;
  std::size_t now_ = 0;
  bool is_painted_ = false;  ///< For good.
  std::vector<Ghost> ghosts_;
  std::unique_ptr<Strip> strip_;
  Memory memory_;
};

}  // namespace

std::unique_ptr<Sheet> make_dense_sheet(const Stencil& stencil, const gdl::GridAxes& axes,
                                        const Executor& executor) {
  return std::make_unique<DenseSheet>(stencil, axes, executor);
}

}  // namespace ruletick::reasoner
