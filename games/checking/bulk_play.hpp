#pragma once

#include "games/checking/walker.hpp"

namespace ruletick::games::checking {

struct BulkPlay {
  reasoner::Tally tally;
  std::optional<Moves> faulty;  ///< The match that stopped it: ill-formed, or past the default step limit.
};

/// Random matches in the compiled kernels, which play a thousand in the time that the interpreter takes for
/// one. They tell only how each ends. Nothing is played if the game does not compile within the `work`.
BulkPlay play_in_bulk(const Game& game, double mean_length, std::uint64_t work, std::uint64_t seed);

}  // namespace ruletick::games::checking
