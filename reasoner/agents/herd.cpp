#include "reasoner/agents/herd.hpp"

#include <algorithm>
#include <numeric>

#include <oneapi/tbb/parallel_for.h>

namespace ruletick::reasoner {
namespace {

constexpr double relative_slack = 1e-9;
constexpr std::size_t rows_per_task = 4096;

template <class Work>
void for_all_rows(std::size_t rows, const Work& work) {
  const tbb::blocked_range<std::size_t> all(0, rows, rows_per_task);
  all.is_divisible() ? tbb::parallel_for(all, work) : work(all);
}

}  // namespace

CellAxis::CellAxis(double size, double width, std::int64_t most_cells) {
  const double longest = width * static_cast<double>(most_cells);
  period = size == 0 ? longest : size / std::ceil(size / longest);
  cells =
      std::clamp<std::int64_t>(static_cast<std::int64_t>((period / width) + relative_slack), 1, most_cells);
  cells_per_unit = static_cast<double>(cells) / period;
  slack = relative_slack * std::max(period, size / 1000);
}

std::pair<std::int64_t, std::int64_t> CellAxis::cells_near(double low, double high, double radius) const {
  const double reach = radius + slack;
  if (high - low + (2 * reach) >= period) return {0, cells - 1};
  const double shift = low < reach ? period : 0;
  const auto first = std::min(cells - 1, static_cast<std::int64_t>((low - reach + shift) * cells_per_unit));
  const auto last = static_cast<std::int64_t>((high + reach + shift) * cells_per_unit);
  return {first, std::min(last, first + cells - 1)};
}

void Herd::begin_next() {
  next_.resize(size() * width_);
  keys_.assign(size(), dead);
}

void Herd::find_cells() {
  const auto find_keys = [this, x = axes_[0], y = axes_[1],
                          position = position_](const tbb::blocked_range<std::size_t>& range) {
    for (std::size_t at = range.begin(); at < range.end(); ++at) {
      const double* next = next_row(at);
      if (next == nullptr) continue;
      const std::int64_t strip = position[1] ? y.cell_of(next[*position[1]]) : 0;
      keys_[at] =
          static_cast<std::uint32_t>((strip * x.cells) + (position[0] ? x.cell_of(next[*position[0]]) : 0));
    }
  };
  for_all_rows(keys_.size(), find_keys);
}

void Herd::finish_next(const std::array<CellAxis, 2>& axes) {
  for (std::size_t axis = 0; axis < 2; ++axis)
    axes_.at(axis) = position_.at(axis) ? axes.at(axis) : CellAxis();
  find_cells();

  // Each cell's count goes two places on, so that placing the rows leaves its start in its own place.
  starts_.assign((axes_[0].cells * axes_[1].cells) + 2, 0);
  for (const std::uint32_t key : keys_) {
    if (key != dead) ++starts_[key + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  rows_.resize(size() * width_);
  for (std::uint32_t& key : keys_) {
    if (key != dead) key = starts_[key + 1]++;
  }
  starts_.pop_back();
  const auto move_rows = [this, width = width_](const tbb::blocked_range<std::size_t>& range) {
    for (std::size_t at = range.begin(); at < range.end(); ++at) {
      if (const double* next = next_row(at)) std::copy_n(next, width, row(keys_[at]));
    }
  };
  for_all_rows(keys_.size(), move_rows);
}

}  // namespace ruletick::reasoner
