#pragma once

#include "games/checking/play_check.hpp"
#include "games/description/state_variables.hpp"
#include "games/match/record.hpp"

namespace ruletick::games::description {

struct Actions {
  std::vector<TermFamily> kinds;
  std::map<Family, std::uint64_t> made;  ///< How often, in the random matches.
  Extent choices;                        ///< How many are legal in a state.
};

/// Steps with the same kinds of move, in which the same families of fluents change alike.
struct TransitionClass {
  struct Change {
    Extent lost;
    Extent gained;
  };

  PerRole<Family> moves;
  std::map<Family, Change> changes;  ///< Without those that the clock decides.
  std::uint64_t count = 0;           ///< In the random matches.
  Record example;                    ///< The state before, and the state after.
};

/// Terminal states in which the same `terminal` rules fire, and the goals are alike.
struct TerminalClass {
  std::vector<gdl::Span> rules;  ///< Their heads.
  PerRole<Extent> goals;
  std::uint64_t count = 0;  ///< In the random matches.
  Record example;           ///< It ends in one.
};

/// A game as a mathematical object. The variables and the actions come from the rules if they can be
/// grounded. The rest is observed: in every state if the game is small, and otherwise in random matches.
struct Description {
  bool lists_all_terms = false;  ///< No fluent or move is missing, although some may be unreachable.
  std::optional<std::size_t> exact_states;  ///< If all were searched.
  std::uint64_t states_seen = 0;
  std::uint64_t seed = 0;
  reasoner::Tally tally;         ///< Of the random matches that ended well.
  std::uint64_t steps = 0;       ///< Of all random matches.
  std::uint64_t ill_formed = 0;  ///< States met without a legal move or a proper goal.

  std::vector<Variables> variables;
  std::set<Family> timed;  ///< The fluents that the number of steps alone decides.
  PerRole<Actions> actions;
  std::vector<TransitionClass> transitions;  ///< The commonest first.
  std::vector<TerminalClass> terminals;      ///< Likewise.
  std::vector<Record> matches;               ///< Two random ones, with different outcomes if there are such.
};

/// The result depends on nothing but the rules and the options.
Description describe_game(const Game& game, const checking::CheckOptions& options);

}  // namespace ruletick::games::description
