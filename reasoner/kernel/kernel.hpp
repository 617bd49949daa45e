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
    std::size_t gates = 0;
    std::size_t loads = 0;
    std::size_t stores = 0;
    std::size_t slots = 0;  ///< That its memory must have.
  };

  Kernel(const Circuit& circuit, const KernelPlan& plan, const Executor& executor);

  [[nodiscard]] const Size& size() const { return size_; }

  void run(std::size_t stage, Memory& memory) const {
    for (const Routine& routine : stages_[stage]) {
      routine.code->run(memory.data());
      while (routine.repeat_while && memory[*routine.repeat_while].any()) routine.code->run(memory.data());
    }
  }

 private:
  struct Routine {
    std::unique_ptr<Code> code;
    std::optional<Slot> repeat_while;
  };

  std::vector<std::vector<Routine>> stages_;
  Size size_;
};

}  // namespace ruletick::reasoner
