#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "reasoner/kernel/executor.hpp"
#include "reasoner/kernel/schedule.hpp"

namespace ruletick::reasoner {

/// A circuit, compiled to run on 512 lanes at once. Threads may share it, each with its own memory.
class Kernel {
 public:
  struct Size {
    std::size_t gates = 0;                  ///< And arithmetic operations.
    std::vector<std::size_t> instructions;  ///< Of each stage.
    std::size_t slots = 0;                  ///< That its memory must have.
  };

  Kernel(const Circuit& circuit, const KernelPlan& plan, const Executor& executor);

  [[nodiscard]] const Size& size() const { return size_; }

  void run(std::size_t stage, Memory& memory) const {
    for (const Routine& routine : stages_[stage]) {
      routine.code->run(memory.data(), once);
      while (routine.repeat_while && memory[*routine.repeat_while].any())
        routine.code->run(memory.data(), once);
    }
  }
  void run(std::size_t stage, Memory& memory, const Sweep& sweep) const {
    if (stages_[stage].size() == 1) {
      stages_[stage].front().code->run(memory.data(), sweep);
    } else {
      sweep_by_steps(stage, memory, sweep);
    }
  }

 private:
  struct Routine {
    std::unique_ptr<Code> code;
    std::optional<Slot> repeat_while;
  };

  static constexpr Sweep once{};

  void sweep_by_steps(std::size_t stage, Memory& memory, const Sweep& sweep) const;

  std::vector<std::vector<Routine>> stages_;
  Size size_;
};

}  // namespace ruletick::reasoner
