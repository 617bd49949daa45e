#pragma once

#include <map>
#include <memory>

#include "reasoner/agents/agent_rules.hpp"
#include "reasoner/agents/distance_bounds.hpp"
#include "reasoner/agents/herd.hpp"
#include "reasoner/kernel/kernel.hpp"

namespace ruletick::reasoner {

using Herds = std::map<FamilyId, Herd>;

/// The kernel of one pass, and the loop that feeds it eight neighbouring agents at a time. All aggregates
/// over one family share a sweep, unless one needs another's result.
class CompiledPass {
 public:
  struct Loop {
    FamilyId over{};
    std::vector<Slot> accumulators;
    DistanceBounds bounds;
    std::array<std::optional<double>, 2> radius;  ///< Along the axes of the cell list. The owner sets it.
  };

  CompiledPass(const AgentRules& rules, const AgentRules::Pass& pass, gdl::Program& program,
               const Executor& executor);

  [[nodiscard]] FamilyId family() const { return pass_->family; }
  std::vector<Loop>& loops() { return loops_; }
  [[nodiscard]] const std::vector<Loop>& loops() const { return loops_; }
  Uniforms& uniforms() { return *uniforms_; }
  [[nodiscard]] std::size_t operations() const { return kernel_->size().gates; }

  /// Writes derived columns, or adds to the herds' next state. Throws InputError for a fault in the rules.
  void run(Herds& herds) const;

 private:
  /// Rows within one strip, and what came of them.
  struct Task {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::pair<FamilyId, std::vector<double>>> births;
    double fault = 0;  ///< Its number, from 1.
  };

  void add_loops(const AgentRules& rules, Numerics& circuit, const Signals& results, KernelPlan& plan);
  void run_task(Herds& herds, Memory& memory, Task& task) const;
  void sweep(std::size_t number, const Herd& self, Herd& other, Memory& memory) const;
  void collect(Herd& herd, std::size_t first, std::size_t count, const Memory& memory, Task& task) const;

  const AgentRules::Pass* pass_;
  std::size_t columns_;  ///< The first slots hold them.
  std::vector<Loop> loops_;
  std::size_t first_result_ = 0;  ///< The fault, the derived columns, then each emission's guard and columns.
  std::unique_ptr<Uniforms> uniforms_;
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace ruletick::reasoner
