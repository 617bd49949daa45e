#pragma once

#include <vector>

#include "reasoner/kernel/executor.hpp"

namespace ruletick::reasoner {

/// The generators of AVX-512 and AVX2 code that this processor can run; none if the system forbids
/// generated code.
std::vector<Executor> x86_executors();

}  // namespace ruletick::reasoner
