#pragma once

#include "cli/commands.hpp"
#include "games/match/loading.hpp"
#include "reasoner/situation.hpp"

namespace ruletick::cli {

/// What every command that asks about one moment of a game takes, besides `--state`.
struct SituationOptions {
  std::string trace;
  std::optional<std::uint64_t> match;
  std::string step;                ///< A number, `last`, or empty.
  std::vector<std::string> after;  ///< Joint moves to make first.
  std::string moves;               ///< The joint move that is being made.
};

struct Moment {
  games::Game game;
  std::size_t step = 0;
  /// Its moves are those of `--moves`, or else the trace's, or else the only legal ones if there are such.
  reasoner::Situation now;
  std::optional<reasoner::Situation> before;  ///< Which led here.
};

/// Throws InputError and UsageError.
Moment open_moment(const GameOptions& game, const SituationOptions& options);

}  // namespace ruletick::cli
