#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "sims/patterns/canvas.hpp"
#include "sims/patterns/formats.hpp"
#include "sims/patterns/runs.hpp"

namespace ruletick::sims {
namespace {

using reasoner::Cell;

constexpr const char* header_form = "the header has the form `x = 3, y = 3, rule = B3/S23`";

struct Header {
  std::optional<Cell> position;
  std::optional<Cell> size;
  std::optional<std::string_view> rule;
};

std::optional<Cell> extended_position(const Lines& lines, std::string_view fields) {
  const std::size_t key = fields.find("Pos");
  if (key == std::string_view::npos) return std::nullopt;
  fields.remove_prefix(key + 3);
  fields.remove_prefix(std::min(fields.find_first_not_of("= \t"), fields.size()));
  const auto* const next_key = std::ranges::find_if(fields, absl::ascii_isalpha);
  return read_position(lines, trimmed({fields.begin(), next_key}));
}

/// `#R` is the rule in other formats, but in RLE it mostly gives a position, which Golly ignores.
std::optional<std::string_view> comment_rule(std::string_view line) {
  if (const auto rule = after_tag(line, "#r")) return rule;
  const auto rule = after_tag(line, "#R");
  if (!rule) return std::nullopt;
  const bool is_one_word = rule->find_first_of(blanks) == std::string_view::npos;
  const bool has_slash = rule->find('/') != std::string_view::npos;
  return (is_one_word && has_slash) || parse_rule(rule->substr(0, rule->find(':'))) ? rule : std::nullopt;
}

/// A rule may hold commas, so it runs on to the end of the line, a comment, or a comma, a blank and a word.
std::string_view take_rule(std::string_view& text) {
  text = text.substr(0, text.find('#'));
  std::size_t end = text.find(", ");
  while (end != std::string_view::npos && (end + 2 == text.size() || !absl::ascii_isalpha(text[end + 2])))
    end = text.find(", ", end + 1);
  std::string_view rule = trimmed(text.substr(0, end));
  text.remove_prefix(std::min(end, text.size()));
  if (rule.ends_with(',')) rule.remove_suffix(1);
  return rule;
}

void read_header_line(const Lines& lines, Header& header) {
  std::string_view rest = lines.line().substr(0, lines.line().find('#'));
  if (const std::size_t body = rest.find_first_of("$!"); body != std::string_view::npos)
    lines.fail(rest.substr(body, 1), "the cells stand on the header's line",
               "start them on a line of their own");
  constexpr std::string_view separators = " \t,=";
  Cell size;
  for (std::string_view key; !(key = take_word(rest, separators)).empty();) {
    if (!trimmed(rest).starts_with('='))
      lines.fail(key, "expected a name and `=` in the header", header_form);
    rest = trimmed(rest).substr(1);
    const std::string name = absl::AsciiStrToLower(std::string(key));
    if (name == "rule" || name == "rules") {
      header.rule = take_rule(rest);
      continue;
    }
    // Other programs add numbers of their own, such as a zoom or a generation.
    const std::string_view text = take_word(rest, separators);
    const std::optional<std::int64_t> value = parse_integer<std::int64_t>(text);
    const bool is_size = name == "x" || name == "y";
    if (!value || (is_size && *value < 0))
      lines.fail(text, fmt::format("expected a whole number after `{} =`", key), header_form);
    if (is_size) (name == "x" ? size.x : size.y) = std::min(*value, 2 * gdl::max_coordinate);
  }
  header.size = size;
}

Header read_header(Lines& lines) {
  Header header;
  // Golly takes a position only from the lines that open the file.
  for (; const auto fields = after_tag(lines.line(), "#CXRLE"); lines.advance()) {
    if (const std::optional<Cell> position = extended_position(lines, *fields)) header.position = position;
  }
  for (; lines.line().starts_with('#'); lines.advance()) {
    if (const auto rule = comment_rule(lines.line())) header.rule = rule;
  }
  if (!is_rle_header(lines.line())) return header;
  read_header_line(lines, header);
  for (lines.advance(); lines.line().starts_with('#'); lines.advance()) {
    if (const auto rule = after_tag(lines.line(), "#r")) header.rule = rule;
  }
  return header;
}

/// On a grid, Golly centres the box that the header declares. One that is empty or too large goes in the
/// corner.
Cell origin_of(const Header& header, const std::optional<gdl::GridAxes>& grid) {
  if (header.position) return *header.position;
  if (!grid || !header.size) return {};
  const auto fits = [](std::int64_t size, const gdl::Axis& axis) {
    return size > 0 && (!axis.is_finite() || size <= axis.cells());
  };
  if (!fits(header.size->x, (*grid)[0]) || !fits(header.size->y, (*grid)[1])) return corner_of(grid);
  return {-(header.size->x / 2), -(header.size->y / 2)};
}

}  // namespace

bool is_rle_header(std::string_view line) {
  return (line.starts_with('x') || line.starts_with('X')) && trimmed(line.substr(1)).starts_with('=');
}

Pattern read_rle(Lines lines) {
  const Header header = read_header(lines);
  if (lines.done() && header.size.value_or(Cell{}) != Cell{})
    lines.fail(lines.line(), "no cells follow the header",
               "the file may be cut short; an empty pattern is `!`");
  Pattern pattern = pattern_with_rule(lines, header.rule);
  const Cell origin = origin_of(header, pattern.grid);
  Canvas canvas(lines, std::move(pattern));
  read_runs(lines, lines.source().text().substr(lines.span(lines.line()).begin), origin, canvas);
  return std::move(canvas).finish();
}

}  // namespace ruletick::sims
