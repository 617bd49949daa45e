#pragma once

#include "reasoner/kernel/allocation.hpp"

namespace ruletick::reasoner {

/// For an executor that has no registers, and gates of two inputs. Instructions go from slots to a slot, and
/// only copies reach into windows. Instructions of one kind come in runs, so that an interpreter decides what
/// to do once for many. Temporaries take slots from `first_temporary` on.
Allocation allocate_slots(const Block& block, std::size_t first_temporary);

}  // namespace ruletick::reasoner
