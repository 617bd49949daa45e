#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <absl/functional/function_ref.h>

#include "games/match/match.hpp"
#include "reasoner/interpreter/interpreter.hpp"

namespace ruletick::games::checking {

using Moves = std::vector<JointMove>;

/// Budgets count the interpreter's join steps and never time, so a verdict is the same on every machine. This
/// many take about a tenth of a second.
inline constexpr std::uint64_t work_unit = 10'000'000;

inline bool is_goal_value(int value) { return value >= 0 && value <= 100; }

enum class Flaw : std::uint8_t { none, no_move, no_goal, several_goals, bad_goal };

/// What can be told of a state without knowing any name.
struct Appearance {
  bool terminal = false;
  Flaw flaw = Flaw::none;
  RoleId culprit{};              ///< The first role that has the flaw.
  PerRole<std::size_t> choices;  ///< How many moves are legal, unless it is terminal.
  Outcome goals;                 ///< If it is terminal, and each role has one whole number.

  [[nodiscard]] bool is_over() const { return terminal || flaw != Flaw::none; }
  [[nodiscard]] std::uint64_t hash() const;
  friend bool operator==(const Appearance&, const Appearance&) = default;
};

/// Tells states apart whatever the order of their fluents. It differs from run to run.
std::uint64_t fingerprint(std::span<const Term> state);

/// Goes from state to state on the interpreter, in any order, and counts the work.
class Walker {
 public:
  explicit Walker(const Game& game) : game_(&game), machine_(game) {}

  [[nodiscard]] const Game& game() const { return *game_; }
  [[nodiscard]] std::uint64_t spent() { return machine_.work() + overhead_; }

  const Appearance& enter(State state);
  const Appearance& restart() { return enter(game_->start); }
  const Appearance& make(const JointMove& moves) { return enter(next(moves)); }

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const Appearance& appearance() const { return appearance_; }
  std::span<const Term> legal(RoleId role) { return machine_.legal(role); }
  std::span<const Term> goals(RoleId role) { return machine_.goals(role); }
  State next(const JointMove& moves);

  [[nodiscard]] bool allows(const JointMove& moves);
  /// It stops growing at a number that no budget reaches.
  [[nodiscard]] std::size_t joint_move_count() const;
  /// The first role's move changes fastest with the number.
  JointMove joint_move(std::size_t number);
  JointMove random_move(reasoner::RandomWords& random);
  /// A random move that does not end the game, if a few tries find one. Such play reaches step limits and the
  /// ends of counters, which plain random play seldom does.
  JointMove stalling_move(reasoner::RandomWords& random);

 private:
  void note(Flaw flaw, RoleId role);
  void score(RoleId role);

  const Game* game_;
  reasoner::Interpreter machine_;
  State state_;
  Appearance appearance_;
  std::uint64_t overhead_ = 0;
};

/// Leaves out moves for as long as the rest still show something, or until `may_go_on` says no. `shows` plays
/// them, and returns how many it needed. This is delta debugging (Zeller and Hildebrandt).
Moves shorten(Moves moves, absl::FunctionRef<std::optional<std::size_t>(const Moves&)> shows,
              absl::FunctionRef<bool()> may_go_on);

/// Like `x: (mark 1 1)`, without the roles that can only wait. The walker is where the moves are made.
std::string active_moves_text(Walker& walker, const JointMove& moves);

}  // namespace ruletick::games::checking
