#include <algorithm>
#include <map>
#include <set>

#include "reasoner/circuit/prover.hpp"
#include "reasoner/compiled/mutexes.hpp"

namespace ruletick::reasoner {
namespace {

// One proof may take so many gates behind `next`, again behind `legal`, and conflicts.
constexpr std::size_t most_explained_gates = 20'000;
constexpr int most_conflicts = 500;
constexpr std::size_t most_listed_moves = 4;
/// Over all proofs, with some for sorting the moves: under a second's worth.
constexpr std::size_t most_variables = 1'000'000;

class Induction {
 public:
  Induction(const CompiledGame& game, std::vector<Mutex> guesses)
      : game_(&game.ground),
        fluents_(add_fluent_inputs(*game_, circuit_)),
        logic_(*game_, game.order, circuit_, fluents_) {
    Signals legal;
    for (const GroundGame::Move& move : game_->moves) {
      legal.push_back(logic_.signal(move.legal));
      conditions_.push_back(logic_.conjuncts(move.legal));
    }
    const IdVector<NodeId, bool> decides = circuit_.cone(legal);
    for (Mutex& guess : guesses) {
      if (std::ranges::count_if(guess, [&](FluentId f) { return decides[fluents_[f].node()]; }) < 2) continue;
      for (const FluentId fluent : guess) containing_[fluents_[fluent].node()].push_back(claims_.size());
      claims_.push_back({std::move(guess)});
    }
  }

  std::vector<Mutex> run() && {
    for (bool again = true; std::exchange(again, false);) {
      // The smallest first, as the effort may run out.
      for (Claim& claim : claims_ | std::views::reverse) {
        const auto is_struck = [&](std::size_t other) { return claims_[other].is_struck; };
        if (claim.is_struck || (claim.is_proved && std::ranges::none_of(claim.assumed, is_struck))) continue;
        claim.is_proved = variables_ < most_variables && is_preserved(claim);
        claim.is_struck = !claim.is_proved;
        again |= claim.is_struck;
      }
    }
    std::vector<Mutex> proved;
    for (Claim& claim : claims_) {
      if (claim.is_proved) proved.push_back(std::move(claim.fluents));
    }
    return proved;
  }

 private:
  struct Claim {
    Mutex fluents;
    bool is_proved = false;
    bool is_struck = false;
    std::set<std::size_t> assumed;
  };
  using Literals = std::vector<Prover::Literal>;

  bool is_preserved(Claim& claim) {
    Prover prover(circuit_);
    Literals next;
    for (const FluentId fluent : claim.fluents)
      next.push_back(prover.literal(logic_.signal(game_->fluents[fluent].next)));
    prover.require_at_least_two(next);
    prover.explain(most_explained_gates);
    require_legal_moves(prover);
    prover.explain(most_explained_gates);
    claim.assumed = assume_claims(prover);
    variables_ += prover.size() + (game_->moves.size() / 4);
    return prover.is_contradictory(most_conflicts);
  }

  /// Moves of one name that are in the same sets are one case, so a square has a few dozen.
  void require_legal_moves(Prover& prover) const {
    PerRole<std::vector<NodeId>> sets(game_->goals.size());
    for (const NodeId input : prover.inputs()) {
      if (const MoveSet* set = logic_.moves().set_of(input)) sets[set->role].push_back(input);
    }
    for (const RoleId role : sets.ids()) {
      if (sets[role].empty()) continue;
      Literals cases;
      std::map<NodeId, Literals> reasons;
      for (const auto& [kind, moves] : sort_into_cases(role, sets[role])) {
        const Prover::Literal made = cases.emplace_back(prover.add_variable());
        require_legal(prover, made, moves);
        for (const NodeId set : kind.second) {
          prover.require_any({-reasons[set].emplace_back(made), prover.literal(Signal(set))});
        }
      }
      prover.require_any(cases);
      prover.require_at_most_one(cases);
      for (auto& [set, literals] : reasons) {
        literals.push_back(prover.literal(~Signal(set)));
        prover.require_any(literals);
      }
    }
  }

  using Cases = std::map<std::pair<gdl::SymbolId, std::vector<NodeId>>, std::vector<MoveId>>;
  [[nodiscard]] Cases sort_into_cases(RoleId role, const std::vector<NodeId>& sets) const {
    IdVector<MoveId, std::vector<NodeId>> memberships(game_->moves.size());
    for (const NodeId set : sets) {
      for (const MoveId move : logic_.moves().set_of(set)->moves) memberships[move].push_back(set);
    }
    Cases cases;
    for (const MoveId move : logic_.moves().possible()[role])
      cases[{game_->moves[move].term.functor(), std::move(memberships[move])}].push_back(move);
    return cases;
  }

  /// Of many moves, only what they all need is worth knowing.
  void require_legal(Prover& prover, Prover::Literal made, const std::vector<MoveId>& moves) const {
    Cube common = conditions_[moves.front()];
    for (const MoveId move : moves)
      std::erase_if(common,
                    [&](Signal signal) { return !std::ranges::binary_search(conditions_[move], signal); });
    for (const Signal signal : common) prover.require_any({-made, prover.literal(signal)});
    if (moves.size() > most_listed_moves) return;
    Literals legal{-made};
    for (const MoveId move : moves) legal.push_back(prover.literal(logic_.signal(game_->moves[move].legal)));
    prover.require_any(legal);
  }

  std::set<std::size_t> assume_claims(Prover& prover) const {
    std::map<std::size_t, Literals> members;
    for (const NodeId input : prover.inputs()) {
      const auto claims = containing_.find(input);
      if (claims == containing_.end()) continue;
      for (const std::size_t claim : claims->second) members[claim].push_back(prover.literal(Signal(input)));
    }
    std::set<std::size_t> assumed;
    for (const auto& [claim, literals] : members) {
      if (claims_[claim].is_struck || literals.size() < 2) continue;
      prover.require_at_most_one(literals);
      assumed.insert(claim);
    }
    return assumed;
  }

  const GroundGame* game_;
  Circuit circuit_;
  IdVector<FluentId, Signal> fluents_;
  GameCircuit logic_;
  IdVector<MoveId, Cube> conditions_;
  std::vector<Claim> claims_;
  absl::flat_hash_map<NodeId, std::vector<std::size_t>> containing_;
  std::size_t variables_ = 0;
};

}  // namespace

std::vector<Mutex> prove_mutexes(const CompiledGame& game, std::vector<Mutex> guesses) {
  return Induction(game, std::move(guesses)).run();
}

}  // namespace ruletick::reasoner
