#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "games/match/engine.hpp"
#include "games/trace/trace_reader.hpp"

namespace ruletick::games {

/// Any of these may be empty.
struct ReplayObserver {
  /// The full line of each state, as recomputed.
  std::function<void(std::string_view)> line;
  /// Each match, in the state where its record stops.
  std::function<void(const Match&)> finished;
  /// A match that stops in an ill-formed state. The replay goes on with the next.
  std::function<void(const gdl::Diagnostic&)> ill_formed;
};

struct ReplayResult {
  reasoner::Tally tally;  ///< Of the matches that reach an outcome.
  std::uint64_t matches = 0;
  std::uint64_t states = 0;
  std::uint64_t ill_formed = 0;
};

/// Follows the lines of one match from the `first`, and calls `visit` with each once it has been checked.
/// Throws InputError.
void replay_match(TraceReader& trace, const TraceLine* first, std::uint64_t number, Match& match,
                  const std::function<void(const TraceLine&)>& visit);

/// Recomputes each match from its moves, and checks all else that the trace records. Throws InputError at the
/// first line that disagrees with the rules.
ReplayResult replay(const Engine& engine, TraceReader& trace, const ReplayObserver& observer = {});

}  // namespace ruletick::games
