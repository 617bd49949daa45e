#include "reasoner/kernel/kernel.hpp"

#include <algorithm>

#include "reasoner/kernel/allocation.hpp"

namespace ruletick::reasoner {

Kernel::Kernel(const Circuit& circuit, const KernelPlan& plan, const Executor& executor) {
  const Schedule scheduled = schedule(circuit, plan, executor.gate_width);
  size_.slots = scheduled.slots;
  for (const std::vector<Block>& blocks : scheduled.stages) {
    std::vector<Routine>& stage = stages_.emplace_back();
    for (const Block& block : blocks) {
      const Allocation allocation = allocate_registers(block, executor.registers, scheduled.slots);
      if (allocation.instructions.empty()) continue;
      stage.push_back(
          {.code = executor.translate(allocation.instructions), .repeat_while = block.repeat_while});
      size_.slots = std::max(size_.slots, allocation.slots);
      for (const Instruction& instruction : allocation.instructions) {
        size_.gates += instruction.kind == Instruction::Kind::gate ? 1 : 0;
        size_.loads += std::ranges::count(instruction.operands, true, &Location::in_memory);
        size_.stores += instruction.result.in_memory ? 1 : 0;
      }
    }
  }
}

}  // namespace ruletick::reasoner
