#pragma once

#include <memory>

#include "games/match/engine.hpp"
#include "games/match/record.hpp"

namespace ruletick::games {

enum class Player : std::uint8_t { random, human };
inline constexpr std::array player_names{"random", "human"};

/// A match that is played a step at a time, and can be taken back. Among random players it is the first match
/// that `play` plays with the same seed on the interpreter.
class LiveMatch {
 public:
  LiveMatch(const Game& game, PerRole<Player> players, std::uint64_t seed);

  [[nodiscard]] const Record& record() const { return record_; }
  [[nodiscard]] const PerRole<Player>& players() const { return players_; }
  [[nodiscard]] bool has_person() const;
  [[nodiscard]] bool is_over() const { return record_.outcome || record_.fault; }
  /// A person's role that has several moves, and has not chosen one yet.
  [[nodiscard]] std::optional<RoleId> awaited() const;

  /// Gives the awaited role a legal move.
  void choose(Term move);
  /// Makes the next joint move, unless a role is awaited or the match is over. Returns whether it did.
  bool advance();
  /// Goes back to where a person last had a choice, or one step if nobody did, or from the start to the match
  /// before. Returns whether it could.
  bool undo();
  /// Starts the next match.
  void restart();
  /// The same match under edited rules, as far as its moves are still legal. Throws InputError.
  [[nodiscard]] std::unique_ptr<LiveMatch> under(const Game& edited) const;
  /// The whole trace.
  [[nodiscard]] std::string trace() const;

 private:
  [[nodiscard]] bool has_choice(const Record::Step& step, RoleId role) const;
  void replay(const Record& record, std::size_t steps);

  Engine engine_;
  std::unique_ptr<reasoner::Machine> machine_;
  PerRole<Player> players_;
  std::uint64_t seed_;
  reasoner::RandomWords random_;
  std::unique_ptr<Match> match_;
  PerRole<std::optional<Term>> chosen_;
  Record record_;
  std::optional<Record> former_;  ///< The match before this one.
};

}  // namespace ruletick::games
