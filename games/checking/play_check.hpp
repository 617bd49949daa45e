#pragma once

#include "games/checking/walker.hpp"
#include "gdl/lint/lint.hpp"

namespace ruletick::games::checking {

struct CheckOptions {
  std::uint64_t seed = 0;
  std::uint64_t effort = 1;  ///< Multiplies every budget. One is about a second's worth at most.
};

struct Finding {
  gdl::Diagnostic diagnostic;
  std::optional<Moves> moves;  ///< That lead to it, if it is about one state.
};

struct PlayReport {
  std::vector<Finding> findings;   ///< Errors first.
  bool is_exhaustive = false;      ///< Every reachable state was seen.
  std::size_t states = 0;          ///< Found breadth first.
  std::size_t depth = 0;           ///< Every sequence of so many moves is among those.
  std::uint64_t matches = 0;       ///< Random ones, watched in every state.
  std::uint64_t bulk_matches = 0;  ///< More, of which only the ends were seen.
  /// The heads of rules that did not fire, and yet may in play that was not seen.
  std::vector<gdl::Span> unseen_rules;
};

/// Looks for the faults that show only in play. A rule that `known` blames is not blamed again. The result
/// depends on nothing but the rules and the options.
PlayReport check_by_playing(const Game& game, const gdl::lint::Draft& draft, const gdl::lint::Warnings& known,
                            const CheckOptions& options);

/// A trace with a match for each finding that has moves, in their order.
std::string trace_of(const Game& game, const std::vector<Finding>& findings, std::uint64_t seed);

}  // namespace ruletick::games::checking
