// Plaintext, Life 1.05 and Life 1.06: the formats that spell out each cell.

#include <algorithm>

#include <fmt/core.h>

#include "sims/patterns/canvas.hpp"
#include "sims/patterns/formats.hpp"

namespace ruletick::sims {
namespace {

using reasoner::Cell;

bool is_live(char c) { return c == 'O' || c == '*' || c == 'o' || c == 'X'; }

/// Blanks before a row may indent it or stand for dead cells, so they are refused.
void draw_row(const Lines& lines, Cell at, Canvas& canvas) {
  std::string_view row = lines.whole_line();
  row = row.substr(0, row.find_last_not_of(blanks) + 1);
  while (!row.empty()) {
    std::int64_t length = std::ranges::find_if_not(row, is_live) - row.begin();
    if (length > 0) {
      canvas.add_run(at, length, 1, row.substr(0, length));
    } else if (row.front() == '.') {
      length = 1;
    } else {
      lines.fail_stray(row, "a row of cells", "a dead cell is `.` and a live one is `O` or `*`");
    }
    row.remove_prefix(length);
    at.x += length;
  }
}

/// `#R` gives the rule and a bare `#N` means Conway's. The last of them holds, wherever it stands.
Pattern pattern_with_life_rule(Lines lines) {
  std::optional<std::string_view> last;
  for (; !lines.done(); lines.advance()) {
    const std::string_view line = lines.line();
    if (line == "#N" || (line.starts_with('#') && after_tag(line, "#R"))) last = line;
  }
  if (!last) return {};
  if (*last != "#N") return pattern_with_rule(lines, after_tag(*last, "#R"));
  return {.rule = RuleHeader{to_string(Automaton{}), gdl::place_of(lines.span(*last)), Automaton{}}};
}

}  // namespace

Cell read_position(const Lines& lines, std::string_view text) {
  constexpr std::string_view separators = " \t,";
  std::string_view rest = text;
  const std::optional<std::int64_t> x = parse_integer<std::int64_t>(take_word(rest, separators));
  const std::optional<std::int64_t> y = parse_integer<std::int64_t>(take_word(rest, separators));
  const auto is_near = [](std::int64_t value) {
    return value >= -gdl::max_coordinate && value <= gdl::max_coordinate;
  };
  if (!x || !y || !rest.empty() || !is_near(*x) || !is_near(*y)) {
    lines.fail(text, fmt::format("expected a position: two whole numbers, each within the limit of {} from 0",
                                 gdl::max_coordinate));
  }
  return {*x, *y};
}

Pattern read_plaintext(Lines lines) {
  Canvas canvas(lines, {});
  lines.skip_comments();
  for (Cell at; !lines.done(); lines.step()) {
    if (lines.line().starts_with('!')) continue;
    draw_row(lines, at, canvas);
    ++at.y;
  }
  return std::move(canvas).finish();
}

Pattern read_life_105(Lines lines) {
  Canvas canvas(lines, pattern_with_life_rule(lines));
  for (Cell at; !lines.done(); lines.advance()) {
    if (!lines.line().starts_with('#')) {
      draw_row(lines, at, canvas);
      ++at.y;
    } else if (lines.line().starts_with("#P")) {
      const std::string_view position = trimmed(lines.line().substr(2));
      at = position.empty() ? Cell{} : read_position(lines, position);
    }
  }
  return std::move(canvas).finish();
}

Pattern read_life_106(Lines lines) {
  Canvas canvas(lines, pattern_with_life_rule(lines));
  for (; !lines.done(); lines.advance()) {
    if (!lines.line().starts_with('#'))
      canvas.add_run(read_position(lines, lines.line()), 1, 1, lines.line());
  }
  return std::move(canvas).finish();
}

}  // namespace ruletick::sims
