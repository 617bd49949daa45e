#include "sims/fuzzy/coverage.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "reasoner/samples/sampler.hpp"
#include "sims/fuzzy/probes.hpp"

namespace ruletick::sims {
namespace {

constexpr std::size_t most_coverage_probes = 250'000;

gdl::Diagnostic warning_at(gdl::Span span, std::string message, std::string help) {
  gdl::Diagnostic warning = gdl::error_at(span, std::move(message), std::move(help));
  warning.severity = gdl::Severity::warning;
  return warning;
}

/// A point where no rule fires: if it can be, one well inside the gap, and not on its edge.
std::optional<std::vector<double>> find_gap(const gdl::Program& program, const fuzzy::Variable& output) {
  const fuzzy::RuleBase& base = *program.declarations.rule_base;
  std::vector<std::vector<double>> axes;
  for (const fuzzy::VariableId input : base.inputs) {
    const fuzzy::Variable& variable = base.variables[input];
    axes.push_back(std::ranges::count(output.needs, input) > 0 ? landmarks(variable)
                                                               : std::vector{variable.low});
  }
  const Columns points = probes(axes, most_coverage_probes);
  Columns strongest(1, probe_count(axes, most_coverage_probes));
  reasoner::Sampler(program, {output.strongest}, reasoner::default_executor())
      .run(points.to_read(), strongest.to_write());
  std::optional<std::vector<double>> example;
  std::ptrdiff_t most_middles = -1;
  for (std::size_t row = 0; row < strongest.numbers[0].size(); ++row) {
    if (strongest.numbers[0][row] > 0) continue;
    std::ptrdiff_t middles = 0;
    for (std::size_t i = 0; i < axes.size(); ++i)
      middles += (std::ranges::lower_bound(axes[i], points.numbers[i][row]) - axes[i].begin()) % 2;
    if (middles > most_middles) example = points.row(row);
    most_middles = std::max(most_middles, middles);
  }
  return example;
}

void check_output(const gdl::Program& program, const fuzzy::Variable& output, gdl::Diagnostics& warnings) {
  const fuzzy::RuleBase& base = *program.declarations.rule_base;
  if (output.conclusions.empty()) {
    warnings.push_back(
        warning_at(output.span, fmt::format("no rule concludes anything about `{}`", output.name), ""));
    return;
  }
  const std::optional<std::vector<double>> gap = find_gap(program, output);
  if (!gap) return;
  std::vector<std::string> example;
  for (std::size_t i = 0; i < gap->size(); ++i) {
    if (std::ranges::count(output.needs, base.inputs[i]) > 0)
      example.push_back(fmt::format("{}={}", base.variables[base.inputs[i]].name, (*gap)[i]));
  }
  warnings.push_back(warning_at(
      output.span,
      fmt::format("no rule for `{}` covers some inputs, such as {}", output.name, fmt::join(example, " ")),
      output.fallback ? fmt::format("there it takes its default, {}", *output.fallback)
                      : "there it has no value; add a rule, widen a term, or declare a default"));
}

}  // namespace

gdl::Diagnostics check_coverage(const gdl::Program& program) {
  const fuzzy::RuleBase& base = *program.declarations.rule_base;
  gdl::Diagnostics warnings;
  for (const fuzzy::VariableId id : base.variables.ids()) {
    const fuzzy::Variable& variable = base.variables[id];
    const auto needs_it = [&](fuzzy::VariableId output) {
      return std::ranges::count(base.variables[output].needs, id) > 0;
    };
    if (variable.kind == fuzzy::Variable::Kind::output) check_output(program, variable, warnings);
    if (variable.kind == fuzzy::Variable::Kind::input && std::ranges::none_of(base.outputs, needs_it))
      warnings.push_back(
          warning_at(variable.span, fmt::format("no rule uses the input `{}`", variable.name), ""));
    const std::vector<double> places = landmarks(variable);
    for (const fuzzy::TermId term : variable.terms.ids()) {
      if (!variable.terms[term].shape ||
          std::ranges::any_of(places, [&](double x) { return base.membership({id, term}, x) > 0; }))
        continue;
      warnings.push_back(warning_at(
          variable.terms[term].span,
          fmt::format("`{}` is 0 over the whole range of `{}`", variable.terms[term].name, variable.name),
          fmt::format("that is from {} to {}", variable.low, variable.high)));
    }
  }
  return warnings;
}

}  // namespace ruletick::sims
