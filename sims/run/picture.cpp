#include "sims/run/picture.hpp"

#include <fmt/core.h>

#include "gdl/printer.hpp"
#include "sims/run/fluents.hpp"

namespace ruletick::sims {
namespace {

constexpr std::int64_t most_columns = 160;
constexpr std::int64_t most_lines = 100;
constexpr std::size_t most_rows = 5;
constexpr std::string_view marks = "O*+x#@%&=~abcdefghijklmnpqrstuvwyz";

std::string grid_picture(const gdl::Program& program, const Snapshot& state, const gdl::GridAxes& axes) {
  reasoner::Box box = state.occupied(program).bounds();
  if (axes[0].is_finite() && axes[1].is_finite() && axes[0].cells() <= most_columns &&
      axes[1].cells() <= most_lines)
    box = {0, 0, axes[0].cells(), axes[1].cells()};
  if (box.width > most_columns || box.height > most_lines || state.layers.size() > marks.size()) return {};
  std::string text;
  for (std::int64_t y = 0; y < box.height; ++y) text.append(box.width, '.').push_back('\n');
  for (const char* mark = marks.data(); const auto& [layer, cells] : state.layers) {
    cells.for_each([&](reasoner::Cell cell) {
      text[((cell.y - box.top) * (box.width + 1)) + cell.x - box.left] = *mark;
    });
    if (state.layers.size() > 1) text += fmt::format("{} is {}\n", *mark, layer_text(program, layer));
    ++mark;
  }
  return text;
}

}  // namespace

std::string text_picture(const gdl::Program& program, const Snapshot& state) {
  const gdl::Declarations& declared = program.declarations;
  std::string text = declared.grid ? grid_picture(program, state, *declared.grid) : "";
  for (const gdl::FamilyId family : state.rows.ids()) {
    const reasoner::Rows& rows = state.rows[family];
    for (std::size_t i = 0; i < std::min(rows.size, most_rows); ++i)
      text += gdl::fact_text(program, declared.families[family].now, rows[i]) + '\n';
    if (rows.size > most_rows)
      text += fmt::format("and {} more of `{}`\n", rows.size - most_rows, declared.families[family].name);
  }
  return text;
}

}  // namespace ruletick::sims
