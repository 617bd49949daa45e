#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "games/match/loading.hpp"
#include "gdl/diagnostic.hpp"
#include "reasoner/kernel/lanes.hpp"
#include "reasoner/machine.hpp"
#include "reasoner/tally.hpp"

namespace ruletick::games {

using reasoner::Outcome;

/// A match in progress. It keeps its machine loaded with the current state.
class Match {
 public:
  /// Why a state is ill-formed, and which rules to look at.
  struct Fault {
    std::string message;
    gdl::RelationId relation;
  };

  Match(const Game& game, reasoner::Machine& machine);

  [[nodiscard]] const Game& game() const { return *game_; }
  [[nodiscard]] std::size_t step() const { return history_.size(); }
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const std::vector<JointMove>& history() const { return history_; }
  [[nodiscard]] bool is_terminal() const { return terminal_; }
  [[nodiscard]] std::span<const Term> legal(RoleId role) const { return machine_->legal(role); }
  /// Present in a terminal state where each role has exactly one goal.
  [[nodiscard]] const std::optional<Outcome>& outcome() const { return outcome_; }
  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }
  [[nodiscard]] bool is_over() const { return terminal_ || fault_; }

  /// The moves must be legal.
  void make(JointMove moves);

  /// An error at the rules concerned, with the moves that led here.
  [[nodiscard]] gdl::Diagnostic explain(const Fault& fault) const;

 private:
  void enter(State state);
  void score();

  const Game* game_;
  reasoner::Machine* machine_;
  State state_;
  std::vector<JointMove> history_;
  bool terminal_ = false;
  std::optional<Outcome> outcome_;
  std::optional<Fault> fault_;
};

/// A uniformly random legal move for each role.
JointMove random_moves(const Match& match, reasoner::RandomWords& random);

/// Like `x: (mark 1 1), o: noop`.
std::string describe(const Game& game, const JointMove& moves);
/// The terms in the order for people, with spaces between them.
std::string describe(const gdl::TermPool& terms, std::vector<Term> list);

}  // namespace ruletick::games
