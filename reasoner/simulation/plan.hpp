#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "reasoner/agents/agent_rules.hpp"
#include "reasoner/paths.hpp"
#include "reasoner/simulation/grid_store.hpp"
#include "reasoner/simulation/providers.hpp"

namespace ruletick::reasoner {

/// A simulation's rules, divided among the fast paths and the interpreter, with the state that they run on.
///
/// Each fast path takes the `next` rules that it can. The interpreter runs a residual program: the other
/// rules, and the queries whose answers the kernels read. Kernels are sized for the state in which the plan
/// is made, so a plan can be outgrown.
class Plan {
 public:
  /// Without an executor everything is interpreted. `layers` are those that earlier plans have met.
  Plan(const gdl::Program& program, const Snapshot& state, std::uint64_t seed,
       const std::optional<Executor>& executor, const std::set<Layer>& layers);

  [[nodiscard]] std::uint64_t tick() const { return tick_; }
  const Table& facts(gdl::RelationId relation) { return evaluator_->facts(relation); }
  /// If the plan is outgrown it returns false, with the state unchanged and `layers` up to date.
  bool try_tick(std::set<Layer>& layers);
  void catch_up();
  Snapshot snapshot();

  [[nodiscard]] bool is_compiled() const { return !stores_.empty(); }
  [[nodiscard]] std::vector<RulePath> paths() const;
  [[nodiscard]] std::vector<std::string> kernels() const;

 private:
  void specialise(const Snapshot& state, const std::set<Layer>& layers);
  void add_grid(const Snapshot& state, const std::optional<Executor>& executor, Providers& providers);
  void add_store(std::unique_ptr<Store> store, Path path, const Coverage& coverage, Providers& providers);
  Provider surroundings(std::array<std::int64_t, 2> reach, const std::vector<gdl::RelationId>& painted);
  void remove_compiled_rules();
  void publish(const NextRows& rows);
  bool has_new_layers(std::set<Layer>& layers) const;
  [[nodiscard]] RulePath how_compiled(gdl::RuleId id, const std::vector<bool>& reads_store) const;
  [[nodiscard]] RulePath why_interpreted(gdl::RuleId id, bool feeds_kernel) const;

  const gdl::Program* program_;
  gdl::Program residual_;
  std::uint64_t seed_;
  std::uint64_t tick_;
  bool may_compile_;
  std::optional<GridPlan> grid_;
  std::optional<AgentRules> agents_;
  std::vector<std::unique_ptr<Store>> stores_;
  IdVector<FamilyId, bool> is_stored_;
  std::set<gdl::RuleId> taken_;
  std::map<gdl::RuleId, Path> compiled_;  ///< With the rules that went into those taken.
  std::deque<Surroundings> surroundings_;
  std::unique_ptr<Evaluator> evaluator_;
  NextRows next_;
};

}  // namespace ruletick::reasoner
