#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "games/match/engine.hpp"
#include "games/match/progress.hpp"
#include "reasoner/tally.hpp"

namespace ruletick::games {

using reasoner::Tally;

inline constexpr std::uint32_t default_step_limit = 10'000;

struct PlayOptions {
  std::uint64_t matches = 1;
  std::uint64_t seed = 0;
  std::uint32_t step_limit = default_step_limit;  ///< Joint moves in one match.
  Progress progress;
  /// If set, gets the lines of every state, match after match. Recording does not change the matches.
  std::function<void(std::string_view)> trace;
  /// If set, gets every match's moves, in the same order.
  std::function<void(const std::vector<JointMove>&)> moves;
};

/// Plays matches between random players on all the threads that oneTBB allows; their number does not affect
/// the result. Throws InputError for the first match that is ill-formed or passes the step limit.
Tally play_random_matches(const Engine& engine, const PlayOptions& options);

}  // namespace ruletick::games
