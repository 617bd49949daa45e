#include "reasoner/agents/agent_rules.hpp"

#include <algorithm>

#include "reasoner/agents/agent_specialiser.hpp"

namespace ruletick::reasoner {
namespace {

/// An agent has one next state, so all the ways in which it lives on share one row.
void add_survival(Numerics& circuit, const AgentRules::Emission& row, gdl::Span head,
                  AgentRules::Pass& pass) {
  AgentRules::Emission& survivor = pass.emissions.front();
  if (survivor.guard == never) {
    survivor = row;
    return;
  }
  Signal same = always;
  for (std::size_t i = 0; i < row.columns.size(); ++i) {
    same = circuit.both(same, circuit.equal(row.columns[i], survivor.columns[i]));
    survivor.columns[i] = circuit.choose(row.guard, row.columns[i], survivor.columns[i]);
  }
  if (!circuit.are_exclusive(row.guard, survivor.guard)) {
    pass.faults.push_back({circuit.all_of(std::array{row.guard, survivor.guard, ~same}), head,
                           "two agents would have the same identity"});
  }
  survivor.guard = circuit.either(survivor.guard, row.guard);
}

void add_rule(AgentRules& rules, AgentSpecialiser& specialiser, FamilyId family, gdl::RuleId id,
              gdl::Span head, std::map<FamilyId, AgentRules::Pass>& passes) {
  const Expansion expansion = specialiser.next_state(id);
  rules.coverage.taken.insert(id);
  rules.coverage.inlined.insert(expansion.rules.begin(), expansion.rules.end());
  if (expansion.cases.empty()) return;
  const FamilyId self = expansion.cases.front().scope.self.value_or(family);
  AgentRules::Pass& pass =
      passes.try_emplace(self, AgentRules::Pass{.family = self, .emissions = {{.family = self}}})
          .first->second;
  pass.faults.insert(pass.faults.end(), expansion.faults.begin(), expansion.faults.end());
  Numerics& circuit = rules.circuit;
  for (const Case& each : expansion.cases) {
    AgentRules::Emission row{.family = family, .guard = each.guard};
    Signal overflow = never;
    for (const std::optional<Symbolic>& value : each.values) {
      const Word word = specialiser.word(value);
      row.columns.push_back(circuit.normalised(word.signal));
      if (word.is_number && row.columns.back() != word.signal)
        overflow = circuit.either(overflow, circuit.is_not_finite(word.signal));
    }
    pass.faults.push_back(
        {circuit.both(each.guard, overflow), head, gdl::explain_failure(gdl::Function::add)});
    if (family == self && row.columns.front() == rules.columns[self].front().self) {
      add_survival(circuit, row, head, pass);
    } else {
      pass.emissions.push_back(std::move(row));
    }
  }
}

}  // namespace

AgentRules make_agent_rules(const gdl::Program& program, Evaluator& evaluator) {
  AgentRules rules;
  AgentSpecialiser specialiser(program, evaluator, rules);
  std::map<FamilyId, AgentRules::Pass> passes;
  for (const auto& [family, columns] : rules.columns) {
    for (const gdl::RuleId id : program.relations[program.declarations.families[family].next].rules) {
      try {
        add_rule(rules, specialiser, family, id, program.rules[id].head.span, passes);
      } catch (const Unsupported& reason) {
        rules.coverage.refused.emplace(id, reason);
      }
    }
  }
  for (auto& [family, pass] : passes) rules.passes.push_back(std::move(pass));
  return rules;
}

}  // namespace ruletick::reasoner
