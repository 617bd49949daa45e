#include "reasoner/kernel/kernel.hpp"

#include <algorithm>

#include "reasoner/kernel/allocation.hpp"
#include "reasoner/kernel/portable.hpp"

namespace ruletick::reasoner {

Kernel::Kernel(const Circuit& circuit, const KernelPlan& plan, const Executor& executor) {
  const Schedule scheduled = schedule(circuit, plan, executor);
  size_.slots = scheduled.slots;
  for (const std::vector<Block>& blocks : scheduled.stages) {
    const bool sweeps = plan.stages[stages_.size()].sweeps;
    std::vector<Routine>& stage = stages_.emplace_back();
    size_.instructions.push_back(0);
    for (const Block& block : blocks) {
      const Allocation allocation = block.call
                                        ? Allocation{.instructions = {*block.call}}
                                        : allocate_registers(block, executor.registers, scheduled.slots);
      if (allocation.instructions.empty()) continue;
      stage.push_back(
          {.code = (block.call ? portable_executor() : executor).translate(allocation.instructions, sweeps),
           .repeat_while = block.repeat_while});
      size_.slots = std::max(size_.slots, allocation.slots);
      size_.instructions.back() += allocation.instructions.size();
      for (const Instruction& instruction : allocation.instructions) {
        size_.gates += instruction.kind == Instruction::Kind::copy ? 0 : 1;
      }
    }
  }
}

void Kernel::sweep_by_steps(std::size_t stage, Memory& memory, const Sweep& sweep) const {
  Sweep step{.windows = sweep.windows};
  for (std::size_t i = 0; i < sweep.count; ++i) {
    for (const Routine& routine : stages_[stage]) routine.code->run(memory.data(), step);
    step.move_by(sweep.stride);
  }
}

}  // namespace ruletick::reasoner
