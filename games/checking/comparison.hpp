#pragma once

#include <string>

#include "games/checking/play_check.hpp"
#include "games/checking/refinement.hpp"

namespace ruletick::games::checking {

struct Comparison {
  enum class Verdict : std::uint8_t {
    same,     ///< In every sequence of moves.
    alike,    ///< In all that was compared.
    suspect,  ///< They part if moves of one name are paired, or have other goals at their step limits.
    different,
  };

  [[nodiscard]] bool is_accepted() const { return verdict <= Verdict::alike; }

  Verdict verdict = Verdict::alike;
  std::string reason;                    ///< Why it is not accepted.
  std::optional<Parting> parting;        ///< The shortest that was found.
  Both<std::vector<std::string>> moves;  ///< The parting's, for people.
  Both<std::string> endings;             ///< How each game looks after them.

  Both<std::optional<std::size_t>> step_limits;
  Both<std::size_t> states{};          ///< Found breadth first.
  std::size_t depth = 0;               ///< Every sequence of so many moves was compared.
  std::uint64_t matches = 0;           ///< Random ones that went alike in both games.
  std::uint64_t unpaired_matches = 0;  ///< More, whose moves could not be paired.
  std::size_t longest_match = 0;
};

/// Tells whether two games are the same but for their names. Roles are paired in their order. Where the step
/// limits differ, only the moves before the lower one are compared. The result depends on nothing but the
/// rules and the options.
Comparison compare_games(const Game& reference, const Game& other, const CheckOptions& options);

}  // namespace ruletick::games::checking
