#pragma once

#include <memory>
#include <span>

#include "gdl/program.hpp"
#include "reasoner/kernel/kernel.hpp"

namespace ruletick::reasoner {

/// A column of numbers for each argument or result, with a row for each sample.
using InputColumns = std::span<const std::span<const double>>;
using OutputColumns = std::span<const std::span<double>>;

/// Functions of some numbers, compiled with eight samples as the lanes. It serves one thread.
///
/// A routine cuts the kernel into stages: one stores its arguments, it is called lane by lane, and the next
/// reads its results.
class SampleKernel {
 public:
  struct RoutineCall {
    const gdl::Relation* relation;
    Slot first_argument;
    Slot result;
  };

  /// See Sampler. Throws Unsupported.
  SampleKernel(const gdl::Program& program, std::span<const gdl::RelationId> functions,
               const Executor& executor);

  [[nodiscard]] std::size_t operations() const { return kernel_->size().gates; }
  [[nodiscard]] const std::vector<RoutineCall>& calls() const { return calls_; }

  void run(InputColumns inputs, OutputColumns outputs);
  void run(std::span<const double> inputs, std::span<double> outputs);

 private:
  void run_stages(std::size_t lanes);

  std::unique_ptr<Kernel> kernel_;
  std::vector<RoutineCall> calls_;
  std::size_t first_output_ = 0;  ///< The inputs have the first slots.
  Memory memory_;
  std::vector<double> arguments_;
};

}  // namespace ruletick::reasoner
