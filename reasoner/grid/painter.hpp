#pragma once

#include <array>
#include <optional>

#include "reasoner/grid/stencil.hpp"
#include "reasoner/kernel/kernel.hpp"

namespace ruletick::reasoner {

/// Computes a stencil's tests on numbers for the 512 cells of a vector, eight at a time.
class Painter {
 public:
  /// The x of the cells at one bit of every word.
  struct Column {
    double x = 0;
    std::uint64_t bit = 0;
  };
  using Columns = std::array<Column, Lanes::word_bits>;

  Painter(const Stencil& stencil, const Signals& tests, gdl::Program& program, const Executor& executor);

  [[nodiscard]] bool is_empty() const { return tests_ == 0; }
  /// Whether it paints the same in every tick.
  [[nodiscard]] bool is_constant() const { return uniforms_.are_constant(); }
  Uniforms& uniforms() { return uniforms_; }
  /// With the uniform values as they are now.
  [[nodiscard]] Memory make_memory() const;
  /// `ys` has the y of each word's cells. Returns each test's bits, which lie in `memory`.
  std::span<const Lanes> paint(Memory& memory, Columns& columns, const Lanes& ys) const;

 private:
  KernelPlan make_plan(const Stencil& stencil, const Signals& tests);

  std::size_t tests_;
  Numerics circuit_;
  KernelPlan plan_;
  Uniforms uniforms_;
  Kernel kernel_;
};

}  // namespace ruletick::reasoner
