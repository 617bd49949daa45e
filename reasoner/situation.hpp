#pragma once

#include <array>

#include "reasoner/game.hpp"
#include "reasoner/interpreter/evaluator.hpp"

namespace ruletick::reasoner {

/// All that a game's rules are given: what is `true`, and what each role `does`.
struct Situation {
  State state;
  JointMove moves;  ///< Empty if none are made.

  friend bool operator==(const Situation&, const Situation&) = default;

  void load_into(Evaluator& evaluator, const Game& game) const {
    Table& truth = evaluator.change(gdl::keyword::truth);
    truth.clear();
    for (const Term& fluent : state) truth.append({&fluent, 1});
    Table& does = evaluator.change(gdl::keyword::does);
    does.clear();
    for (const RoleId role : moves.ids()) does.append(std::array{game.roles[role], moves[role]});
  }
};

}  // namespace ruletick::reasoner
