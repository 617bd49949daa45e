#pragma once

#include "reasoner/agents/agent_rules.hpp"

namespace ruletick::reasoner {

/// The specialiser whose lanes are agents, a word each. The first agent that a rule names is the lane's own.
/// A second opens a loop, which an aggregate closes with accumulators, as does the end of a rule whose head
/// does not mention it.
class AgentSpecialiser final : public Specialiser {
 public:
  AgentSpecialiser(const gdl::Program& program, Evaluator& evaluator, AgentRules& rules);

  /// All cases have the same agents in the lanes, and no loop open. Throws Unsupported.
  Expansion next_state(gdl::RuleId rule);
  using Specialiser::word;

 private:
  std::vector<Case> read(const Call& call) override;
  std::vector<Case> fold(const Call& call, std::vector<Case> facts) override;
  Expansion ask(const Call& call) override;
  void leave_rule(gdl::RuleId rule, Expansion& expansion, const Scope& outer) override;
  void merge(std::vector<Case>& cases) override { merge_exclusive(cases); }

  bool has_identity(const Case& each, FamilyId family, Signal AgentRules::Column::* which);
  bool is_about_other(const std::optional<Symbolic>& value);
  void require_own_loop(const Case& each);
  Signal total_in_loop(FamilyId over, Signal guard, std::optional<Signal> value = std::nullopt);
  AgentRules::Accumulator start_accumulator(FamilyId over, Signal guard);
  Case sum(const Call& call, const std::vector<Case>& facts);
  Case least(const Call& call, std::vector<Case> facts);
  Case least_in_loop(FamilyId over, const Case& fact, std::size_t keys);
  Case lesser(const Case& a, const Case& b, std::size_t begin, std::size_t end);
  Expansion derive_columns(const Call& call, FamilyId family);

  AgentRules* rules_;
  gdl::RuleId next_rule_{};
  std::map<std::tuple<FamilyId, Signal, std::optional<Signal>>, Signal> totals_;
  std::map<std::pair<gdl::RelationId, Symbolics>, Expansion> derived_;
};

}  // namespace ruletick::reasoner
