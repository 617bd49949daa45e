#include "sims/run/automata.hpp"

#include <set>

#include <fmt/ranges.h>

#include "gdl/load.hpp"
#include "reasoner/simulation/simulation.hpp"
#include "sims/run/states.hpp"

namespace ruletick::sims {
namespace {

using Neighbourhood = Automaton::Neighbourhood;
using States = std::vector<Bitmap>;

constexpr std::int64_t probe_side = 128;
constexpr gdl::Axis probe_axis{gdl::Axis::Kind::wrapped, probe_side};

/// From left to right, state 1 goes from absent to everywhere. The upper half has no other state.
States probe(int states) {
  States cells(states - 1);
  reasoner::RandomWords random(0, 0);
  for (std::int64_t y = 0; y < probe_side; ++y) {
    for (std::int64_t x = 0; x < probe_side; ++x) {
      const bool is_first = random.below(probe_side) < static_cast<std::size_t>(x);
      const std::size_t other = y < probe_side / 2 ? 0 : random.below(states);
      if (is_first || other > 0) cells[is_first ? 0 : other - 1].set({x, y});
    }
  }
  return cells;
}

/// Rules, run on the probe's torus.
class Trial {
 public:
  Trial(std::shared_ptr<const gdl::Source> source, gdl::Settings settings) {
    settings.grid = {probe_axis, probe_axis};
    program_ = gdl::load_program(std::move(source), settings).program;
  }

  /// Nothing if the rules fail, or have no such states.
  [[nodiscard]] std::optional<States> after(const States& cells, std::uint64_t ticks) const {
    if (!program_ || !program_->declarations.grid) return std::nullopt;
    const StateNumbers numbers(*program_);
    try {
      Snapshot start = reasoner::initial_snapshot(*program_, 0);
      start.layers.clear();
      for (std::size_t state = 1; state <= cells.size(); ++state) {
        const std::optional<Layer> layer = numbers.layer(state);
        if (!layer) return std::nullopt;
        if (!cells[state - 1].empty()) start.layers[*layer] = cells[state - 1];
      }
      reasoner::Simulation simulation(program_, start, 0, reasoner::default_executor());
      simulation.advance(ticks);
      return numbers.states_of(simulation.snapshot());
    } catch (const gdl::InputError&) {
      return std::nullopt;
    }
  }

 private:
  std::shared_ptr<const gdl::Program> program_;
};

bool behaves_as(const Trial& trial, const Automaton& automaton, const std::filesystem::path& library) {
  const States cells = probe(automaton.states);
  const std::optional<States> result = trial.after(cells, 1);
  if (!result) return false;
  const BundledRules rules = bundled_rules(automaton, library);
  return result == Trial(gdl::read_source(rules.file), rules.settings).after(cells, 1);
}

/// The counts at which cells were born and survived, were the rules life-like with this neighbourhood.
Automaton read_off(const Bitmap& before, const Bitmap& after, Neighbourhood neighbourhood) {
  std::array<std::set<int>, 2> counts;
  after.for_each([&](reasoner::Cell cell) {
    int count = 0;
    for (const std::int64_t dy : {-1, 0, 1}) {
      for (const std::int64_t dx : {-1, 0, 1}) {
        const bool is_neighbour = dx * dy == 0 ? dx != dy
                                               : neighbourhood == Neighbourhood::moore ||
                                                     (neighbourhood == Neighbourhood::hexagonal && dx == dy);
        count += is_neighbour && before.test({reasoner::wrap(cell.x + dx, probe_side),
                                              reasoner::wrap(cell.y + dy, probe_side)})
                     ? 1
                     : 0;
      }
    }
    counts.at(before.test(cell) ? 1 : 0).insert(count);
  });
  return {.birth = {counts[0].begin(), counts[0].end()},
          .survival = {counts[1].begin(), counts[1].end()},
          .neighbourhood = neighbourhood};
}

/// The first state that a dying cell does not reach.
int count_states(const Trial& trial) {
  const std::optional<States> next = trial.after(probe(2), 1);
  if (!next || next->size() == 1) return 2;
  std::size_t least = 3;
  for (std::size_t most = max_states; least < most;) {
    const std::size_t middle = (least + most) / 2;
    States dying(middle - 1);
    dying.back().set({});
    const std::optional<States> older = trial.after(dying, 1);
    if (older && older->size() == middle) {
      least = middle + 1;
    } else {
      most = middle;
    }
  }
  return static_cast<int>(least);
}

}  // namespace

BundledRules bundled_rules(const Automaton& automaton, const std::filesystem::path& library) {
  if (automaton.family == Automaton::Family::wireworld) return {library / "wireworld.kif"};
  if (automaton.family == Automaton::Family::life_history) return {library / "life_history.kif"};
  constexpr std::array neighbourhoods{"moore", "von_neumann", "hexagonal"};
  return {library / "lifelike.kif",
          {.parameters = {{"birth", fmt::to_string(fmt::join(automaton.birth, ","))},
                          {"survival", fmt::to_string(fmt::join(automaton.survival, ","))},
                          {"states", fmt::to_string(automaton.states)},
                          {"neighbourhood", neighbourhoods.at(index(automaton.neighbourhood))}}}};
}

bool behaves_as(const gdl::Program& program, const Automaton& automaton,
                const std::filesystem::path& library) {
  return behaves_as(Trial(program.sources.front(), program.settings), automaton, library);
}

std::optional<Automaton> identify(const gdl::Program& program, const std::filesystem::path& library) {
  const Trial trial(program.sources.front(), program.settings);
  const States cells = probe(2);
  const std::optional<States> next = trial.after(cells, 1);
  if (!next) return std::nullopt;
  std::vector<Automaton> candidates{parse_rule("LifeHistory").value_or(Automaton()),
                                    parse_rule("WireWorld").value_or(Automaton())};
  const int states = count_states(trial);
  for (const Neighbourhood neighbourhood :
       {Neighbourhood::moore, Neighbourhood::von_neumann, Neighbourhood::hexagonal})
    candidates.emplace_back(read_off(cells.front(), next->front(), neighbourhood)).states = states;
  const auto found = std::ranges::find_if(
      candidates, [&](const Automaton& each) { return behaves_as(trial, each, library); });
  return found == candidates.end() ? std::nullopt : std::optional(*found);
}

}  // namespace ruletick::sims
