#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "games/match/engine.hpp"

namespace ruletick::games {

/// Of play that goes on for ever, a line shows no more moves than this.
inline constexpr std::size_t max_endless_line = 1000;

struct SolveProgress {
  bool is_counting = true;  ///< Or else it goes back from the endings, to find the value.
  std::size_t moves = 0;    ///< From the start, or from the endings.
  std::uint64_t positions = 0;
  std::uint64_t bytes = 0;
};

struct SolveOptions {
  std::uint64_t memory = 0;  ///< The most bytes for the search's tables.
  /// Called often, by one thread at a time. May be empty.
  std::function<void(const SolveProgress&)> progress;
};

/// What perfect play comes to. The role that is ahead ends the game as soon as it can, and the other as late.
/// In a draw, both take the shortest way to an end that gives nothing away.
struct PerfectPlay {
  PerRole<double> value;                ///< Endless play shares the goals' sum equally.
  std::optional<std::size_t> distance;  ///< In joint moves; nothing if play goes on for ever.
  std::vector<JointMove> line;          ///< To the end, or until a position repeats.
};

/// Why a game is given no value.
struct Refusal {
  enum class Kind : std::uint8_t { many_roles, simultaneous_moves, not_constant_sum, no_ending, ill_formed };

  Kind kind;
  std::string reason;
  std::optional<State> example;
};

/// Like `simultaneous moves`.
const char* name_of(Refusal::Kind kind);

struct Solution {
  std::uint64_t positions = 0;
  std::uint64_t terminal = 0;  ///< Among the positions.
  std::size_t depth = 0;       ///< Each position can be reached in so many joint moves.
  /// Exactly one of these is present.
  std::optional<PerfectPlay> play;
  std::optional<Refusal> refusal;
};

/// The search's tables would pass the memory limit.
struct TooLarge : gdl::InputError {
  using InputError::InputError;
};

/// Visits every position that play can reach. Values puzzles, and constant-sum games of two roles that take
/// turns. The engine must be compiled. Uses all the threads that oneTBB allows, and they change no result.
/// Throws TooLarge.
Solution solve(const Engine& engine, const SolveOptions& options);

}  // namespace ruletick::games
