#pragma once

#include "reasoner/kernel/executor.hpp"

namespace ruletick::reasoner {

/// Interprets instructions with Highway's vectors: for Arm, older x86, and hosts that forbid generated code.
Executor portable_executor();

}  // namespace ruletick::reasoner
