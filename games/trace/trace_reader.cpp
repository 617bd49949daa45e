#include "games/trace/trace_reader.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <simdjson.h>

#include "games/trace/trace_writer.hpp"
#include "gdl/load.hpp"
#include "gdl/printer.hpp"

namespace ruletick::games {

namespace dom = simdjson::dom;

class TraceReader::Parser {
 public:
  Parser(std::istream& in, std::string name, const Game& game)
      : in_(&in), name_(std::move(name)), game_(&game) {
    pending_ = read_object();
    if (pending_ && is_header()) {
      header = read_header();
      pending_ = false;
    }
  }

  const TraceLine* next() {
    // Traces that were joined end to end have a header for each part.
    while (std::exchange(pending_, false) || read_object()) {
      if (!is_header()) return &read_state();
      if (const TraceHeader later = read_header(); later.start != header.start) {
        fail("this part of the trace starts from another position than the first", "format");
      }
    }
    return nullptr;
  }

  [[nodiscard]] gdl::Diagnostic error(std::string message, std::string_view key) const {
    const gdl::Source line(name_, std::string(line_));
    const std::size_t at = key.empty() ? std::string::npos : line.text().find(fmt::format("\"{}\"", key));
    const auto begin = static_cast<std::uint32_t>(at == std::string::npos ? 0 : at);
    const auto length = static_cast<std::uint32_t>(at == std::string::npos ? 0 : key.size() + 2);
    gdl::Diagnostic result =
        gdl::error_at({.source = &line, .begin = begin, .end = begin + length}, std::move(message));
    result.place.line = std::max<std::size_t>(line_number_, 1);
    if (!header.hash.empty() && header.hash != gdl::rules_hash(*game_->program)) {
      result.notes.push_back(
          {fmt::format("the trace was recorded with other rules, from {:?}", header.game)});
    }
    return result;
  }

  TraceHeader header;
  std::uint64_t bytes_read = 0;

 private:
  [[noreturn]] void fail(std::string message, std::string_view key = {}) const {
    throw gdl::InputError(error(std::move(message), key));
  }

  /// Sets `line_`, with padding after it, as simdjson needs.
  bool read_line() {
    constexpr std::size_t chunk = 1 << 18;
    std::size_t end = std::string_view(buffer_).substr(0, filled_).find('\n', start_);
    for (; end == std::string::npos && *in_; end = std::string_view(buffer_).substr(0, filled_).find('\n')) {
      buffer_.erase(0, start_);
      filled_ -= std::exchange(start_, 0);
      if (filled_ > max_trace_line_bytes) {
        throw gdl::InputError(name_, fmt::format("line {} is longer than the limit of {} MiB",
                                                 line_number_ + 1, max_trace_line_bytes >> 20));
      }
      const std::size_t wanted = std::max(chunk, filled_);
      buffer_.resize(filled_ + wanted + simdjson::SIMDJSON_PADDING);
      filled_ += in_->read(buffer_.data() + filled_, static_cast<std::streamsize>(wanted)).gcount();
    }
    if (in_->bad()) throw gdl::InputError(name_, "cannot read the file");
    line_ = std::string_view(buffer_).substr(start_, std::min(end, filled_) - start_);
    if (start_ == filled_) return false;
    start_ = std::min(start_ + line_.size() + 1, filled_);
    bytes_read += line_.size() + 1;
    ++line_number_;
    if (line_.starts_with(gdl::byte_order_mark)) line_.remove_prefix(gdl::byte_order_mark.size());
    return true;
  }

  bool read_object() {
    while (read_line()) {
      if (line_.find_first_not_of(" \t\r") == std::string::npos) continue;
      if (json_.parse(line_.data(), line_.size(), false).get(object_) == simdjson::SUCCESS) return true;
      if (line_.find('\0') != std::string::npos)
        fail("the trace is not plain text: it holds zero bytes, as UTF-16 does; save it as UTF-8");
      const bool is_last = start_ == filled_ && in_->eof();
      fail(is_last && line_.starts_with('{') && line_.back() != '}'
               ? "the trace is cut short in this line"
               : "this line is not one JSON object, as each line of a trace must be");
    }
    return false;
  }

  bool is_header() { return object_["format"].error() == simdjson::SUCCESS; }

  template <class T>
  T as(dom::element element, std::string_view key, const char* kind) const {
    T value{};
    if (element.get(value) != simdjson::SUCCESS) fail(fmt::format("`{}` must hold {}", key, kind), key);
    return value;
  }

  Term term(std::string_view text, std::string_view key) {
    if (const auto known = terms_.find(absl::string_view(text.data(), text.size())); known != terms_.end())
      return known->second;
    std::vector<std::pair<Term, gdl::Span>> terms;
    try {
      terms = gdl::read_terms(gdl::Source(name_, std::string(text)), game_->terms());
    } catch (const gdl::InputError& error) {
      fail(fmt::format("in `{}`, {:?} is no term of this game: {}", key, text,
                       error.diagnostics().front().message),
           key);
    }
    if (terms.size() != 1) fail(fmt::format("in `{}`, {:?} is not one term", key, text), key);
    return terms_[std::string(text)] = terms.front().first;
  }

  std::vector<Term> term_list(dom::element element, std::string_view key) {
    const auto array = as<dom::array>(element, key, "a list of terms");
    std::vector<Term> terms;
    terms.reserve(array.size());
    for (const dom::element item : array)
      terms.push_back(term(as<std::string_view>(item, key, "terms as strings"), key));
    return terms;
  }

  template <class Read>
  auto by_role(dom::element element, std::string_view key, const Read& read) {
    PerRole<std::optional<decltype(read(element))>> values(game_->roles.size());
    for (const auto [name, value] : as<dom::object>(element, key, "an entry for each role")) {
      const auto role = std::ranges::find(game_->roles, term(name, key));
      if (role == game_->roles.end()) fail(fmt::format("in `{}`, {:?} is not a role", key, name), key);
      auto& entry = values[static_cast<RoleId>(role - game_->roles.begin())];
      if (entry) fail(fmt::format("`{}` names {:?} twice", key, name), key);
      entry = read(value);
    }
    return values;
  }

  template <class Read>
  auto for_every_role(dom::element element, std::string_view key, const Read& read) {
    PerRole<decltype(read(element))> values;
    for (const auto& value : by_role(element, key, read)) {
      if (!value)
        fail(fmt::format("`{}` has nothing for `{}`", key,
                         game_->terms().text(game_->roles[values.next_id()])),
             key);
      values.push_back(*value);
    }
    return values;
  }

  TraceHeader read_header() {
    TraceHeader result;
    for (const auto [key, value] : object_) {
      if (key == "format" && as<std::string_view>(value, key, "a string") != trace_format) {
        fail(fmt::format("the format is not `{}`", trace_format), key);
      }
      if (key == "version" && as<std::uint64_t>(value, key, "a whole number") > trace_version) {
        fail(fmt::format("the trace is of a later version than {}, the latest that this program reads",
                         trace_version),
             key);
      }
      if (key == "game") result.game = as<std::string_view>(value, key, "a string");
      if (key == "hash") result.hash = as<std::string_view>(value, key, "a string");
      if (key == "start") result.start = as_set(term_list(value, key));
    }
    return result;
  }

  const TraceLine& read_state() {
    state_ = {};
    std::optional<std::uint64_t> match;
    std::optional<std::uint64_t> step;
    for (const auto field : object_) {
      const std::string_view key = field.key;
      const dom::element value = field.value;
      if (value.is_null()) continue;
      if (key == "match") match = as<std::uint64_t>(value, key, "a whole number");
      if (key == "step") step = as<std::uint64_t>(value, key, "a whole number");
      if (key == "state") state_.state = term_list(value, key);
      if (key == "terminal") state_.terminal = as<bool>(value, key, "true or false");
      if (key == "legal")
        state_.legal = by_role(value, key, [&](dom::element moves) { return term_list(moves, key); });
      if (key == "moves") {
        state_.moves = for_every_role(value, key, [&](dom::element move) {
          return term(as<std::string_view>(move, key, "terms as strings"), key);
        });
      }
      if (key == "goals")
        state_.goals = for_every_role(value, key, [&](dom::element goal) { return goal_value(goal); });
    }
    if (!match || !step) fail(fmt::format("this line has no `{}`", match ? "step" : "match"));
    state_.match = *match;
    state_.step = *step;
    return state_;
  }

  [[nodiscard]] int goal_value(dom::element goal) const {
    const auto value = as<std::int64_t>(goal, "goals", "whole numbers");
    if (!std::in_range<int>(value)) fail(fmt::format("{} is too large for a goal value", value), "goals");
    return static_cast<int>(value);
  }

  std::istream* in_;
  std::string name_;
  const Game* game_;
  std::string buffer_;
  std::size_t start_ = 0;  ///< The bytes [start_, filled_) of the buffer are still to be read.
  std::size_t filled_ = 0;
  std::string_view line_;
  std::size_t line_number_ = 0;
  dom::parser json_;
  dom::object object_;
  bool pending_ = false;  ///< `object_` has been parsed but not used.
  absl::flat_hash_map<std::string, Term> terms_;
  TraceLine state_;
};

TraceReader::TraceReader(std::istream& in, std::string name, const Game& game)
    : parser_(std::make_unique<Parser>(in, std::move(name), game)) {}
TraceReader::~TraceReader() = default;

const TraceHeader& TraceReader::header() const { return parser_->header; }
const TraceLine* TraceReader::next() { return parser_->next(); }
std::uint64_t TraceReader::bytes_read() const { return parser_->bytes_read; }
gdl::Diagnostic TraceReader::error(std::string message, std::string_view key) const {
  return parser_->error(std::move(message), key);
}

}  // namespace ruletick::games
