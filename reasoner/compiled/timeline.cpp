#include "reasoner/compiled/timeline.hpp"

#include <algorithm>

namespace ruletick::reasoner {
namespace {

constexpr std::size_t most_steps = 4096;
constexpr std::size_t most_evaluations = 200'000'000;
constexpr std::size_t longest_period = 24;
constexpr std::size_t most_exceptions = 2;
// A finished lane idles until the cycle begins again, and each phase is more code to make and to cache.
constexpr double cost_of_a_phase = 0.03;

Known join(Known a, Known b) { return static_cast<Known>(index(a) | index(b)); }

bool join_into(Partial& target, const Partial& other) {
  const Partial before = target;
  std::ranges::transform(target, other, target.begin(), join);
  return target != before;
}

/// The partial states from the start, until play must end, a state recurs, or the effort runs out.
struct Trajectory {
  std::vector<Partial> states;
  bool ends = false;
  std::optional<std::size_t> recurring;  ///< The state that follows the last.

  Trajectory(const GroundGame& game, PartialMachine& machine) {
    Partial state;
    for (const GroundGame::Fluent& fluent : game.fluents) state.push_back(known(fluent.initial));
    absl::flat_hash_map<std::vector<Known>, std::size_t> seen;
    while (states.size() < longest_period ||
           (states.size() < most_steps && machine.work() < most_evaluations)) {
      if (const auto [entry, added] = seen.try_emplace(state, states.size()); !added) {
        recurring = entry->second;
        return;
      }
      std::optional<Partial> next = machine.step(states.emplace_back(std::move(state)));
      ends = !next;
      if (!next) return;
      state = std::move(*next);
    }
  }

  [[nodiscard]] std::vector<Partial> phases(std::size_t period, PartialMachine& machine) const {
    std::vector<Partial> result(
        states.begin(), states.begin() + static_cast<std::ptrdiff_t>(std::min(period, states.size())));
    const std::size_t cycle = recurring ? states.size() - *recurring : 0;
    for (std::size_t t = 0; t < states.size() + (cycle * period); ++t) {
      const Partial& state =
          states[t < states.size() ? t : states.size() - cycle + ((t - states.size()) % cycle)];
      if (t % period == result.size()) result.push_back(state);
      join_into(result[t % period], state);
    }
    if (!ends && !recurring) generalise(result, machine);
    return result;
  }

  /// Makes phases hold beyond the steps that were played. A counter's later values would each take a round
  /// to appear, so what has never been true is given up at once.
  static void generalise(std::vector<Partial>& phases, PartialMachine& machine) {
    for (const FluentId fluent : phases.front().ids()) {
      if (!std::ranges::all_of(phases, [&](const Partial& phase) { return phase[fluent] == Known::no; }))
        continue;
      for (Partial& phase : phases) phase[fluent] = Known::either;
    }
    for (bool changed = true; changed;) {
      changed = false;
      for (std::size_t i = 0; i < phases.size(); ++i) {
        if (const std::optional<Partial> next = machine.step(phases[i]))
          changed |= join_into(phases[(i + 1) % phases.size()], *next);
      }
    }
  }

  [[nodiscard]] std::optional<Timeline::Clocked> clocked(FluentId fluent) const {
    if (!ends && !recurring) return std::nullopt;
    Timeline::Clocked result{.usual = recurring && states.back()[fluent] == Known::yes};
    for (std::size_t t = 0; t < states.size(); ++t) {
      if (states[t][fluent] == known(result.usual)) continue;
      if (states[t][fluent] == Known::either || t >= recurring.value_or(states.size())) return std::nullopt;
      result.exceptions.push_back(t);
    }
    return result.exceptions.size() <= most_exceptions ? std::optional(result) : std::nullopt;
  }
};

}  // namespace

Timeline find_timeline(const GroundGame& game, const AtomOrder& order) {
  PartialMachine machine(game, order);
  const Trajectory trajectory(game, machine);
  Timeline timeline;
  if (trajectory.ends) timeline.horizon = trajectory.states.size() - 1;
  for (const FluentId fluent : game.fluents.ids()) timeline.clocked.push_back(trajectory.clocked(fluent));

  double least = 0;
  std::vector<std::size_t> unknowns{0};  // By period.
  for (std::size_t period = 1; period <= std::min(longest_period, trajectory.states.size()); ++period) {
    std::vector<Partial> phases = trajectory.phases(period, machine);
    std::size_t& unknown = unknowns.emplace_back();
    for (const FluentId fluent : game.fluents.ids()) {
      for (const Partial& phase : phases)
        unknown += !timeline.clocked[fluent] && phase[fluent] == Known::either ? 1 : 0;
    }
    const auto knows_as_much = [&](std::size_t shorter) {
      return period % shorter == 0 && unknowns[shorter] * (period / shorter) == unknown;
    };
    if (std::ranges::any_of(std::views::iota(std::size_t{1}, period), knows_as_much)) continue;
    double cost = 0;
    for (const Partial& phase : phases) cost += machine.cost(phase);
    cost *= (1 / static_cast<double>(period)) + cost_of_a_phase;
    if (period == 1 || cost < least) {
      least = cost;
      timeline.phases = std::move(phases);
    }
  }
  return timeline;
}

}  // namespace ruletick::reasoner
