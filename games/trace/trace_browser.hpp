#pragma once

#include <memory>
#include <optional>

#include "games/match/record.hpp"
#include "games/trace/trace_reader.hpp"

namespace ruletick::games {

/// Finds and verifies single matches of a trace, without reading the others. A match with a faulty line keeps
/// its steps up to that line.
class TraceBrowser {
 public:
  /// Opens the first match. The file must be one that can be sought in. Throws InputError if not even its
  /// first state agrees with the game.
  TraceBrowser(const Game& game, reasoner::TraceFile& file, TraceReader& reader);

  [[nodiscard]] const Record& record() const { return record_; }
  [[nodiscard]] std::uint64_t last_number() const { return last_number_; }
  [[nodiscard]] bool has_several() const { return has_several_; }
  /// If the file stops in the middle of a match or of a line.
  [[nodiscard]] bool is_cut_short() const { return is_cut_short_; }

  // These return whether there is such a match.
  bool next();
  bool previous();
  bool go_to(std::uint64_t number);

 private:
  using Entry = reasoner::TraceFile::Entry;

  /// The first match to start at this offset or later, and the last to start before it.
  std::optional<Entry> start_from(std::uint64_t offset);
  std::optional<Entry> start_before(std::uint64_t offset);
  bool open(const std::optional<Entry>& start);

  const Game* game_;
  reasoner::TraceFile* file_;
  TraceReader* reader_;
  std::unique_ptr<reasoner::Machine> machine_;
  std::uint64_t size_ = 0;
  std::uint64_t last_number_ = 0;
  bool has_several_ = false;
  bool is_cut_short_ = false;
  std::uint64_t offset_ = 0;  ///< Of the open match.
  Record record_;
};

}  // namespace ruletick::games
