// The classroom format: the number of generations on one line, then the rows of a bounded grid as 0 and 1.

#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "sims/patterns/formats.hpp"

namespace ruletick::sims {
namespace {

using reasoner::Bitmap;

constexpr const char* form = "the first line is the number of generations, and the rows of 0 and 1 follow it";

std::uint64_t read_count(const Lines& lines) {
  const std::string_view line = lines.line();
  std::string_view rest = line;
  const std::string_view first = take_word(rest);
  const bool is_pair = parse_integer<std::int64_t>(first) && parse_integer<std::int64_t>(trimmed(rest));
  if (is_pair) {
    lines.fail(line, "the first line holds two numbers, so it is not a number of generations",
               fmt::format("{}; a list of coordinates needs the line `#Life 1.06` above it", form));
  }
  const std::optional<std::uint64_t> count = parse_integer<std::uint64_t>(line);
  if (count) return *count;
  if (only(line, "01 \t"))
    lines.fail(line, "the number of generations is missing before the first row", form);
  if (only(line, "0123456789")) lines.fail(line, "the number of generations is too large");
  if (line.starts_with('-')) lines.fail(line, "the number of generations is negative");
  lines.fail(line, "the number of generations is not a whole number", form);
}

/// `110` above rows three wide is a count or a row. Only a round number such as `100` is more likely a count.
void check_count_is_no_row(const Lines& lines, std::string_view count, Pattern& pattern) {
  if (!only(count, "01") || count.size() != lines.line().size() || !only(lines.line(), "01")) return;
  const std::string help =
      fmt::format("if it is a row, add the number of generations above it; if not, write `+{}`", count);
  const bool is_round = count == "0" || (count.starts_with('1') && only(count.substr(1), "0"));
  if (!is_round)
    lines.fail(count, "the number of generations seems to be missing: this line looks like a row", help);
  pattern.warnings.push_back(
      {.severity = gdl::Severity::warning,
       .place = gdl::place_of(lines.span(count)),
       .message = fmt::format("`{}` is taken as the number of generations, but could be a row", count),
       .help = help});
}

/// Returns the row's width.
std::int64_t read_row(const Lines& lines, std::int64_t y, Bitmap& cells) {
  std::int64_t x = 0;
  std::uint64_t word = 0;
  for (std::string_view row = lines.line(); !row.empty(); row.remove_prefix(1)) {
    const auto digit = static_cast<std::uint64_t>(row.front() - '0');
    if (digit > 1) {
      if (absl::ascii_isblank(row.front())) continue;
      lines.fail_stray(row, "a row of the grid", "a dead cell is `0` and a live one is `1`");
    }
    word |= digit << (x % Bitmap::side);
    if (++x % Bitmap::side == 0) cells.add_word({x - Bitmap::side, y}, std::exchange(word, 0));
  }
  cells.add_word({x - (x % Bitmap::side), y}, word);
  return x;
}

}  // namespace

// Each tile takes about 64 bytes of the file or more, so the limit on its size also limits the memory.
static_assert(gdl::max_source_bytes / Bitmap::side * Bitmap::tile_bytes <= max_pattern_bytes);

Pattern read_classroom(Lines lines) {
  lines.skip_comments();
  const std::string_view count = lines.line();
  Pattern pattern{.generations = read_count(lines)};
  lines.advance();
  if (lines.done()) lines.fail(count, "no rows follow the number of generations", form);
  check_count_is_no_row(lines, count, pattern);

  const std::string_view first_row = lines.line();
  std::int64_t width = 0;
  std::int64_t height = 0;
  for (; !lines.done(); lines.advance(), ++height) {
    const std::int64_t cells = read_row(lines, height, pattern.states.front());
    if (height == 0) width = cells;
    if (cells == width) continue;
    gdl::Diagnostic error = gdl::error_at(
        lines.span(lines.line()), fmt::format("row {} has a width of {}, but the first row has a width of {}",
                                              height + 1, cells, width));
    error.notes.push_back({"the first row is here", gdl::place_of(lines.span(first_row))});
    throw gdl::InputError(std::move(error));
  }
  const auto bounded = [](std::int64_t size) {
    return gdl::Axis{gdl::Axis::Kind::bounded, static_cast<double>(size)};
  };
  pattern.grid = {bounded(width), bounded(height)};
  return pattern;
}

}  // namespace ruletick::sims
