#pragma once

#include <vector>

#include "reasoner/kernel/executor.hpp"

namespace ruletick::testing {

/// The available executors, and a plain model of the one for AVX-512. So every processor tests the mapping to
/// three-input gates, and their allocation.
std::vector<reasoner::Executor> tested_executors();

}  // namespace ruletick::testing
