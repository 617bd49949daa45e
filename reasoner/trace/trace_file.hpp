#pragma once

#include <istream>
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
  bool read_line();
  bool read_object();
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
  std::size_t line_number_ = 0;
  std::uint64_t bytes_read_ = 0;
  simdjson::dom::parser json_;
  simdjson::dom::object object_;
  bool pending_ = false;  ///< `object_` has been parsed but not used.
};

}  // namespace ruletick::reasoner
