#include <fmt/core.h>

#include "gdl/fuzzy/aggregated_set.hpp"
#include "gdl/fuzzy/formulas.hpp"
#include "reasoner/samples/sampler.hpp"
#include "sims/fuzzy/controller.hpp"

namespace ruletick::sims {
namespace {

/// Reads the columns of the rewritten rules off the interpreter.
class Explainer {
 public:
  Explainer(const gdl::Program& program, std::span<const double> point)
      : base_(program.declarations.rule_base.get()), interpreter_(program), point_(point) {
    result_.variables.resize(base_->variables.size());
    for (const fuzzy::Rule& rule : base_->rules)
      result_.rules.emplace_back().conclusions.resize(rule.conclusions.size());
  }

  Explanation run() && {
    for (std::size_t input = 0; const fuzzy::VariableId id : base_->variables.ids()) {
      const fuzzy::Variable& variable = base_->variables[id];
      Explanation::Variable& told = result_.variables[id];
      told.degrees.resize(variable.terms.size());
      if (variable.kind == fuzzy::Variable::Kind::input) {
        const double x = point_[input++];
        told.value = variable.beyond == fuzzy::Variable::Beyond::clamped
                         ? std::clamp(x, variable.low, variable.high)
                         : x;
      } else if (const auto value = ask(variable.value, told)) {
        told.value = value->front();
      }
      if (variable.kind == fuzzy::Variable::Kind::output) {
        explain_output(variable, told);
      } else if (told.value) {
        for (const fuzzy::TermId term : variable.terms.ids())
          told.degrees[term] = base_->membership({id, term}, *told.value);
      }
      if (!told.value && told.why_none.empty()) told.why_none = "it rests on a variable that has no value";
    }
    return std::move(result_);
  }

 private:
  std::optional<std::vector<double>> ask(gdl::RelationId relation, Explanation::Variable& told) {
    try {
      return interpreter_.ask(relation, point_);
    } catch (const gdl::InputError& error) {
      const gdl::Diagnostic& fault = error.diagnostics().front();
      told.why_none = fmt::format("{} ({}:{})", fault.message, fault.place.file, fault.place.line);
      interpreter_.forget();
      return std::nullopt;
    }
  }

  Explanation::Conclusion& conclusion(const fuzzy::Variable& output, std::size_t i) {
    return result_.rules[output.conclusions[i].first].conclusions[output.conclusions[i].second];
  }

  void explain_output(const fuzzy::Variable& output, Explanation::Variable& told) {
    const std::optional<std::vector<double>> strengths = ask(output.strengths, told);
    if (!strengths) return;
    for (std::size_t i = 0; const auto& [rule, place] : output.conclusions) {
      const double strength = result_.rules[rule].strength = (*strengths)[i++];
      const fuzzy::Proposition& said = base_->rules[rule].conclusions[place];
      if (said.hedges.empty())
        told.degrees[said.term] =
            std::min(1.0, combine(output.aggregation, told.degrees[said.term], strength));
    }
    const bool fires = std::ranges::any_of(*strengths, [](double strength) { return strength > 0; });
    if (!is_weighted(output.defuzzifier)) {
      if (explain_sets(output, *strengths, told)) return;
    } else {
      const std::vector<double> proposals = ask(output.proposals, told).value_or(std::vector<double>());
      for (std::size_t i = 0; i < proposals.size(); ++i) conclusion(output, i).value = proposals[i];
      if (fires) return;
    }
    told.is_default = told.value.has_value();
    if (!told.value)
      told.why_none =
          fires ? "the sets of the rules that fire have no area within its range" : "no rule fires";
  }

  /// Returns whether the aggregated set gives a value.
  bool explain_sets(const fuzzy::Variable& output, const std::vector<double>& strengths,
                    Explanation::Variable& told) {
    const fuzzy::OutputSets sets(*base_, output);
    std::vector<double> all(sets.activations.size());
    for (std::size_t activation = 0; activation < all.size(); ++activation) {
      for (const std::size_t i : sets.activations[activation].conclusions) {
        conclusion(output, i).set = {{output.low, 0}, {output.high, 0}};
        if (strengths[i] == 0) continue;
        std::vector<double> alone(all.size());
        alone[activation] = strengths[i];
        all[activation] = std::max(all[activation], strengths[i]);
        conclusion(output, i).set = fuzzy::AggregatedSet(sets, alone).outline();
      }
    }
    const fuzzy::AggregatedSet aggregated(sets, all);
    told.set = aggregated.outline();
    told.area = aggregated.moments().area;
    return base_->resolution
               ? defuzzify_samples(sets, all, output.defuzzifier, *base_->resolution).has_value()
               : aggregated.defuzzify(output.defuzzifier).has_value();
  }

  const fuzzy::RuleBase* base_;
  reasoner::Functions interpreter_;
  std::span<const double> point_;
  Explanation result_;
};

}  // namespace

Explanation Controller::explain(std::span<const double> point) const {
  require_admitted(point);
  return Explainer(*program_, point).run();
}

}  // namespace ruletick::sims
