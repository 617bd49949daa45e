#pragma once

#include <map>
#include <optional>

#include "reasoner/grid/stencil.hpp"
#include "reasoner/kernel/kernel.hpp"

namespace ruletick::reasoner {

/// The kernel for a strip of vectors: a copy of the stencil for each, all in one circuit, so that what
/// neighbours have in common is computed once. It reads window 0 and writes window 1.
class Strip {
 public:
  /// Builds the circuit for a plane's bits at an offset from the strip's `n`th vector.
  using Reader = std::function<Signal(Strip&, const Stencil::Read&, std::int64_t n)>;
  /// Where the `n`th vector of a layer goes, in words from the window.
  using Placer = std::function<std::ptrdiff_t(PlaneId, std::int64_t n)>;

  /// With `clips`, no cell is set where `inside` is not.
  Strip(const Stencil& stencil, std::int64_t length, bool clips, const Reader& read, const Placer& place,
        const Executor& executor);

  Numerics& circuit() { return circuit_; }
  Signal load(std::ptrdiff_t words);
  /// Moves each word's bits down, or up for a negative distance.
  Signal shifted(Signal signal, std::int64_t distance);

  [[nodiscard]] double gates_per_cell() const;
  /// A thread's memory, for `set_flags` and `run`.
  [[nodiscard]] const Memory& blank_memory() const { return memory_; }
  static void set_flags(Memory& memory, std::span<const Lanes> flags) {
    std::ranges::copy(flags, memory.begin());
  }
  void run(Memory& memory, const Sweep& sweep) const { kernel_->run(0, memory, sweep); }

 private:
  std::int64_t length_;
  Numerics circuit_;
  KernelPlan plan_{.stages = {{.sweeps = true}}};
  std::map<std::ptrdiff_t, Signal> loads_;
  std::unique_ptr<Kernel> kernel_;
  Memory memory_;
};

}  // namespace ruletick::reasoner
