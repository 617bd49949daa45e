#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "games/match/engine.hpp"
#include "games/match/match.hpp"

namespace ruletick::games {

/// The first line of a trace. It has the start position, so the trace stands alone.
std::string trace_header(const Engine& engine, std::uint64_t seed, const PerRole<std::string>& players);

/// Writes the lines of a trace. It remembers each term's JSON, so it serves one thread.
class TraceWriter {
 public:
  explicit TraceWriter(const Game& game) : game_(&game) {}

  /// Appends the line of the match's current state. `moves` is null if the match stops there.
  void write_state(std::string& out, std::uint64_t number, const Match& match, const JointMove* moves);

 private:
  void write_term(std::string& out, Term term);
  void write_list(std::string& out, std::span<const Term> terms);
  template <class Write>
  void write_by_role(std::string& out, std::string_view key, const Write& write);

  const Game* game_;
  absl::flat_hash_map<Term, std::string> quoted_;
  State sorted_;
};

}  // namespace ruletick::games
