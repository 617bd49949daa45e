#pragma once

#include <vector>

#include "reasoner/circuit/circuit.hpp"
#include "reasoner/kernel/executor.hpp"

namespace ruletick::reasoner {

/// A signal and the slot that it is read from or written to.
struct Port {
  Signal signal;
  Slot slot;
};

/// What a kernel computes, in stages that run in order. A later stage reuses the work of earlier ones, so
/// only the last stage that depends on an input may overwrite it.
struct KernelPlan {
  struct Stage {
    std::vector<Port> outputs;
    Signals early;          ///< Computed here, and first, although only a later stage may need them.
    bool optional = false;  ///< The caller may skip it.
    bool sweeps = false;    ///< It runs with a Sweep, and may use windows.
  };

  std::vector<Port> inputs;
  std::vector<Stage> stages;
  std::size_t reserved_slots = 0;  ///< The caller's. The kernel's own come after them.

  /// A new input of the circuit, which is read from the slot.
  Signal read(Circuit& circuit, Slot slot) {
    return inputs.emplace_back(Port{circuit.add_input(), slot}).signal;
  }
  Slot add_slot() { return static_cast<Slot>(reserved_slots++); }
  [[nodiscard]] Signals roots() const;
};

struct Schedule {
  std::vector<std::vector<Block>> stages;
  std::size_t slots = 0;
};

/// Maps the circuit to the executor's gates, and orders them so that few values are alive at once.
Schedule schedule(const Circuit& circuit, const KernelPlan& plan, const Executor& executor);

}  // namespace ruletick::reasoner
