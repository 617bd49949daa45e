#include "reasoner/samples/sampler.hpp"

#include <limits>

#include "gdl/diagnostic.hpp"

namespace ruletick::reasoner {

std::optional<std::vector<double>> Functions::ask(gdl::RelationId relation, std::span<const double> inputs) {
  const auto [question, is_new] = questions_.try_emplace(relation);
  if (is_new) {
    const std::vector<gdl::VariableId> columns =
        gdl::members(gdl::VariableSet(program_->relations[relation].arity, true));
    const gdl::Literal literal{.atom = gdl::atom_over(relation, columns),
                               .input_count = static_cast<std::uint32_t>(inputs.size())};
    question->second =
        evaluator_.prepare({&literal, 1}, columns.size(), std::span(columns).first(inputs.size()),
                           std::span(columns).subspan(inputs.size()));
  }
  const std::vector<Term> key(inputs.begin(), inputs.end());
  const Table& facts = evaluator_.run(question->second, key);
  if (facts.size() == 0) return std::nullopt;
  std::vector<double> results(facts.arity());
  std::ranges::transform(facts.tuple(0), results.begin(), &Term::as_double);
  return results;
}

Sampler::Sampler(const gdl::Program& program, std::vector<gdl::RelationId> functions,
                 const std::optional<Executor>& executor)
    : functions_(std::move(functions)), interpreter_(program) {
  try {
    if (executor) kernel_ = std::make_unique<SampleKernel>(program, functions_, *executor);
  } catch (const Unsupported& reason) {
    refusal_ = reason;
  }
}

void Sampler::run(InputColumns inputs, OutputColumns outputs) {
  if (kernel_) {
    kernel_->run(inputs, outputs);
    return;
  }
  std::vector<double> point(inputs.size());
  std::vector<double> results(outputs.size());
  for (std::size_t row = 0; row < outputs.front().size(); ++row) {
    for (std::size_t i = 0; i < point.size(); ++i) point[i] = inputs[i][row];
    run(point, results);
    for (std::size_t i = 0; i < results.size(); ++i) outputs[i][row] = results[i];
  }
}

void Sampler::run(std::span<const double> inputs, std::span<double> outputs) {
  if (kernel_) {
    kernel_->run(inputs, outputs);
    return;
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    outputs[i] = std::numeric_limits<double>::quiet_NaN();
    try {
      if (const auto fact = interpreter_.ask(functions_[i], inputs)) outputs[i] = fact->front();
    } catch (const gdl::InputError&) {
      interpreter_.forget();
    }
  }
  interpreter_.forget();
}

}  // namespace ruletick::reasoner
