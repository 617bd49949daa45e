#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "reasoner/circuit/mapping.hpp"
#include "reasoner/kernel/window.hpp"

namespace ruletick::reasoner {

enum class ValueId : std::uint32_t {};

/// A value: what a slot holds when the block begins, or a function of earlier values.
struct Operation {
  std::optional<Slot> input;
  std::optional<Opcode> opcode;  ///< Or else it is a gate, with this table.
  TruthTable table = 0;
  std::uint8_t arity = 0;
  std::array<ValueId, 3> values{};
  std::vector<Slot> outputs;  ///< The slots that hold it when the block ends.

  [[nodiscard]] std::span<const ValueId> operands() const { return {values.data(), arity}; }
};

/// A register or a slot.
struct Location {
  std::uint32_t number = 0;
  bool in_memory = false;

  static Location of(Slot slot) { return {.number = static_cast<std::uint32_t>(slot), .in_memory = true}; }
  friend bool operator==(Location, Location) = default;
};

/// A block after register allocation. With registers, at most one of an instruction's locations is in memory:
/// either end of a copy, or a gate's last operand. A gate with three operands overwrites the first.
struct Instruction {
  enum class Kind : std::uint8_t { copy, gate, arithmetic };

  Kind kind = Kind::copy;
  TruthTable table = input_tables[0];
  std::uint8_t arity = 1;
  Opcode opcode;
  Location result;
  std::array<Location, 3> operands{};
};

/// Straight-line code over vectors, in the order in which it runs. Blocks share nothing but memory.
struct Block {
  IdVector<ValueId, Operation> operations;
  std::optional<Slot> repeat_while;  ///< It runs again while any lane of this slot is set.
  std::optional<Instruction> call;   ///< Instead of operations: one on slots, which the executor lacks.
};

/// A block that is ready to run. Threads may share it, each with its own memory.
class Code {
 public:
  Code() = default;
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;
  virtual ~Code() = default;

  virtual void run(Lanes* memory, const Sweep& sweep) const = 0;
};

}  // namespace ruletick::reasoner
