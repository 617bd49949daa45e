#include "sims/run/state_writer.hpp"

#include <fmt/core.h>

#include "sims/patterns/writers.hpp"
#include "sims/run/automata.hpp"
#include "sims/run/fluents.hpp"

namespace ruletick::sims {
namespace {

std::vector<Bitmap> numbered_states(const gdl::Program& program, const Snapshot& state) {
  const StateNumbers numbers(program);
  if (std::optional<std::vector<Bitmap>> states = numbers.states_of(state)) return std::move(*states);
  std::string reason = "a pattern has one of 255 states in each cell, and these cells hold more";
  for (const auto& [layer, cells] : state.layers | std::views::reverse) {
    if (!numbers.state(layer))
      reason = fmt::format("`{}` is none of a pattern's states, which are numbered from 1",
                           layer_text(program, layer));
  }
  throw std::invalid_argument(reason + "; a .kif file can hold any state");
}

}  // namespace

std::optional<StateFormat> state_format_of(const std::filesystem::path& file) {
  constexpr std::array extensions{".rle", ".cells", ".txt", ".kif"};
  const auto* found = std::ranges::find(extensions, gdl::lower_case(file.extension().string()));
  if (found == extensions.end()) return std::nullopt;
  return static_cast<StateFormat>(found - extensions.begin());
}

void write_state(std::ostream& out, StateFormat format, const gdl::Program& program, const Snapshot& state,
                 const std::filesystem::path& library) {
  const gdl::GridAxes grid = program.declarations.axes();
  if (format == StateFormat::state) {
    for_each_fluent(program, state, [&](const std::string& fluent) { out << fluent << '\n'; });
  } else if (!program.declarations.grid) {
    throw std::invalid_argument("these rules have no grid, so their state can only be written as .kif");
  } else if (format == StateFormat::generations) {
    write_generation(out, state.tick, state.occupied(program), grid);
  } else if (format == StateFormat::plaintext) {
    write_plaintext(out, {.states = numbered_states(program, state)});
  } else {
    const RuleHeader rule{.text = unnamed_rule, .automaton = identify(program, library)};
    write_rle(out, {.states = numbered_states(program, state), .grid = grid, .rule = rule});
  }
}

}  // namespace ruletick::sims
