#include "sims/patterns/writers.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <sstream>
#include <stdexcept>

#include <fmt/core.h>

#include "sims/patterns/canvas.hpp"
#include "sims/patterns/formats.hpp"
#include "sims/patterns/runs.hpp"

namespace ruletick::sims {
namespace {

using reasoner::Bitmap;
using reasoner::Box;
using reasoner::Cell;

constexpr std::size_t rle_columns = 70;
constexpr std::size_t written_at_once = std::size_t{1} << 16;

/// The characters for each eight cells.
using Glyphs = std::array<std::array<char, 8>, 256>;

constexpr Glyphs glyphs_of(char dead, char live) {
  Glyphs glyphs{};
  for (std::size_t byte = 0; byte < glyphs.size(); ++byte) {
    for (std::size_t bit = 0; bit < 8; ++bit) glyphs[byte][bit] = (byte >> bit & 1U) != 0 ? live : dead;
  }
  return glyphs;
}

constexpr Glyphs digit_glyphs = glyphs_of('0', '1');
constexpr Glyphs plaintext_glyphs = glyphs_of('.', 'O');

void write_picture(std::ostream& out, std::string text, const Bitmap& cells, const Box& box,
                   const Glyphs& glyphs) {
  if (box.width > 0 && box.height > max_picture_cells / box.width) {
    throw std::invalid_argument(
        fmt::format("{} by {} cells are more than the {} that can be written as rows; use RLE", box.width,
                    box.height, max_picture_cells));
  }
  for (std::int64_t y = 0; y < box.height && box.width > 0; ++y) {
    for (std::int64_t x = 0; x < box.width; x += Bitmap::side) {
      const std::uint64_t word = cells.word({box.left + x, box.top + y});
      std::array<char, Bitmap::side> row{};
      for (std::size_t i = 0; i < row.size(); i += 8) std::ranges::copy(glyphs[word >> i & 0xFFU], &row[i]);
      text.append(row.data(), std::min(Bitmap::side, box.width - x));
      if (text.size() < written_at_once) continue;
      out << text;
      text.clear();
    }
    text += '\n';
  }
  out << text;
}

Box bounds_of(const std::vector<Bitmap>& states) {
  Box all;
  for (const Bitmap& cells : states) {
    if (cells.empty()) continue;
    const Box box = cells.bounds();
    if (all.width == 0) all = box;
    const Cell low{std::min(all.left, box.left), std::min(all.top, box.top)};
    all = {low.x, low.y, std::max(all.left + all.width, box.left + box.width) - low.x,
           std::max(all.top + all.height, box.top + box.height) - low.y};
  }
  return all;
}

bool uses_higher_states(const Pattern& pattern) {
  return !std::all_of(pattern.states.begin() + 1, pattern.states.end(), std::mem_fn(&Bitmap::empty));
}

/// A suffix cannot stand alone. Life is what a file without a rule means, unless it has too few states.
std::string rule_text(const Pattern& pattern) {
  const std::string suffix = grid_suffix(pattern.grid.value_or(gdl::GridAxes{}));
  if (!pattern.rule && suffix.empty()) return {};
  if (!pattern.rule) return (uses_higher_states(pattern) ? unnamed_rule : to_string(Automaton{})) + suffix;
  if (pattern.rule->automaton) return to_string(*pattern.rule->automaton) + suffix;
  const std::string& name = pattern.rule->text;
  const bool fits_header = !name.empty() && name.find_first_of("#$!: \t\r\n") == std::string::npos;
  return (fits_header ? name : unnamed_rule) + suffix;
}

}  // namespace

void write_rle(std::ostream& out, const Pattern& pattern) {
  if (pattern.states.size() >= max_states)
    throw std::invalid_argument(fmt::format("RLE holds at most {} states", max_states));
  const std::string rule = rule_text(pattern);
  const Box box = bounds_of(pattern.states);
  const Cell corner = corner_of(pattern.grid);
  out << fmt::format("#CXRLE Pos={},{}\nx = {}, y = {}{}{}\n", box.left + corner.x, box.top + corner.y,
                     box.width, box.height, rule.empty() ? "" : ", rule = ", rule);
  const bool has_many = pattern.rule && pattern.rule->automaton && pattern.rule->automaton->states > 2;
  write_runs(out, pattern.states, {box.left, box.top},
             {.multi_state = has_many || uses_higher_states(pattern), .columns = rle_columns});
  out << '\n';
}

void write_plaintext(std::ostream& out, const Pattern& pattern) {
  if (uses_higher_states(pattern))
    throw std::invalid_argument("plaintext holds only two states, and the pattern has more; use RLE");
  const Bitmap& cells = pattern.states.front();
  write_picture(out, fmt::format("!Population: {}\n", cells.population()), cells, cells.bounds(),
                plaintext_glyphs);
}

void write_generation(std::ostream& out, std::uint64_t k, const Bitmap& cells, const gdl::GridAxes& grid) {
  Box box = grid[0].is_finite() && grid[1].is_finite() ? Box{} : cells.bounds();
  if (grid[0].is_finite()) box = {0, box.top, grid[0].cells(), box.height};
  if (grid[1].is_finite()) box = {box.left, 0, box.width, grid[1].cells()};
  write_picture(out, fmt::format("Generation {}\n", k), cells, box, digit_glyphs);
}

std::string encode_cells(const Bitmap& cells) {
  const Box box = cells.bounds();
  std::ostringstream out;
  out << fmt::format("{},{} ", box.left, box.top);
  write_runs(out, {&cells, 1}, {box.left, box.top}, {});
  return std::move(out).str();
}

Bitmap decode_cells(std::string_view text) {
  const gdl::Source source("", std::string(text));
  const Lines lines(source);
  try {
    std::string_view body = source.text();
    const Cell origin = read_position(lines, take_word(body));
    if (!body.ends_with('!') || body.find('!') + 1 != body.size())
      lines.fail(body, "expected one `!`, at the end");
    Pattern two_states;
    two_states.rule.emplace().automaton.emplace();
    Canvas canvas(lines, std::move(two_states));
    read_runs(lines, body, origin, canvas);
    return std::move(std::move(canvas).finish().states.front());
  } catch (const gdl::InputError& error) {
    const gdl::Diagnostic& fault = error.diagnostics().front();
    throw std::invalid_argument(
        fmt::format("{} (at character {} of the cells)", fault.message, fault.place.column));
  }
}

}  // namespace ruletick::sims
