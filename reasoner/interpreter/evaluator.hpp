#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gdl/program.hpp"
#include "reasoner/interpreter/join.hpp"
#include "reasoner/interpreter/join_builder.hpp"
#include "reasoner/interpreter/planner.hpp"

namespace ruletick::reasoner {

/// One question may take this many join steps, which takes some ten seconds.
inline constexpr std::uint64_t max_work_per_question = 1'000'000'000;

/// Derives a program's facts from those that are given, such as `true` and `does`. It defines what rules
/// mean.
///
/// Nothing is computed before it is asked for, and what is computed is kept until its level changes: a
/// constant relation for good, and a state's relations across all the moves tried in that state.
///
/// A relation too large to compute whole is computed for the arguments that callers supply. Within a
/// stratum that is the supplementary magic sets rewrite (Beeri and Ramakrishnan); between strata it is a
/// nested call, which finishes before the caller goes on, so negation stays stratified.
class Evaluator {
 public:
  explicit Evaluator(const gdl::Program& program, Demand demand = Demand::where_it_pays,
                     Providers providers = {});
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator() = default;

  /// The table of a given relation, for changing. Forgets all that was derived at its level.
  Table& change(gdl::RelationId given);
  /// All facts of a relation, until the next change. Throws InputError past the limits on facts and work.
  const Table& facts(gdl::RelationId relation);

  /// Compiles a body that is to be run for many values of `inputs`. It lasts until the next change.
  Procedure prepare(std::span<const gdl::Literal> body, std::size_t variables,
                    std::span<const gdl::VariableId> inputs, std::span<const gdl::VariableId> outputs,
                    bool is_ordered = false);
  /// The distinct values of a prepared body's outputs, until it is run again. Throws Exhausted.
  const Table& run(const Procedure& prepared, std::span<const Term> inputs);

  /// Computes a constant relation whole, whatever the planner would estimate, unless that takes more work.
  void tabulate(gdl::RelationId relation, std::uint64_t allowance);

  Planner& planner();
  /// Counts work, and with a lower `work_limit`, makes every question throw Exhausted once it is reached.
  JoinContext& context() { return context_; }

 private:
  /// The procedures planned so far. Those that depend on the state are planned anew when it has outgrown
  /// the estimates.
  struct Plans {
    std::vector<std::unique_ptr<Component>> components;
    std::map<gdl::StratumId, Component*> recursive;
    std::map<std::pair<gdl::RelationId, Adornment>, Procedure> procedures;

    Component& add_component(gdl::Level level, bool is_recursive) {
      return *components.emplace_back(std::make_unique<Component>(level, is_recursive));
    }
  };

  Table* stored(gdl::RelationId relation);
  Table* try_to_store(gdl::RelationId relation);
  Table* store(gdl::RelationId relation, std::uint64_t allowance);
  const Procedure& procedure(gdl::RelationId relation, Adornment adornment);
  const Procedure& folding(const gdl::Literal& literal, Adornment adornment);
  Plans& plans_for(gdl::RelationId relation);
  void add_rules(gdl::RelationId relation, Adornment adornment, const Procedure& into);
  void compile(const gdl::Rule& rule, Adornment adornment, const Procedure& into);
  void add_call(const Planner::Call& call, JoinBuilder& builder);
  void complete(const Procedure& whole, std::uint64_t allowance);

  const gdl::Program* program_;
  Demand demand_;
  Providers providers_;
  std::vector<const Table*> given_;
  JoinContext context_;
  IdVector<gdl::RelationId, std::unique_ptr<Table>> listed_;  ///< A relation's facts as given or as written.
  IdVector<gdl::RelationId, std::optional<Table*>> stored_;
  Plans constant_plans_;
  Plans changing_plans_;
  std::optional<Planner> planner_;
  std::size_t planned_size_ = 0;
};

}  // namespace ruletick::reasoner
