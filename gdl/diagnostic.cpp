#include "gdl/diagnostic.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

namespace ruletick::gdl {
namespace {

// Generated games often stand on one line, of which only this much is quoted.
constexpr std::size_t quote_before = 80;
constexpr std::size_t quote_after = 120;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::size_t count_characters(std::string_view text) { return std::ranges::count_if(text, starts_character); }

std::string render(const Place& place, std::string_view label, std::string_view message) {
  if (place.line == 0) return fmt::format("{}: {}: {}\n", place.file, label, message);
  std::string text = fmt::format("{}:{}:{}: {}: {}\n", place.file, place.line, place.column, label, message);
  if (!place.quote.empty()) {
    const std::string number = fmt::format("{:5}", place.line);
    text += fmt::format("{} | {}\n{:{}} | {}\n", number, place.quote, "", number.size(), place.caret);
  }
  return text;
}

std::string render_all(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += render(diagnostic);
  return text;
}

}  // namespace

Place place_of(Span span) {
  span = span.source->origin_of(span);
  const Source& source = *span.source;
  const std::size_t line = source.line_of(span.begin);
  const std::string_view text = source.line_text(line);
  const std::size_t begin = std::min(span.begin - source.line_start(line), text.size());
  const std::size_t from = begin - std::min(begin, quote_before);
  const std::size_t to = std::min(text.size(), begin + quote_after);

  Place place{.file = source.name(), .line = line, .column = count_characters(text.substr(0, begin)) + 1};
  if (from > 0) place.quote = "...";
  place.caret.assign(place.quote.size() + count_characters(text.substr(from, begin - from)), ' ');
  const std::size_t width =
      count_characters(text.substr(begin, std::min<std::size_t>(span.end - span.begin, to - begin)));
  place.caret.append(1, '^').append(std::max<std::size_t>(width, 1) - 1, '~');
  // Control characters would move the caret, or drive the reader's terminal.
  for (const char byte : text.substr(from, to - from)) place.quote += absl::ascii_iscntrl(byte) ? ' ' : byte;
  if (to < text.size()) place.quote += "...";
  return place;
}

Diagnostic error_at(Span span, std::string message, std::string help) {
  return {.place = place_of(span), .message = std::move(message), .help = std::move(help)};
}

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::error; });
}

const char* name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

std::string render(const Diagnostic& diagnostic) {
  std::string text = render(diagnostic.place, name_of(diagnostic.severity), diagnostic.message);
  for (const Note& note : diagnostic.notes) {
    text += note.place ? render(*note.place, "note", note.message) : fmt::format("note: {}\n", note.message);
  }
  if (!diagnostic.help.empty()) text += fmt::format("help: {}\n", diagnostic.help);
  return text;
}

InputError::InputError(Diagnostics diagnostics)
    : std::runtime_error(render_all(diagnostics)), diagnostics_(std::move(diagnostics)) {}

}  // namespace ruletick::gdl
