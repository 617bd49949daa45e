#include "reasoner/trace/trace_file.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "gdl/printer.hpp"

namespace ruletick::reasoner {

namespace dom = simdjson::dom;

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

gdl::Diagnostic TraceFile::error(std::string message, std::string_view key) const {
  const gdl::Source line(name_, std::string(line_));
  const std::size_t at = key.empty() ? std::string::npos : line.text().find(fmt::format("\"{}\"", key));
  const auto begin = static_cast<std::uint32_t>(at == std::string::npos ? 0 : at);
  const auto length = static_cast<std::uint32_t>(at == std::string::npos ? 0 : key.size() + 2);
  gdl::Diagnostic result =
      gdl::error_at({.source = &line, .begin = begin, .end = begin + length}, std::move(message));
  result.place.line = std::max<std::size_t>(line_number_, 1);
  if (program_ != nullptr && !header_.hash.empty() && header_.hash != gdl::rules_hash(*program_)) {
    result.notes.push_back({fmt::format("the trace was recorded with other rules, from {:?}", header_.game)});
  }
  return result;
}

/// Sets `line_`, with padding after it, as simdjson needs.
bool TraceFile::read_line() {
  constexpr std::size_t chunk = 1 << 18;
  std::size_t end = std::string_view(buffer_).substr(0, filled_).find('\n', start_);
  for (; end == std::string::npos && *in_; end = std::string_view(buffer_).substr(0, filled_).find('\n')) {
    buffer_.erase(0, start_);
    filled_ -= std::exchange(start_, 0);
    if (filled_ > max_trace_line_bytes) {
      throw gdl::InputError(name_, fmt::format("line {} is longer than the limit of {} MiB", line_number_ + 1,
                                               max_trace_line_bytes >> 20));
    }
    const std::size_t wanted = std::max(chunk, filled_);
    buffer_.resize(filled_ + wanted + simdjson::SIMDJSON_PADDING);
    filled_ += in_->read(buffer_.data() + filled_, static_cast<std::streamsize>(wanted)).gcount();
  }
  if (in_->bad()) throw gdl::InputError(name_, "cannot read the file");
  line_ = std::string_view(buffer_).substr(start_, std::min(end, filled_) - start_);
  if (start_ == filled_) return false;
  start_ = std::min(start_ + line_.size() + 1, filled_);
  bytes_read_ += line_.size() + 1;
  ++line_number_;
  if (line_.starts_with(gdl::byte_order_mark)) line_.remove_prefix(gdl::byte_order_mark.size());
  return true;
}

bool TraceFile::read_object() {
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
