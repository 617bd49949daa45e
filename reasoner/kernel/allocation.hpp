#pragma once

#include <vector>

#include "reasoner/kernel/block.hpp"

namespace ruletick::reasoner {

struct Allocation {
  std::vector<Instruction> instructions;
  std::size_t slots = 0;  ///< Including those for spills.
};

/// Gives a block's values registers. When they run out, the value whose next use is furthest away leaves
/// (Belady's rule). Spills go to slots from `first_spill` on. With no registers, it is `allocate_slots`.
Allocation allocate_registers(const Block& block, std::size_t registers, std::size_t first_spill);

}  // namespace ruletick::reasoner
