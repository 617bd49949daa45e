#pragma once

#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/core.h>
#include <simdjson.h>

#include "gdl/diagnostic.hpp"
#include "reasoner/trace/trace_header.hpp"

namespace ruletick::reasoner {

/// Reads the JSON objects of a game's or a simulation's trace, one line at a time. Every method throws
/// InputError for a line that it cannot read.
class TraceFile {
 public:
  /// Reads the header, if there is one.
  TraceFile(std::istream& in, std::string name);

  /// The latest: traces that were joined end to end have one for each part.
  [[nodiscard]] const TraceHeader& header() const { return header_; }
  /// So that errors can say if the trace is of other rules.
  void expect_rules(const gdl::Program& program) { program_ = &program; }
  /// The next state's line, until the next call; null at the end.
  const simdjson::dom::object* next();
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

  // For a reader that can tell what the lines will be.

  /// The text after the line last read: at least so many bytes, unless the file ends first. It lasts until
  /// the next call, and no error can point at that line any more. Empty while `next` has a line in hand.
  std::string_view peek(std::size_t bytes);
  /// Reads the next line, unparsed, if `peek` has shown it and it is this one, whose line feed may be CR LF
  /// there.
  bool take(std::string_view line);

  // For going straight to one match. These need a file, not a pipe.

  /// Where a state's line starts, and its place in the trace.
  struct Entry {
    std::uint64_t offset = 0;
    std::uint64_t match = 0;
    std::uint64_t step = 0;
    bool has_moves = false;
  };
  [[nodiscard]] std::uint64_t size() const;
  /// Of the line last read.
  [[nodiscard]] std::uint64_t line_offset() const { return line_offset_; }
  /// Goes to the first line that starts at this offset or later.
  void seek(std::uint64_t offset);
  /// The next state's line. It skips lines that it cannot read.
  std::optional<Entry> skim();
  /// Whether it has skipped any since the last `seek`.
  [[nodiscard]] bool has_skipped() const { return has_skipped_; }

  /// An error on the line last read, at the value of one of its keys if one is given.
  [[nodiscard]] gdl::Diagnostic error(std::string message, std::string_view key = {}) const;
  [[noreturn]] void fail(std::string message, std::string_view key = {}) const {
    throw gdl::InputError(error(std::move(message), key));
  }

  template <class T>
  T as(simdjson::dom::element element, std::string_view key, const char* kind) const {
    T value{};
    if (element.get(value) != simdjson::SUCCESS) fail(fmt::format("`{}` must hold {}", key, kind), key);
    return value;
  }

 private:
  void read_more(std::size_t bytes);
  [[nodiscard]] std::string_view unread() const { return {buffer_.data() + start_, filled_ - start_}; }
  void pass_line(std::size_t length);
  bool read_line();
  bool read_object();
  [[nodiscard]] bool is_blank() const { return line_.find_first_not_of(" \t\r") == std::string::npos; }
  bool parse_line() {
    return json_.parse(line_.data(), line_.size(), false).get(object_) == simdjson::SUCCESS;
  }
  [[nodiscard]] std::size_t line_number() const;
  [[nodiscard]] bool is_header() const { return object_["format"].error() == simdjson::SUCCESS; }
  [[nodiscard]] TraceHeader read_header() const;
  [[nodiscard]] gdl::GridAxes read_grid(simdjson::dom::element element) const;

  std::istream* in_;
  std::string name_;
  const gdl::Program* program_ = nullptr;
  TraceHeader header_;
  std::string buffer_;
  std::size_t start_ = 0;  ///< The bytes [start_, filled_) of the buffer are still to be read.
  std::size_t filled_ = 0;
  std::string_view line_;
  std::uint64_t sought_ = 0;  ///< Where `lines_read_` counts from.
  std::size_t lines_read_ = 0;
  std::uint64_t line_offset_ = 0;
  bool has_skipped_ = false;
  std::uint64_t bytes_read_ = 0;
  simdjson::dom::parser json_;
  simdjson::dom::object object_;
  bool pending_ = false;  ///< `object_` has been parsed but not used.
};

}  // namespace ruletick::reasoner
