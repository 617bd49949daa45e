#pragma once

#include <map>
#include <optional>

#include "reasoner/interpreter/evaluator.hpp"
#include "reasoner/samples/sample_kernel.hpp"
#include "reasoner/specialise/symbolic.hpp"

namespace ruletick::reasoner {

/// Asks the interpreter about relations whose inputs are numbers, and which have at most one fact for each.
class Functions {
 public:
  explicit Functions(const gdl::Program& program) : program_(&program), evaluator_(program) {}

  /// The columns after the inputs, or nothing if there is no fact. Throws InputError for a fault in the
  /// rules.
  std::optional<std::vector<double>> ask(gdl::RelationId relation, std::span<const double> inputs);
  /// What was derived is kept until this.
  void forget() { evaluator_.change(gdl::keyword::truth); }

 private:
  const gdl::Program* program_;
  Evaluator evaluator_;
  std::map<gdl::RelationId, Procedure> questions_;
};

/// Evaluates functions at many points, on a kernel if it can. It serves one thread.
///
/// The functions are relations with the same inputs and one more column. Where one has no fact, or its rule
/// has a fault such as a division by zero, the result is NaN.
class Sampler {
 public:
  /// Without an executor the rules are interpreted. The program must outlive it.
  Sampler(const gdl::Program& program, std::vector<gdl::RelationId> functions,
          const std::optional<Executor>& executor);

  /// Null if the rules are interpreted.
  [[nodiscard]] const SampleKernel* kernel() const { return kernel_.get(); }
  /// Why an executor could not be used.
  [[nodiscard]] const std::optional<Unsupported>& refusal() const { return refusal_; }

  void run(InputColumns inputs, OutputColumns outputs);
  void run(std::span<const double> inputs, std::span<double> outputs);

 private:
  std::vector<gdl::RelationId> functions_;
  std::unique_ptr<SampleKernel> kernel_;
  std::optional<Unsupported> refusal_;
  Functions interpreter_;
};

}  // namespace ruletick::reasoner
