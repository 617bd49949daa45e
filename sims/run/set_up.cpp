#include "sims/run/set_up.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "gdl/load.hpp"
#include "reasoner/simulation/simulation.hpp"
#include "sims/fuzzy/controller.hpp"
#include "sims/patterns/pattern.hpp"
#include "sims/patterns/writers.hpp"
#include "sims/run/automata.hpp"
#include "sims/run/fluents.hpp"

namespace ruletick::sims {
namespace {

constexpr std::uint64_t soup_stream = std::uint64_t{1} << 63U;  // No tick draws from it.

/// The user's parameters come last, and so win.
std::shared_ptr<const gdl::Program> rules_for(const Pattern& pattern, const gdl::Settings& settings,
                                              const std::filesystem::path& library) {
  if (pattern.rule && !pattern.rule->automaton) {
    throw gdl::InputError(gdl::Diagnostic{
        .place = pattern.rule->place,
        .message = pattern.rule->refusal,
        .help = "write the rule as a .kif file, and run that with this file as its `--pattern`"});
  }
  BundledRules rules =
      bundled_rules(pattern.rule ? pattern.rule->automaton.value_or(Automaton()) : Automaton(), library);
  rules.settings.parameters.insert(rules.settings.parameters.end(), settings.parameters.begin(),
                                   settings.parameters.end());
  rules.settings.grid = settings.grid ? settings.grid : pattern.grid;
  return gdl::require_program(gdl::read_source(rules.file), rules.settings);
}

Pattern make_soup(const Soup& soup, std::uint64_t seed) {
  const auto tiles = [](std::int64_t cells) { return (cells + Bitmap::side - 1) / Bitmap::side; };
  if (static_cast<double>(tiles(soup.width)) * static_cast<double>(tiles(soup.height)) * Bitmap::tile_bytes >
      max_pattern_bytes)
    throw gdl::InputError("--soup", fmt::format("the soup is too large: the limit for a pattern is {} GiB",
                                                max_pattern_bytes >> 30U));
  Pattern pattern;
  Bitmap& cells = pattern.states.front();
  cells.reserve(tiles(soup.width) * tiles(soup.height));
  // From the density's last binary digit to its first, each halves the chance so far and adds a half or not.
  const auto digits = static_cast<std::uint64_t>(std::llround(std::ldexp(soup.density, 32)));
  reasoner::RandomWords random(seed, soup_stream);
  for (std::int64_t x = 0; x < soup.width; x += Bitmap::side) {
    for (std::int64_t y = 0; y < soup.height; ++y) {
      std::uint64_t word = digits >> 32U != 0 ? ~std::uint64_t{0} : 0;
      for (int digit = std::countr_zero(digits); digit < 32; ++digit)
        word = ((digits >> digit) & 1U) != 0 ? word | random.next() : word & random.next();
      cells.add_word({x, y}, word >> std::max<std::int64_t>(0, x + Bitmap::side - soup.width));
    }
  }
  return pattern;
}

/// A pattern stays where it is along an axis that is unbounded, or of the size that it was made for. Along
/// any other it goes in the middle.
reasoner::Cell placement(const Pattern& pattern, const gdl::GridAxes& axes, const std::string& name) {
  Bitmap all;
  for (const Bitmap& cells : std::span(pattern.states).subspan(1)) all.add(cells);
  if (!all.empty()) all.add(pattern.states.front());
  const reasoner::Box box = (all.empty() ? pattern.states.front() : all).bounds();
  const auto along = [&](std::size_t axis, std::int64_t first, std::int64_t size) -> std::int64_t {
    const gdl::Axis& ours = axes.at(axis);
    if (!ours.is_finite() || (pattern.grid && pattern.grid->at(axis).size == ours.size)) return 0;
    if (size > ours.cells())
      throw gdl::InputError(name, fmt::format("the pattern is {} cells {}, and the grid only {}", size,
                                              axis == 0 ? "wide" : "high", ours.cells()));
    return (ours.cells() / 2) - (size / 2) - first;
  };
  return {along(0, box.left, box.width), along(1, box.top, box.height)};
}

/// The pattern replaces the fluents that its states stand for.
Snapshot start_from(Pattern pattern, const std::string& name, const gdl::Program& program,
                    std::uint64_t seed) {
  const reasoner::Cell offset = placement(pattern, program.declarations.axes(), name);
  const StateNumbers numbers(program);
  std::map<Layer, Bitmap> layers;
  std::set<gdl::FamilyId> replaced;
  for (std::size_t state = 1; state <= pattern.states.size(); ++state) {
    const std::optional<Layer> layer = numbers.layer(state);
    if (!layer) {
      throw gdl::InputError(
          name, fmt::format("the pattern has cells in state {}, and the grid of {} has no fluent for that",
                            pattern.states.size(), program.source().name()));
    }
    replaced.insert(layer->family);
    Bitmap& cells = pattern.states[state - 1];
    if (cells.empty()) continue;
    if (offset == reasoner::Cell{}) {
      layers[*layer] = std::move(cells);
    } else {
      layers[*layer].add(cells, offset);
    }
  }
  Snapshot start = reasoner::initial_snapshot(program, seed, replaced);
  start.layers.merge(layers);
  return start;
}

/// The grid that a pattern brings. Rows of digits say only how large it is, so an axis that the rules wrap
/// stays wrapped.
gdl::GridAxes grid_for(const Pattern& pattern, const gdl::GridAxes& declared) {
  gdl::GridAxes axes = pattern.grid.value_or(declared);
  for (std::size_t i = 0; i < axes.size() && pattern.generations; ++i) {
    if (declared.at(i).kind == gdl::Axis::Kind::wrapped) axes.at(i).kind = gdl::Axis::Kind::wrapped;
  }
  return axes;
}

/// A rule file that was copied elsewhere still finds the bundled patterns.
std::filesystem::path own_pattern(const gdl::Program& program, const std::filesystem::path& library) {
  const std::filesystem::path& path = program.declarations.pattern;
  const std::filesystem::path bundled = library / "patterns" / "library" / path.filename();
  std::error_code unreadable;
  return !path.empty() && !exists(path, unreadable) && exists(bundled, unreadable) ? bundled : path;
}

[[noreturn]] void refuse_controller(const std::filesystem::path& file) {
  throw gdl::InputError(file.string(),
                        "this is a fuzzy controller, which has no state: `ruletick eval` evaluates it, and "
                        "`ruletick view` draws it");
}

void warn_of_other_rule(const RuleHeader& rule, World& world, const std::filesystem::path& library) {
  if (rule.text == unnamed_rule || (rule.automaton && behaves_as(*world.program, *rule.automaton, library)))
    return;
  world.warnings.push_back(
      {.severity = gdl::Severity::warning,
       .place = rule.place,
       .message = fmt::format("the pattern asks for the rule {}, but {} is another rule, and that one runs",
                              rule.text, world.program->source().name()),
       .help = rule.automaton ? "`ruletick run PATTERN` runs a pattern under its own rule" : ""});
}

}  // namespace

bool is_pattern(const gdl::Source& source) {
  const std::string extension = gdl::lower_case(std::filesystem::path(source.name()).extension().string());
  return !looks_like_rules(source) && extension != ".kif" && extension != ".gdl";
}

std::shared_ptr<const gdl::Program> load_rules(const std::filesystem::path& file,
                                               const gdl::Settings& settings,
                                               const std::filesystem::path& library) {
  const std::shared_ptr<const gdl::Source> source = gdl::read_source(file);
  return is_pattern(*source) ? rules_for(read_pattern(*source), settings, library)
                             : gdl::require_program(source, settings);
}

World set_up(const Request& request) {
  if (is_foreign_controller(request.file)) refuse_controller(request.file);
  const std::shared_ptr<const gdl::Source> source = gdl::read_source(request.file);
  const bool has_start = !request.pattern.empty() || !request.state.empty() || request.soup;
  std::filesystem::path pattern_file = request.pattern;
  std::optional<Pattern> pattern;
  if (is_pattern(*source)) {
    if (has_start)
      throw std::invalid_argument(
          fmt::format("{} is a pattern, so the run already has its start", source->name()));
    pattern = read_pattern(*source);
    pattern_file = request.file;
  }
  std::shared_ptr<const gdl::Program> program = pattern
                                                    ? rules_for(*pattern, request.settings, request.library)
                                                    : gdl::require_program(source, request.settings);
  if (!program->declarations.is_simulation)
    throw gdl::InputError(source->name(), "this has roles, so it is a game: `ruletick play` plays it");
  if (is_controller(*program)) refuse_controller(request.file);
  if (!has_start && !pattern) pattern_file = own_pattern(*program, request.library);
  const std::optional<gdl::GridAxes> declared = program->declarations.grid;
  if (!declared && (!pattern_file.empty() || request.soup || request.settings.grid))
    throw gdl::InputError(source->name(), "the rules declare no `grid`, so there is nowhere to put cells");

  if (request.soup) pattern = make_soup(*request.soup, request.seed);
  if (!pattern && !pattern_file.empty()) pattern = read_pattern(*gdl::read_source(pattern_file));
  if (pattern && declared && !request.settings.grid && grid_for(*pattern, *declared) != declared)
    program = gdl::require_program(source, {request.settings.parameters, grid_for(*pattern, *declared)});

  World world{.program = program,
              .start = Snapshot(*program),
              .files = {pattern_file.string(), request.state.string()}};
  for (const auto& file : program->sources) world.files.push_back(file->name());
  if (!pattern) {
    world.start = request.state.empty() ? reasoner::initial_snapshot(*program, request.seed)
                                        : read_state(*gdl::read_source(request.state), *program);
    return world;
  }
  world.generations = pattern->generations;
  world.warnings = pattern->warnings;
  // The file's own pattern is part of it, whatever its rules have become.
  if (pattern->rule && !request.pattern.empty()) warn_of_other_rule(*pattern->rule, world, request.library);
  world.start = start_from(std::move(*pattern), request.soup ? "--soup" : pattern_file.string(), *program,
                           request.seed);
  return world;
}

}  // namespace ruletick::sims
