#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace ruletick::reasoner {

/// One axis of a cell list. Every axis is a circle here: a wrapped one by nature, and any other is wound onto
/// one. Far-apart agents may then share a cell, which costs a test, but a stray cannot stretch the cells.
struct CellAxis {
  double period = 1;
  std::int64_t cells = 1;
  double cells_per_unit = 1;
  double slack = 0;  ///< More than rounding can move a position.

  CellAxis() = default;
  /// For cells about `width` wide, and at most `most_cells` of them. `size` is 0 unless the axis is wrapped.
  CellAxis(double size, double width, std::int64_t most_cells);

  [[nodiscard]] double wound(double position) const {
    if (position >= 0 && position < period) [[likely]]
      return position;
    const double rest = std::fmod(position, period);
    return rest < 0 ? rest + period : rest;
  }
  [[nodiscard]] std::int64_t cell_of(double position) const {
    return std::min(cells - 1, static_cast<std::int64_t>(wound(position) * cells_per_unit));
  }
  /// The first and the last cell within the radius of the wound positions from `low` to `high`. The last is
  /// below twice the number of cells, and no cell occurs twice.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> cells_near(double low, double high,
                                                                 double radius) const;
};

/// The agents of one family, a row of doubles each, sorted by cell: strip by strip, and along x in a strip.
class Herd {
 public:
  /// The columns that hold x and y, as far as some loop is bounded by them.
  using Position = std::array<std::optional<std::size_t>, 2>;

  Herd(std::size_t width, Position position) : width_(width), position_(position) {}

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t size() const { return starts_.back(); }
  [[nodiscard]] const Position& position() const { return position_; }
  [[nodiscard]] const std::array<CellAxis, 2>& axes() const { return axes_; }
  double* row(std::size_t at) { return rows_.data() + (at * width_); }
  [[nodiscard]] const double* row(std::size_t at) const { return rows_.data() + (at * width_); }
  /// The first row of a cell. One past a strip's last cell is the next strip's first.
  [[nodiscard]] std::uint32_t start(std::int64_t strip, std::int64_t cell) const {
    return starts_[(strip * axes_[0].cells) + cell];
  }

  /// Makes room for the next state: a row for each present agent, which is dead until `keep` is called.
  void begin_next();
  /// Threads may keep different agents at once.
  double* keep(std::size_t at) {
    keys_[at] = 0;
    return next_.data() + (at * width_);
  }
  /// Adds newcomers to the next state. `fill(i, row)` writes the i-th.
  template <class Fill>
  void add(std::size_t count, const Fill& fill) {
    const std::size_t first = keys_.size();
    keys_.resize(first + count, 0);
    next_.resize(keys_.size() * width_);
    for (std::size_t i = 0; i < count; ++i) fill(i, &next_[(first + i) * width_]);
  }
  [[nodiscard]] std::size_t next_size() const { return keys_.size(); }
  /// Null for one that is dead.
  [[nodiscard]] const double* next_row(std::size_t at) const {
    return keys_[at] == dead ? nullptr : next_.data() + (at * width_);
  }
  void drop(std::size_t at) { keys_[at] = dead; }
  /// Makes the next state the present one, by a counting sort. It is stable, so runs repeat.
  void finish_next(const std::array<CellAxis, 2>& axes);

 private:
  static constexpr std::uint32_t dead = ~std::uint32_t{0};

  void find_cells();

  std::size_t width_;
  Position position_;
  std::array<CellAxis, 2> axes_;
  std::vector<double> rows_;
  std::vector<std::uint32_t> starts_{0, 0};
  std::vector<double> next_;
  std::vector<std::uint32_t> keys_;  ///< Of each next row.
};

}  // namespace ruletick::reasoner
