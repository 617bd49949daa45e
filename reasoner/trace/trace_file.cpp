#include "reasoner/trace/trace_file.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "gdl/printer.hpp"

namespace ruletick::reasoner {

namespace dom = simdjson::dom;

constexpr std::size_t chunk = 1 << 18;

TraceFile::TraceFile(std::istream& in, std::string name) : in_(&in), name_(std::move(name)) {
  pending_ = read_object();
  if (pending_ && is_header()) {
    header_ = read_header();
    pending_ = false;
  }
}

const dom::object* TraceFile::next() {
  while (std::exchange(pending_, false) || read_object()) {
    if (!is_header()) return &object_;
    TraceHeader later = read_header();
    if (later.start != header_.start)
      fail("this part of the trace starts from another position than the first", "format");
    if (later.settings != header_.settings)
      fail("this part of the trace has other parameters than the first", "format");
    header_ = std::move(later);
  }
  return nullptr;
}

std::uint64_t TraceFile::size() const {
  std::streambuf& file = *in_->rdbuf();
  const std::streampos here = file.pubseekoff(0, std::ios::cur, std::ios::in);
  const std::streamoff end = file.pubseekoff(0, std::ios::end, std::ios::in);
  file.pubseekpos(here, std::ios::in);
  return end;
}

void TraceFile::seek(std::uint64_t offset) {
  sought_ = bytes_read_ = offset - (offset > 0 ? 1 : 0);
  start_ = filled_ = lines_read_ = 0;
  pending_ = has_skipped_ = false;
  in_->clear();
  in_->seekg(static_cast<std::streamoff>(sought_));
  if (offset > 0) read_line();
}

std::optional<TraceFile::Entry> TraceFile::skim() {
  while (read_line()) {
    Entry entry{.offset = line_offset_};
    const bool is_object = parse_line();
    if (is_object && object_["match"].get(entry.match) == simdjson::SUCCESS &&
        object_["step"].get(entry.step) == simdjson::SUCCESS) {
      entry.has_moves = object_["moves"].is_object();
      return entry;
    }
    has_skipped_ |= !is_object && !is_blank();
  }
  return std::nullopt;
}

/// The lines that a `seek` has passed over are counted only for a message.
std::size_t TraceFile::line_number() const {
  if (sought_ == 0) return lines_read_;
  std::streambuf& file = *in_->rdbuf();
  const std::streampos here = file.pubseekoff(0, std::ios::cur, std::ios::in);
  file.pubseekpos(0, std::ios::in);
  std::size_t lines = lines_read_;
  std::string bytes;
  for (std::uint64_t left = sought_; left > 0; left -= bytes.size()) {
    bytes.resize(std::min<std::uint64_t>(left, chunk));
    file.sgetn(bytes.data(), std::ssize(bytes));
    for (std::size_t at = bytes.find('\n'); at != std::string::npos; at = bytes.find('\n', at + 1)) ++lines;
  }
  file.pubseekpos(here, std::ios::in);
  return lines;
}

gdl::Diagnostic TraceFile::error(std::string message, std::string_view key) const {
  const gdl::Source line(name_, std::string(line_));
  const std::size_t at = key.empty() ? std::string::npos : line.text().find(fmt::format("\"{}\"", key));
  const auto begin = static_cast<std::uint32_t>(at == std::string::npos ? 0 : at);
  const auto length = static_cast<std::uint32_t>(at == std::string::npos ? 0 : key.size() + 2);
  gdl::Diagnostic result =
      gdl::error_at({.source = &line, .begin = begin, .end = begin + length}, std::move(message));
  result.place.line = std::max<std::size_t>(line_number(), 1);
  if (program_ != nullptr && !header_.hash.empty() && header_.hash != gdl::rules_hash(*program_)) {
    result.notes.push_back({fmt::format("the trace was recorded with other rules, from {:?}", header_.game)});
  }
  return result;
}

/// Leaves padding after the text, as simdjson needs.
void TraceFile::read_more(std::size_t bytes) {
  line_ = {};
  if (start_ > 0) std::memmove(buffer_.data(), buffer_.data() + start_, filled_ - start_);
  filled_ -= std::exchange(start_, 0);
  buffer_.resize(std::max(buffer_.size(), filled_ + bytes + simdjson::SIMDJSON_PADDING));
  filled_ += in_->read(buffer_.data() + filled_, static_cast<std::streamsize>(bytes)).gcount();
  if (in_->bad()) throw gdl::InputError(name_, "cannot read the file");
}

void TraceFile::pass_line(std::size_t length) {
  line_ = unread().substr(0, length);
  start_ = std::min(start_ + length + 1, filled_);
  line_offset_ = std::exchange(bytes_read_, bytes_read_ + length + 1);
  ++lines_read_;
}

std::string_view TraceFile::peek(std::size_t bytes) {
  if (pending_) return {};
  if (unread().size() < bytes && *in_) read_more(std::max(chunk, bytes - unread().size()));
  return unread();
}

bool TraceFile::take(std::string_view line) {
  line.remove_suffix(1);
  if (pending_ || !unread().starts_with(line)) return false;
  const std::string_view rest = unread().substr(line.size());
  const bool has_return = rest.starts_with("\r\n");
  if (!has_return && !rest.starts_with('\n')) return false;
  pass_line(line.size() + (has_return ? 1 : 0));
  return true;
}

bool TraceFile::read_line() {
  std::size_t end = unread().find('\n');
  for (; end == std::string::npos && *in_; end = unread().find('\n')) {
    if (unread().size() > max_trace_line_bytes) {
      throw gdl::InputError(name_, fmt::format("line {} is longer than the limit of {} MiB",
                                               line_number() + 1, max_trace_line_bytes >> 20));
    }
    read_more(std::max(chunk, unread().size()));
  }
  line_ = {};
  if (unread().empty()) return false;
  pass_line(std::min(end, unread().size()));
  if (line_.starts_with(gdl::byte_order_mark)) line_.remove_prefix(gdl::byte_order_mark.size());
  return true;
}

bool TraceFile::read_object() {
  while (read_line()) {
    if (is_blank()) continue;
    if (parse_line()) return true;
    if (line_.find('\0') != std::string::npos) {
      throw gdl::InputError(name_,
                            "the trace is not plain text: it holds zero bytes, as UTF-16 and compressed "
                            "files do; save it as UTF-8, or unpack it");
    }
    const bool is_last = start_ == filled_ && in_->eof();
    fail(is_last && line_.starts_with('{') && line_.back() != '}'
             ? "the trace is cut short in this line"
             : "this line is not one JSON object, as each line of a trace must be");
  }
  return false;
}

TraceHeader TraceFile::read_header() const {
  TraceHeader result;
  for (const dom::key_value_pair field : object_) {
    const std::string_view key = field.key;
    const auto text = [&](dom::element value) {
      return std::string(as<std::string_view>(value, key, "text"));
    };
    if (key == "format" && text(field.value) != trace_format)
      fail(fmt::format("the format is not `{}`", trace_format), key);
    if (key == "version" && as<std::uint64_t>(field.value, key, "a whole number") > trace_version)
      fail(fmt::format("the trace is of a later version than {}, the latest that this program reads",
                       trace_version),
           key);
    if (key == "game") result.game = text(field.value);
    if (key == "hash") result.hash = text(field.value);
    if (key == "seed" && field.value.is_uint64()) result.seed = field.value.get_uint64().value_unsafe();
    if (key == "grid") result.settings.grid = read_grid(field.value);
    if (key == "start") {
      std::vector<std::string>& start = result.start.emplace();
      for (const dom::element fluent : as<dom::array>(field.value, key, "a list of terms"))
        start.push_back(text(fluent));
    } else if (key == "parameters") {
      for (const auto [name, value] : as<dom::object>(field.value, key, "names and values"))
        result.settings.parameters.emplace_back(name, text(value));
    }
  }
  return result;
}

gdl::GridAxes TraceFile::read_grid(dom::element element) const {
  gdl::GridAxes axes;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    std::string_view kind;
    std::int64_t size = 0;
    const bool is_read = element.at(i)["kind"].get(kind) == simdjson::SUCCESS &&
                         element.at(i)["size"].get(size) == simdjson::SUCCESS;
    const auto* name = std::ranges::find(axis_kind_names, kind);
    if (!is_read || name == axis_kind_names.end() || size < 0 || size > gdl::max_coordinate ||
        (size == 0) != (name == axis_kind_names.begin()))
      fail("`grid` must hold the kind and the size of two axes", "grid");
    axes.at(i) = {static_cast<gdl::Axis::Kind>(name - axis_kind_names.begin()), static_cast<double>(size)};
  }
  return axes;
}

}  // namespace ruletick::reasoner
