#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "reasoner/kernel/block.hpp"

namespace ruletick::reasoner {

/// A way to run kernels. All give the same bits.
struct Executor {
  std::string_view name;
  std::size_t gate_width;
  std::size_t registers;  ///< With none, instructions work on slots.
  bool (*computes)(Opcode);
  /// Only code that `sweeps` may use windows.
  std::unique_ptr<Code> (*translate)(std::span<const Instruction>, bool sweeps);
};

/// The executors that this processor and system allow, fastest first. The last is the portable one.
std::vector<Executor> available_executors();

inline constexpr const char* executor_variable = "RULETICK_EXECUTOR";

/// The one that `executor_variable` names, or else the fastest. Throws std::invalid_argument if the named one
/// is not available.
Executor default_executor();

}  // namespace ruletick::reasoner
