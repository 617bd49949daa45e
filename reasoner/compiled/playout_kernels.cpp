#include "reasoner/compiled/playout_kernels.hpp"

#include <algorithm>

#include "reasoner/compiled/phase_draft.hpp"
#include "reasoner/compiled/stale_endings.hpp"
#include "reasoner/stage.hpp"

namespace ruletick::reasoner {
namespace {

// In gates: tallying the finished lanes, resetting a slot, and keeping a fluent of a final state.
constexpr std::size_t cost_of_a_tally = 1000;
constexpr std::size_t cost_of_a_reset = 4;
constexpr std::size_t cost_of_keeping = 8;
/// A larger game gets one draft, and no analysis that it could do without.
constexpr std::size_t most_analysed_literals = 1'000'000;

/// The goals as logic over the fluents of final states.
class ScoringDraft : public KernelDraft {
 public:
  /// Gives those fluents their slots.
  explicit ScoringDraft(PlayoutPlan& plan) {
    const GroundGame& ground = plan.game->ground;
    const IdVector<FluentId, Signal> fluents = add_fluent_inputs(ground, circuit);
    const Signals goals = goal_signals(ground, plan.game->order, circuit, fluents);
    const IdVector<NodeId, bool> cone = circuit.cone(goals);
    for (const FluentId fluent : fluents.ids()) {
      if (!cone[fluents[fluent].node()]) continue;
      ports.inputs.push_back(
          {fluents[fluent], plan.final_fluents.emplace_back(fluent, plan.add_slot()).second});
    }
    ports.stages.resize(1);
    write_goals(0, plan, read(plan.layout.chosen), goals);
  }
};

KernelDraft draft_restart(const PlayoutPlan& plan) {
  KernelDraft draft;
  draft.ports.reserved_slots = plan.slots;
  draft.ports.stages.resize(1);
  const Signal starting = draft.read(plan.layout.chosen);
  const auto reset = [&](Slot slot, bool value) {
    const Signal old = draft.read(slot);
    draft.write(0, value ? draft.circuit.either(old, starting) : draft.circuit.both(old, ~starting), slot);
  };
  reset(plan.layout.live, true);
  for (const Slot slot : {plan.layout.stuck, plan.layout.unscored}) reset(slot, false);
  for (const Slot slot : plan.age) reset(slot, false);
  for (const FluentId fluent : plan.fluents.ids()) {
    if (plan.is_stored(fluent, 0)) reset(plan.slot_of(fluent), plan.game->ground.fluents[fluent].initial);
  }
  return draft;
}

/// No rule tells which way of bundling the moves is best, so each is drafted.
std::unique_ptr<PhaseDraft> smallest_draft(const PlayoutPlan& plan, std::size_t phase, LazyMutexes& mutexes) {
  const CompiledGame& game = *plan.game;
  if (game.ground.literals.size() > most_analysed_literals)
    return std::make_unique<PhaseDraft>(plan, phase, std::vector<bool>(), std::nullopt);
  const std::vector<Partial>& phases = plan.timeline.phases;
  const std::vector<bool> stale = find_stale_endings(
      game.ground, game.order, phases[(phase + phases.size() - 1) % phases.size()], phases[phase]);
  auto best = std::make_unique<PhaseDraft>(plan, phase, stale,
                                           PhaseDraft::Bundling{MoveChoice::Kinship::any, &mutexes});
  if (!best->has_bundles()) return best;
  using Other = std::optional<PhaseDraft::Bundling>;
  for (const Other& bundling : {Other({MoveChoice::Kinship::same_target, &mutexes}), Other()}) {
    auto other = std::make_unique<PhaseDraft>(plan, phase, stale, bundling);
    if (other->gates(false) <= best->gates(false)) best = std::move(other);
  }
  return best;
}

}  // namespace

PlayoutKernels::PlayoutKernels(const CompiledGame& game, std::uint32_t limit)
    : ground(&game.ground), step_limit(limit) {
  Stopwatch watch;
  PlayoutPlan plan(game);
  statistics.timeline_seconds = watch.lap();
  statistics.clocked_fluents = std::ranges::count_if(
      plan.timeline.clocked, [](const auto& clocked) { return clocked && !clocked->exceptions.empty(); });
  layout = plan.layout;
  ScoringDraft scoring(plan);
  LazyMutexes mutexes(game);
  std::size_t all_gates = 0;
  for (std::size_t phase = 0; phase < plan.timeline.phases.size(); ++phase) {
    const std::unique_ptr<PhaseDraft> draft = smallest_draft(plan, phase, mutexes);
    // Deferring loses what the goals share with `terminal`.
    if (phase == 0)
      plan.defers_scoring = draft->goal_gates() > cost_of_keeping * plan.final_fluents.size() &&
                            2 * draft->goal_gates() > scoring.gates(true);
    draft->add_scoring();
    statistics.gates += draft->gates(false);
    all_gates += draft->gates(true);
    for (const MoveChoice& choice : draft->choices()) {
      statistics.moves += choice.moves();
      statistics.options += choice.options();
    }
    statistics.circuit_seconds += watch.lap();
    slots = std::max(slots, phases.emplace_back(draft->compile()).kernel.size().slots);
    statistics.code_seconds += watch.lap();
  }
  statistics.mutexes = mutexes.has_proved() ? mutexes.proved().size() : 0;
  if (plan.defers_scoring) {
    scoring.ports.reserved_slots = slots;  // Recording scores in the middle of a phase.
    deferred_score = std::make_unique<Kernel>(scoring.circuit, scoring.ports, game.executor);
    slots = std::max(slots, deferred_score->size().slots);
    all_gates += scoring.gates(true);
  }
  const KernelDraft draft = draft_restart(plan);
  restart = std::make_unique<Kernel>(draft.circuit, draft.ports, game.executor);
  slots = std::max(slots, restart->size().slots);
  const std::size_t gates =
      cost_of_a_tally + (cost_of_a_reset * draft.ports.inputs.size()) + all_gates - statistics.gates;
  restart_cost = lane_count * phases.size() * gates / std::max<std::size_t>(statistics.gates, 1);
  statistics.code_seconds += watch.lap();
}

}  // namespace ruletick::reasoner
