#include "sims/fuzzy_formats/tokens.hpp"

#include <algorithm>
#include <charconv>
#include <numbers>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

namespace ruletick::sims {
namespace {

bool is_letter(char c) { return absl::ascii_isalnum(c) || c == '_' || !absl::ascii_isascii(c); }

std::size_t length_of_quoted(std::string_view text) {
  for (std::size_t at = 1; (at = text.find('\'', at)) != std::string_view::npos; at += 2) {
    if (!text.substr(at).starts_with("''")) return at + 1;
  }
  return 1;
}

std::size_t length_of_token(std::string_view text) {
  if (text.empty()) return 0;
  if (text.starts_with(":=") || text.starts_with("..")) return 2;
  if (text.front() == '\'') return length_of_quoted(text);
  if (!is_letter(text.front()) && text.front() != '.') return 1;
  std::size_t length = 0;
  while (length < text.size() && !text.substr(length).starts_with("..")) {
    const bool is_exponents_sign = (text[length] == '-' || text[length] == '+') &&
                                   absl::ascii_tolower(text[length - 1]) == 'e' &&
                                   text.find_first_not_of("0123456789.") == length - 1 && length > 1;
    if (!is_letter(text[length]) && text[length] != '.' && !is_exponents_sign) break;
    ++length;
  }
  return length;
}

}  // namespace

void reject_at(gdl::Span span, std::string message, std::string help) {
  throw gdl::InputError(gdl::error_at(span, std::move(message), std::move(help)));
}

std::vector<gdl::Span> content_lines(const gdl::Source& source, std::string_view marks) {
  std::vector<gdl::Span> lines;
  for (std::size_t number = 1; number <= source.line_count(); ++number) {
    std::string_view text = source.line_text(number);
    bool is_quoted = false;
    const auto* comment = std::ranges::find_if(text, [&](char c) {
      is_quoted ^= c == '\'';
      return !is_quoted && marks.find(c) != std::string_view::npos;
    });
    text = text.substr(0, comment - text.begin());
    const std::size_t first = text.find_first_not_of(" \t");
    if (first == std::string_view::npos) continue;
    const std::size_t start = source.line_start(number);
    lines.push_back({&source, static_cast<std::uint32_t>(start + first),
                     static_cast<std::uint32_t>(start + text.find_last_not_of(" \t") + 1)});
  }
  return lines;
}

Tokens::Tokens(gdl::Span span)
    : whole_(span), next_{span.source, span.begin, span.begin}, taken_(span.begin) {
  take();
}

std::size_t Tokens::skip_blanks(std::size_t at) const {
  const std::string_view text = whole_.source->text().substr(0, whole_.end);
  while (at < text.size()) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//") || rest.starts_with('#')) {
      at = std::min(text.find_first_of("\r\n", at), text.size());
    } else if (rest.starts_with("/*") || rest.starts_with("(*")) {
      const std::size_t close = text.find(rest.front() == '/' ? "*/" : "*)", at + 2);
      const auto here = static_cast<std::uint32_t>(at);
      if (close == std::string_view::npos)
        reject_at({whole_.source, here, here + 2}, "this comment never ends");
      at = close + 2;
    } else if (absl::ascii_isspace(rest.front())) {
      ++at;
    } else {
      break;
    }
  }
  return at;
}

gdl::Span Tokens::take() {
  taken_ = next_.end;
  const auto begin = static_cast<std::uint32_t>(skip_blanks(next_.end));
  const auto length =
      static_cast<std::uint32_t>(length_of_token(gdl::Span{whole_.source, begin, whole_.end}.text()));
  return std::exchange(next_, {whole_.source, begin, begin + length});
}

bool Tokens::next_is(std::string_view text) const {
  return std::ranges::equal(next_.text(), text, {}, absl::ascii_tolower, absl::ascii_tolower);
}

bool Tokens::next_is_any(std::initializer_list<std::string_view> texts) const {
  return std::ranges::any_of(texts, [&](std::string_view text) { return next_is(text); });
}

bool Tokens::next_is_word() const { return !at_end() && is_letter(next_.text().front()); }

bool Tokens::next_is_digits() const {
  return !at_end() && !next_is("..") &&
         (absl::ascii_isdigit(next_.text().front()) || next_.text().front() == '.');
}

bool Tokens::accept(std::string_view text) {
  const bool is_there = next_is(text);
  if (is_there) take();
  return is_there;
}

void Tokens::reject_next(std::string_view wanted) const {
  if (at_end()) reject_at({whole_.source, taken_, taken_}, fmt::format("{} is missing here", wanted));
  reject_at(next_, fmt::format("{} belongs here, not `{}`", wanted, next_.text()));
}

void Tokens::expect(std::string_view text) {
  if (!accept(text)) reject_next(fmt::format("`{}`", text));
}

void Tokens::expect_end() const {
  if (!at_end()) reject_next("the end of the line");
}

gdl::Span Tokens::word(std::string_view what) {
  if (!next_is_word()) reject_next(what);
  return take();
}

std::string Tokens::quoted() {
  const std::string_view text = next_.text();
  if (text == "'") reject_at(next_, "this quote is never closed");
  if (!text.starts_with('\'')) return std::string(word("a name in single quotes").text());
  take();
  return absl::StrReplaceAll(std::string(text.substr(1, text.size() - 2)), {{"''", "'"}});
}

double Tokens::unsigned_number() {
  if (accept("pi")) return std::numbers::pi;
  double value = 0;
  const std::string_view text = next_.text();
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) reject_next("a number");
  take();
  return value;
}

double Tokens::number() {
  const bool is_negative = !accept("+") && accept("-");
  double value = unsigned_number();
  while (next_is_any({"*", "/"})) {
    const bool divides = take().text() == "/";
    value = divides ? value / unsigned_number() : value * unsigned_number();
  }
  return is_negative ? -value : value;
}

std::vector<double> Tokens::numbers() {
  std::vector<double> values;
  while (!at_end() && !next_is_any({";", "]"})) {
    if (!accept(",") && !accept("(") && !accept(")")) values.push_back(number());
  }
  return values;
}

}  // namespace ruletick::sims
