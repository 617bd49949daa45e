#include "reasoner/grid/painter.hpp"

#include <algorithm>

namespace ruletick::reasoner {

Painter::Painter(const Stencil& stencil, const Signals& tests, gdl::Program& program,
                 const Executor& executor)
    : tests_(tests.size()),
      circuit_(stencil.circuit),
      plan_(make_plan(stencil, tests)),
      uniforms_(circuit_, stencil.uniforms, plan_, program),
      kernel_(circuit_, plan_, executor) {}

/// The first slots gather the tests' bits, and y follows them.
KernelPlan Painter::make_plan(const Stencil& stencil, const Signals& tests) {
  KernelPlan plan{.stages = {{.sweeps = true}}};
  plan.inputs.push_back({stencil.position[0], WindowSlot{.broadcast = true, .words = 0}.slot()});
  const Signal bit = plan.read(circuit_, WindowSlot{.broadcast = true, .words = 1}.slot());
  for (const Signal test : tests) {
    const Slot slot = plan.add_slot();
    const Signal so_far = plan.read(circuit_, slot);
    plan.stages[0].outputs.push_back({circuit_.either(so_far, circuit_.both(test, bit)), slot});
  }
  plan.inputs.push_back({stencil.position[1], plan.add_slot()});
  return plan;
}

Memory Painter::make_memory() const {
  Memory memory(kernel_.size().slots);
  uniforms_.fill(memory);
  return memory;
}

std::span<const Lanes> Painter::paint(Memory& memory, Columns& columns, const Lanes& ys) const {
  const std::span<Lanes> results(memory.data(), tests_);
  std::ranges::fill(results, Lanes{});
  memory[static_cast<Slot>(tests_)] = ys;
  kernel_.run(
      0, memory,
      {.windows = {columns.data()}, .stride = sizeof(Column) / sizeof(double), .count = columns.size()});
  return results;
}

}  // namespace ruletick::reasoner
