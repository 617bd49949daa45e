#pragma once

#include <optional>
#include <vector>

#include "reasoner/interpreter/evaluator.hpp"
#include "reasoner/interpreter/term_sorter.hpp"
#include "reasoner/machine.hpp"

namespace ruletick::reasoner {

/// The machine that runs every valid game, straight from its rules.
class Interpreter final : public Machine {
 public:
  explicit Interpreter(const Game& game, Demand demand = Demand::where_it_pays)
      : game_(&game), evaluator_(*game.program, demand), sorter_(game.terms()) {}

  void load(std::span<const Term> state) override;
  bool terminal() override { return evaluator_.facts(gdl::keyword::terminal).size() != 0; }
  std::span<const Term> legal(RoleId role) override { return of_role(gdl::keyword::legal, legal_, role); }
  std::span<const Term> goals(RoleId role) override { return of_role(gdl::keyword::goal, goals_, role); }
  State next(const JointMove& moves) override;

  /// Join steps so far.
  std::uint64_t work() { return evaluator_.context().work; }

 private:
  /// A relation `(NAME ROLE VALUE)` of the loaded state, sorted out by role.
  struct ByRole {
    bool current = false;
    PerRole<std::vector<Term>> values;
  };
  std::span<const Term> of_role(gdl::RelationId relation, ByRole& cache, RoleId role);

  const Game* game_;
  Evaluator evaluator_;
  TermSorter sorter_;
  ByRole legal_;
  ByRole goals_;
};

}  // namespace ruletick::reasoner
