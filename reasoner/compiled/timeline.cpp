#include "reasoner/compiled/timeline.hpp"

#include <algorithm>
#include <numeric>

namespace ruletick::reasoner {
namespace {

using Partial = IdVector<FluentId, Known>;

constexpr std::size_t most_steps = 4096;
constexpr std::size_t most_evaluations = 200'000'000;
constexpr std::size_t longest_period = 24;
constexpr std::size_t most_exceptions = 2;
constexpr double gates_per_move = 8;
// A finished lane idles until the cycle begins again, and each phase is more code to make and to cache.
constexpr double cost_of_a_phase = 0.03;

Known known(bool value) { return value ? Known::yes : Known::no; }
Known join(Known a, Known b) { return static_cast<Known>(index(a) | index(b)); }

bool join_into(Partial& target, const Partial& other) {
  const Partial before = target;
  std::ranges::transform(target, other, target.begin(), join);
  return target != before;
}

/// Three-valued evaluation of one step.
class Simulator {
 public:
  Simulator(const GroundGame& game, const AtomOrder& order)
      : game_(&game),
        inputs_(make_inputs()),
        logic_(game, order, circuit_, inputs_),
        values_(circuit_.nodes().size(), Known::either) {
    Signals roots{logic_.signal(game.terminal)};
    for (const GroundGame::Fluent& fluent : game.fluents) roots.push_back(logic_.signal(fluent.next));
    for (const GroundGame::Move& move : game.moves) roots.push_back(logic_.signal(move.legal));
    const IdVector<NodeId, bool> cone = circuit_.cone(roots);
    for (const NodeId id : cone.ids()) {
      if (cone[id] && (circuit_.nodes()[id].is_gate() || logic_.moves().set_of(id) != nullptr))
        nodes_.push_back(id);
    }
    values_[never.node()] = Known::no;
  }

  [[nodiscard]] std::size_t size() const { return nodes_.size() + inputs_.size() + game_->moves.size(); }

  /// The next state, or nothing if play cannot go on from this one.
  std::optional<Partial> step(const Partial& state) {
    for (const FluentId fluent : state.ids()) values_[inputs_[fluent].node()] = state[fluent];
    options_.clear();
    for (const NodeId id : nodes_) {
      const Circuit::Node& node = circuit_.nodes()[id];
      values_[id] = node.is_gate() ? conjunction(node) : membership(*logic_.moves().set_of(id));
    }
    count_options();
    if (value(game_->terminal) == Known::yes || std::ranges::count(options_, 0) > 0) return std::nullopt;
    Partial next;
    for (const GroundGame::Fluent& fluent : game_->fluents) next.push_back(value(fluent.next));
    return next;
  }

  /// Roughly the gates that a kernel for this state would have.
  double cost(const Partial& state) {
    step(state);
    const auto open = std::ranges::count_if(nodes_, [&](NodeId id) { return is_open(circuit_.nodes()[id]); });
    return static_cast<double>(open + std::ranges::count(state, Known::either)) +
           (gates_per_move * static_cast<double>(std::reduce(options_.begin(), options_.end())));
  }

 private:
  IdVector<FluentId, Signal> make_inputs() {
    IdVector<FluentId, Signal> inputs(game_->fluents.size());
    std::ranges::generate(inputs, [&] { return circuit_.add_input(); });
    return inputs;
  }

  [[nodiscard]] Known value(Signal signal) const {
    const std::size_t flags = index(values_[signal.node()]);
    return static_cast<Known>(signal.is_negated() ? (flags >> 1U) | ((flags & 1U) << 1U) : flags);
  }
  [[nodiscard]] Known value(AtomId atom) const { return value(logic_.signal(atom)); }
  [[nodiscard]] bool is_open(const Circuit::Node& node) const {
    return value(node.a) == Known::either && value(node.b) == Known::either;
  }
  [[nodiscard]] bool is_possible(MoveId move) const { return value(game_->moves[move].legal) != Known::no; }

  /// Rules make no other kind of gate.
  [[nodiscard]] Known conjunction(const Circuit::Node& node) const {
    const std::size_t a = index(value(node.a));
    const std::size_t b = index(value(node.b));
    return static_cast<Known>(((a | b) & index(Known::no)) | (a & b & index(Known::yes)));
  }

  /// All of `legal` comes before the first set.
  void count_options() {
    if (!options_.empty()) return;
    options_.resize(game_->goals.size());
    for (const MoveId move : game_->moves.ids())
      options_[game_->moves[move].role] += is_possible(move) ? 1 : 0;
  }

  Known membership(const MoveSet& set) {
    count_options();
    const auto inside = std::ranges::count_if(set.moves, [&](MoveId move) { return is_possible(move); });
    if (inside == 0) return Known::no;
    return inside == options_[set.role] ? Known::yes : Known::either;
  }

  const GroundGame* game_;
  Circuit circuit_;
  IdVector<FluentId, Signal> inputs_;
  GameCircuit logic_;
  std::vector<NodeId> nodes_;
  IdVector<NodeId, Known> values_;  ///< A latch stays unknown.
  PerRole<std::ptrdiff_t> options_;
};

/// The partial states from the start, until play must end, a state recurs, or the effort runs out.
struct Trajectory {
  std::vector<Partial> states;
  bool ends = false;
  std::optional<std::size_t> recurring;  ///< The state that follows the last.

  Trajectory(const GroundGame& game, Simulator& simulator) {
    Partial state;
    for (const GroundGame::Fluent& fluent : game.fluents) state.push_back(known(fluent.initial));
    absl::flat_hash_map<std::vector<Known>, std::size_t> seen;
    while (states.size() <
           std::clamp(most_evaluations / (simulator.size() + 1), longest_period, most_steps)) {
      if (const auto [entry, added] = seen.try_emplace(state, states.size()); !added) {
        recurring = entry->second;
        return;
      }
      std::optional<Partial> next = simulator.step(states.emplace_back(std::move(state)));
      ends = !next;
      if (!next) return;
      state = std::move(*next);
    }
  }

  [[nodiscard]] std::vector<Partial> phases(std::size_t period, Simulator& simulator) const {
    std::vector<Partial> result(
        states.begin(), states.begin() + static_cast<std::ptrdiff_t>(std::min(period, states.size())));
    const std::size_t cycle = recurring ? states.size() - *recurring : 0;
    for (std::size_t t = 0; t < states.size() + (cycle * period); ++t) {
      const Partial& state =
          states[t < states.size() ? t : states.size() - cycle + ((t - states.size()) % cycle)];
      if (t % period == result.size()) result.push_back(state);
      join_into(result[t % period], state);
    }
    if (!ends && !recurring) generalise(result, simulator);
    return result;
  }

  /// Makes phases hold beyond the steps that were played. A counter's later values would each take a round
  /// to appear, so what has never been true is given up at once.
  static void generalise(std::vector<Partial>& phases, Simulator& simulator) {
    for (const FluentId fluent : phases.front().ids()) {
      if (!std::ranges::all_of(phases, [&](const Partial& phase) { return phase[fluent] == Known::no; }))
        continue;
      for (Partial& phase : phases) phase[fluent] = Known::either;
    }
    for (bool changed = true; changed;) {
      changed = false;
      for (std::size_t i = 0; i < phases.size(); ++i) {
        if (const std::optional<Partial> next = simulator.step(phases[i]))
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
  Simulator simulator(game, order);
  const Trajectory trajectory(game, simulator);
  Timeline timeline;
  if (trajectory.ends) timeline.horizon = trajectory.states.size() - 1;
  for (const FluentId fluent : game.fluents.ids()) timeline.clocked.push_back(trajectory.clocked(fluent));

  double least = 0;
  for (std::size_t period = 1; period <= std::min(longest_period, trajectory.states.size()); ++period) {
    std::vector<Partial> phases = trajectory.phases(period, simulator);
    double cost = 0;
    for (const Partial& phase : phases) cost += simulator.cost(phase);
    cost *= (1 / static_cast<double>(period)) + cost_of_a_phase;
    if (period == 1 || cost < least) {
      least = cost;
      timeline.phases = std::move(phases);
    }
  }
  return timeline;
}

}  // namespace ruletick::reasoner
