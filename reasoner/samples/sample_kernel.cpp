#include "reasoner/samples/sample_kernel.hpp"

#include <cstring>
#include <limits>

#include "reasoner/specialise/specialiser.hpp"

namespace ruletick::reasoner {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// The specialiser whose lanes are samples. They have no state to read.
class SampleSpecialiser final : public Specialiser {
 public:
  SampleSpecialiser(const gdl::Program& program, Evaluator& evaluator, Numerics& circuit,
                    std::vector<UniformTable>& uniforms, KernelPlan& plan,
                    std::vector<SampleKernel::RoutineCall>& calls)
      : Specialiser(program, evaluator, circuit, uniforms, {}), plan_(&plan), calls_(&calls) {}

  Signal add_input() {
    return plan_->inputs.emplace_back(Port{circuit_->add_input(with_lane), plan_->add_slot()}).signal;
  }

  /// NaN where the function has no fact, or where the interpreter would raise an error.
  Signal result_of(gdl::RelationId function, Symbolics arguments) {
    arguments.emplace_back();
    Signal result = circuit_->number(no_value);
    Signal fails = never;
    for (const gdl::RuleId rule : program_->relations[function].rules) {
      const Expansion expansion = expand(rule, arguments, {});
      for (const Case& each : expansion.cases)
        result = circuit_->choose(each.guard, word(each.values.back()).signal, result);
      for (const Fault& fault : expansion.faults) fails = circuit_->either(fails, fault.when);
    }
    fails = circuit_->either(fails, circuit_->is_not_finite(result));
    return circuit_->choose(fails, circuit_->number(no_value), circuit_->normalised(result));
  }

 private:
  std::vector<Case> read(const Call& /*call*/) override { unsupported("it reads a state"); }
  std::vector<Case> fold(const Call& /*call*/, std::vector<Case> /*facts*/) override {
    unsupported("its aggregate changes with the inputs");
  }
  void leave_rule(gdl::RuleId /*rule*/, Expansion& /*expansion*/, const Scope& /*outer*/) override {}
  void merge(std::vector<Case>& cases) override { merge_exclusive(cases); }

  std::vector<Case> call_routine(const Call& call) override {
    const auto [entry, added] = results_.try_emplace({call.literal->atom.relation, call.arguments});
    if (added) {
      const auto first_argument = static_cast<Slot>(plan_->reserved_slots);
      KernelPlan::Stage& stage = plan_->stages.emplace_back();
      for (const auto& argument : std::span(call.arguments).first(call.literal->input_count))
        stage.outputs.push_back({word(argument).signal, plan_->add_slot()});
      entry->second = add_input();
      calls_->push_back(
          {&program_->relations[call.literal->atom.relation], first_argument, plan_->inputs.back().slot});
    }
    Case result{.guard = ~circuit_->is_not_finite(entry->second), .values = call.arguments};
    result.values.back() = Word{entry->second};
    return {result};
  }

  KernelPlan* plan_;
  std::vector<SampleKernel::RoutineCall>* calls_;
  std::map<std::pair<gdl::RelationId, Symbolics>, Signal> results_;
};

}  // namespace

SampleKernel::SampleKernel(const gdl::Program& program, std::span<const gdl::RelationId> functions,
                           const Executor& executor) {
  Evaluator evaluator(program);
  Numerics circuit;
  KernelPlan plan;
  std::vector<UniformTable> changing;
  SampleSpecialiser specialiser(program, evaluator, circuit, changing, plan, calls_);
  Symbolics inputs(program.relations[functions.front()].inputs);
  std::ranges::generate(inputs, [&] { return Word{specialiser.add_input()}; });
  Signals results;
  for (const gdl::RelationId function : functions) results.push_back(specialiser.result_of(function, inputs));
  if (!changing.empty()) throw Unsupported(changing.front().query.literal.atom.span, "it reads a state");
  first_output_ = plan.reserved_slots;
  plan.stages.emplace_back();
  for (const Signal result : results) plan.stages.back().outputs.push_back({result, plan.add_slot()});
  gdl::Program no_queries;
  const Uniforms constants(circuit, changing, plan, no_queries);
  kernel_ = std::make_unique<Kernel>(circuit, plan, executor);
  memory_.resize(kernel_->size().slots);
  constants.fill(memory_);
}

void SampleKernel::run_stages(std::size_t lanes) {
  for (std::size_t stage = 0; stage < calls_.size(); ++stage) {
    kernel_->run(stage, memory_);
    const RoutineCall& call = calls_[stage];
    arguments_.resize(call.relation->inputs);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (std::size_t i = 0; i < arguments_.size(); ++i)
        arguments_[i] = std::bit_cast<double>(memory_.at(index(call.first_argument) + i).words[lane]);
      // A lane whose rule has failed already may hold anything.
      const bool is_alive = std::ranges::all_of(arguments_, [](double x) { return std::isfinite(x); });
      memory_[call.result].words[lane] = std::bit_cast<std::uint64_t>(
          is_alive ? call.relation->routine(arguments_).value_or(no_value) : no_value);
    }
  }
  kernel_->run(calls_.size(), memory_);
}

void SampleKernel::run(InputColumns inputs, OutputColumns outputs) {
  Lanes* const slots = memory_.data();
  const auto run_rows = [&](std::size_t first, auto count) {
    for (std::size_t i = 0; i < inputs.size(); ++i)
      std::memcpy(slots[i].words.data(), &inputs[i][first], count * sizeof(double));
    run_stages(count);
    for (std::size_t i = 0; i < outputs.size(); ++i)
      std::memcpy(&outputs[i][first], slots[first_output_ + i].words.data(), count * sizeof(double));
  };
  const std::size_t rows = outputs.front().size();
  const std::size_t rest = rows % word_count;
  for (std::size_t row = 0; row < rows - rest; row += word_count)
    run_rows(row, std::integral_constant<std::size_t, word_count>());
  if (rest != 0) run_rows(rows - rest, rest);
}

void SampleKernel::run(std::span<const double> inputs, std::span<double> outputs) {
  Lanes* const slots = memory_.data();
  for (std::size_t i = 0; i < inputs.size(); ++i) slots[i] = Lanes::of(inputs[i]);
  run_stages(1);
  for (std::size_t i = 0; i < outputs.size(); ++i)
    outputs[i] = std::bit_cast<double>(slots[first_output_ + i].words.front());
}

}  // namespace ruletick::reasoner
