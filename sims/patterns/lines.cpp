#include "sims/patterns/lines.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

namespace ruletick::sims {

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && absl::ascii_isspace(text.back())) text.remove_suffix(1);
  while (!text.empty() && absl::ascii_isspace(text.front())) text.remove_prefix(1);
  return text;
}

std::string_view take_word(std::string_view& text, std::string_view separators) {
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(word.size());
  return word;
}

std::optional<std::string_view> after_tag(std::string_view line, std::string_view tag) {
  if (take_word(line) != tag) return std::nullopt;
  return trimmed(line);
}

Lines::Lines(const gdl::Source& source) : source_(&source) { advance(); }

std::string_view Lines::whole_line() const {
  return done() ? source_->text().substr(source_->text().size()) : source_->line_text(number_);
}

void Lines::advance() {
  step();
  while (!done() && line().empty()) step();
}

void Lines::skip_comments() {
  while (!done() && (line().empty() || line().starts_with('#'))) step();
}

gdl::Span Lines::span(std::string_view part) const {
  const auto begin = static_cast<std::uint32_t>(part.data() - source_->text().data());
  return {source_, begin, begin + static_cast<std::uint32_t>(part.size())};
}

void Lines::fail(std::string_view part, std::string message, std::string help) const {
  throw gdl::InputError(gdl::error_at(span(part), std::move(message), std::move(help)));
}

void Lines::fail_stray(std::string_view part, std::string_view where, std::string help) const {
  const auto byte = static_cast<unsigned char>(part.front());
  std::string what = fmt::format("byte 0x{:02X}", byte);
  if (absl::ascii_isgraph(byte)) what = fmt::format("`{}`", part.front());
  if (absl::ascii_isblank(byte)) what = "blank";
  if (!absl::ascii_isascii(byte)) what = "non-ASCII character";
  fail(part.substr(0, 1), fmt::format("unexpected {} in {}", what, where), std::move(help));
}

}  // namespace ruletick::sims
