#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "reasoner/grid/bitmap.hpp"
#include "reasoner/grid/layer.hpp"
#include "reasoner/interpreter/table.hpp"

namespace ruletick::reasoner {

/// The fluents of one family, with a column for each component of a vector.
struct Rows {
  std::size_t arity = 0;
  std::size_t size = 0;
  std::vector<Term> cells;

  static Rows of(const Table& table) {
    return {table.arity(), table.size(), {table.cells().begin(), table.cells().end()}};
  }

  std::span<const Term> operator[](std::size_t row) const {
    return std::span(cells).subspan(row * arity, arity);
  }
  void add(std::span<const Term> row) {
    cells.insert(cells.end(), row.begin(), row.end());
    ++size;
  }
  /// Into the order of terms, without repeats.
  void sort();

  friend bool operator==(const Rows&, const Rows&) = default;
};

/// A simulation's state as a value, whatever runs it. A family of the grid with at most `max_layers` layers
/// is in `layers`, and every other is in `rows`, sorted.
struct Snapshot {
  explicit Snapshot(const gdl::Program& program);

  /// Gives a family that is empty its fluents, which `admit` has passed.
  void set(const gdl::Program& program, FamilyId family, Rows fluents);
  /// The cells that hold any fluent.
  [[nodiscard]] Bitmap occupied(const gdl::Program& program) const;

  friend bool operator==(const Snapshot&, const Snapshot&) = default;

  std::uint64_t tick = 0;
  IdVector<FamilyId, Rows> rows;
  std::map<Layer, Bitmap> layers;  ///< None is empty.
};

/// Must throw.
using Reject = std::function<void(std::span<const Term> row, const std::string& reason)>;

/// Makes distinct rows fit to be a family's state: cells beyond a bound go. A coordinate that is no whole
/// number is rejected, and so is an identity that two agents share.
void admit(const gdl::Program& program, FamilyId family, Rows& rows, const Reject& reject);

/// The point that a row starts with, if those are whole numbers.
std::optional<Cell> cell_of(std::span<const Term> row);
/// A layer's fluent at one cell.
std::vector<Term> row_of(const Layer& layer, Cell cell);

}  // namespace ruletick::reasoner
