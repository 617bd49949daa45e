#pragma once

#include <vector>

#include "reasoner/compiled/batch.hpp"
#include "reasoner/machine.hpp"

namespace ruletick::reasoner {

/// One state at a time, in the first lane of a batch. It accepts only states that play can reach.
class CompiledMachine final : public Machine {
 public:
  explicit CompiledMachine(const StepKernels& kernels);

  void load(std::span<const Term> state) override;
  bool terminal() override;
  std::span<const Term> legal(RoleId role) override;
  std::span<const Term> goals(RoleId role) override;
  State next(const JointMove& moves) override;

 private:
  void observe();

  const StepKernels* kernels_;
  Batch batch_;
  std::vector<FluentId> loaded_;
  bool observed_ = false;
  bool scored_ = false;
  PerRole<std::vector<Term>> legal_;
  PerRole<std::vector<Term>> goals_;
};

}  // namespace ruletick::reasoner
