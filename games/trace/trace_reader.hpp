#pragma once

#include <cstdint>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "games/match/match.hpp"

namespace ruletick::games {

inline constexpr std::size_t max_trace_line_bytes = std::size_t{64} << 20;

/// What one line of a trace records. Only the first two fields are required.
struct TraceLine {
  std::uint64_t match = 0;
  std::uint64_t step = 0;
  std::optional<JointMove> moves;
  std::optional<State> state;
  std::optional<bool> terminal;
  PerRole<std::optional<std::vector<Term>>> legal;
  std::optional<Outcome> goals;
};

struct TraceHeader {
  std::string game;
  std::string hash;
  std::optional<State> start;
};

/// Reads a trace line by line, in constant memory. Every method throws InputError for a line that it cannot
/// read.
class TraceReader {
 public:
  /// Reads the header, if there is one.
  TraceReader(std::istream& in, std::string name, const Game& game);
  TraceReader(const TraceReader&) = delete;
  TraceReader& operator=(const TraceReader&) = delete;
  ~TraceReader();

  [[nodiscard]] const TraceHeader& header() const;
  /// The next state's line, until the next call; null at the end.
  const TraceLine* next();
  [[nodiscard]] std::uint64_t bytes_read() const;

  /// An error on the line last read, at the value of one of its keys if one is given.
  [[nodiscard]] gdl::Diagnostic error(std::string message, std::string_view key = {}) const;

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace ruletick::games
