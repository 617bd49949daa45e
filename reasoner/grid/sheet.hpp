#pragma once

#include <memory>

#include "reasoner/grid/bitmap.hpp"
#include "reasoner/grid/painter.hpp"
#include "reasoner/grid/stencil.hpp"

namespace ruletick::reasoner {

/// The most that a grid's planes may take.
inline constexpr std::uint64_t max_grid_bytes = std::uint64_t{4} << 30;

/// Thrown before the memory is taken.
struct GridTooLarge : std::exception {};

/// The planes of a grid, laid out for a stencil's kernel. All cells that are passed in lie on the grid.
class Sheet {
 public:
  Sheet() = default;
  Sheet(const Sheet&) = delete;
  Sheet& operator=(const Sheet&) = delete;
  virtual ~Sheet() = default;

  virtual void assign(PlaneId plane, Cell cell, bool value) = 0;
  /// Into a layer that is empty.
  virtual void load(PlaneId layer, const Bitmap& cells) = 0;
  [[nodiscard]] virtual bool test(PlaneId layer, Cell cell) const = 0;
  [[nodiscard]] virtual Bitmap cells(PlaneId layer) const = 0;
  [[nodiscard]] virtual std::uint64_t population(PlaneId layer) const = 0;

  /// The painted planes and the `flags` stay as they are for all the ticks. Unless the computed planes are
  /// constant there is only one tick.
  virtual void advance(std::uint64_t ticks, std::span<const Lanes> flags, const Painter& computed) = 0;
  [[nodiscard]] virtual double gates_per_cell() const = 0;
};

/// For a finite grid. The stencil's strips run along x. Throws GridTooLarge.
std::unique_ptr<Sheet> make_dense_sheet(const Stencil& stencil, const gdl::GridAxes& axes,
                                        const Executor& executor);

inline constexpr std::int64_t max_sparse_reach = 16;

/// For a stencil that leaves empty space empty, and reaches no further than that. Its strips run along y. The
/// sheet's methods throw GridTooLarge.
std::unique_ptr<Sheet> make_sparse_sheet(const Stencil& stencil, const gdl::GridAxes& axes,
                                         const Executor& executor);

}  // namespace ruletick::reasoner
