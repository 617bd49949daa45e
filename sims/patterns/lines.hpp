#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "gdl/diagnostic.hpp"
#include "gdl/source.hpp"

namespace ruletick::sims {

inline constexpr std::string_view blanks = " \t\r\n\f\v";

inline bool only(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

std::string_view trimmed(std::string_view text);
/// Cuts the first word off `text`. It is empty when there are no more.
std::string_view take_word(std::string_view& text, std::string_view separators = blanks);
/// What follows `tag` on a line such as `#R 23/3`, if that is the line's first word.
std::optional<std::string_view> after_tag(std::string_view line, std::string_view tag);

/// Nothing unless all of the text is one number that fits.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// A position among the lines of a source. Its views point into the source, so any part of one locates a
/// message.
class Lines {
 public:
  /// Starts at the first line that is not blank.
  explicit Lines(const gdl::Source& source);

  [[nodiscard]] bool done() const { return number_ > source_->line_count(); }
  /// Without the blanks around it. Past the last line, the empty end of the source.
  [[nodiscard]] std::string_view line() const { return trimmed(whole_line()); }
  [[nodiscard]] std::string_view whole_line() const;
  /// Moves to the next line, blank or not.
  void step() { ++number_; }
  /// Moves to the next line that is not blank.
  void advance();
  /// Moves past blank lines and those that start with `#`.
  void skip_comments();

  [[nodiscard]] const gdl::Source& source() const { return *source_; }
  [[nodiscard]] gdl::Span span(std::string_view part) const;
  [[noreturn]] void fail(std::string_view part, std::string message, std::string help = {}) const;
  /// Complains of the first character of `part`.
  [[noreturn]] void fail_stray(std::string_view part, std::string_view where, std::string help) const;

 private:
  const gdl::Source* source_;
  std::size_t number_ = 0;
};

}  // namespace ruletick::sims
