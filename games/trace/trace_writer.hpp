#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "games/match/engine.hpp"
#include "games/match/match.hpp"
#include "reasoner/interpreter/term_sorter.hpp"

namespace ruletick::games {

/// The first line of a trace. It has the start position, so the trace stands alone.
std::string trace_header(const Engine& engine, std::uint64_t seed, const PerRole<std::string>& players);

/// Writes the lines of a trace. It remembers each term's JSON, so it serves one thread.
class TraceWriter {
 public:
  explicit TraceWriter(const Game& game) : game_(&game), sorter_(game.terms()) {}

  /// The line of the match's current state, until the next call. `moves` is null if the match stops there.
  std::string_view line(std::uint64_t number, const Match& match, const JointMove* moves);
  /// Appends that line.
  void write_state(std::string& out, std::uint64_t number, const Match& match, const JointMove* moves) {
    out += line(number, match, moves);
  }

 private:
  /// A term's JSON, and a comma, in `texts_`.
  struct Quoted {
    std::uint64_t prefix;  ///< See TermSorter.
    std::size_t offset;
    std::size_t length;
  };
  struct TermHash {
    std::size_t operator()(Term term) const { return std::rotl(gdl::mix(0, term), 32); }
  };

  const Quoted& quoted(Term term);
  const Quoted& add_quoted(Term term);
  char* make_room(std::size_t bytes);
  void write(std::string_view text);
  void write(const Quoted& term);
  bool write_list(std::span<const Term> terms);
  template <class Write>
  void write_by_role(std::string_view opening, const Write& write_value);

  const Game* game_;
  reasoner::TermSorter sorter_;
  absl::flat_hash_map<Term, Quoted, TermHash> quoted_;
  std::string texts_;
  std::string line_;
  std::size_t length_ = 0;  ///< Of the part of `line_` that is written.
  State sorted_;
};

}  // namespace ruletick::games
