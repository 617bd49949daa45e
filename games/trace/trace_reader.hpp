#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "games/match/match.hpp"
#include "games/trace/rehearsal.hpp"
#include "reasoner/trace/trace_file.hpp"

namespace ruletick::games {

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

/// The matches that a glance at the coming lines shows. Nothing in it is checked.
struct Preview {
  std::vector<std::uint64_t> numbers;
  std::vector<Script> scripts;
};

/// Reads a game's trace line by line, in constant memory. Every method throws InputError for a line that it
/// cannot read.
class TraceReader {
 public:
  TraceReader(reasoner::TraceFile& file, const Game& game);
  TraceReader(const TraceReader&) = delete;
  TraceReader& operator=(const TraceReader&) = delete;
  ~TraceReader();

  /// If the header has one.
  [[nodiscard]] const std::optional<State>& start() const { return start_; }
  /// The next state's line, until the next call; null at the end.
  const TraceLine* next();
  /// Between matches, looks as far ahead as a Rehearsal can use.
  Preview preview();
  /// Passes over the next line if it is this one, and lies within the preview.
  bool take(std::string_view line) { return file_->take(line); }
  [[nodiscard]] gdl::Diagnostic error(std::string message, std::string_view key = {}) const {
    return file_->error(std::move(message), key);
  }

 private:
  class Parser;
  reasoner::TraceFile* file_;
  std::unique_ptr<Parser> parser_;
  std::optional<State> start_;
};

}  // namespace ruletick::games
