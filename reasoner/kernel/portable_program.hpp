#pragma once

#include <span>
#include <vector>

#include "reasoner/kernel/block.hpp"

namespace ruletick::reasoner {

/// Instructions on slots, decoded once for the portable executor: runs of steps that all do the same.
struct PortableProgram {
  enum class Kind : std::uint8_t { gate, arithmetic, broadcast };

  /// The base of the kernel's own slots. A window's base is its number.
  static constexpr std::uint8_t memory = 2;

  struct Action {
    Kind kind = Kind::gate;
    TruthTable table = 0;
    Opcode opcode;
    std::uint8_t from = memory;  ///< The operands' base.
    std::uint8_t to = memory;    ///< The result's.

    friend bool operator==(Action, Action) = default;
  };
  struct Run {
    Action action;
    std::uint32_t length = 0;
  };
  /// In words from a base. Where there is no second operand, it repeats the first.
  struct Step {
    std::int32_t result = 0;
    std::int32_t first = 0;
    std::int32_t second = 0;
  };

  /// Only an instruction with one operand may read a window.
  explicit PortableProgram(std::span<const Instruction> instructions);

  std::vector<Run> runs;
  std::vector<Step> steps;
};

}  // namespace ruletick::reasoner
