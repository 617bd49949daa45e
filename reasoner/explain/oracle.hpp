#pragma once

#include <set>

#include "reasoner/explain/goal.hpp"
#include "reasoner/situation.hpp"

namespace ruletick::reasoner {

/// Answers questions about parts of rules in one situation. The interpreter decides what holds, so an
/// explanation cannot disagree with play.
class Oracle {
 public:
  Oracle(Game game, const Situation& situation);

  [[nodiscard]] const gdl::Program& program() const { return *game_.program; }
  [[nodiscard]] const gdl::TermPool& terms() const { return game_.terms(); }

  /// The ways to give the literals' other variables values under which they hold, in the order of those. The
  /// literals must outlive the oracle. Throws InputError past the interpreter's limits.
  std::vector<Instance> solve(std::span<const gdl::Literal> literals, const Instance& instance);
  /// The same for one literal, but nothing if that is much work or a computation fails.
  std::optional<std::vector<Instance>> try_to_solve(const gdl::Literal& literal, const Instance& instance);

  /// Whether a try of the literal with as many free variables has been given up for its work.
  [[nodiscard]] bool is_costly(const gdl::Literal& literal, const Instance& instance) const;

  /// Join steps so far.
  std::uint64_t work() { return evaluator_.context().work; }

  /// The rules that stand for the author's, in the file's order. Those that only pass on the facts of a
  /// relation's parts are looked through.
  const std::vector<const gdl::Rule*>& rules_of(gdl::RelationId relation);
  /// A few facts that differ from the goal only at its end. None for a relation that might be costly to list.
  std::vector<std::vector<Term>> similar_facts(const Goal& goal);

 private:
  std::vector<Instance> solve(std::span<const gdl::Literal> literals, const Instance& instance,
                              std::uint64_t allowance);

  Game game_;
  Evaluator evaluator_;
  std::map<std::tuple<const gdl::Literal*, std::size_t, std::vector<gdl::VariableId>>, Procedure> prepared_;
  std::set<std::pair<const gdl::Literal*, std::size_t>> costly_;  ///< With so many variables left free.
  std::map<gdl::RelationId, std::vector<const gdl::Rule*>> rules_;
};

}  // namespace ruletick::reasoner
