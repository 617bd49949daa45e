#include "reasoner/compiled/playout_plan.hpp"

#include <algorithm>
#include <bit>

namespace ruletick::reasoner {

PlayoutPlan::PlayoutPlan(const CompiledGame& compiled)
    : game(&compiled), timeline(find_timeline(compiled.ground, compiled.order)) {
  const auto add_slots = [&](std::size_t greatest) {
    std::vector<Slot> bits(std::bit_width(greatest));
    std::ranges::generate(bits, [&] { return add_slot(); });
    return bits;
  };
  for (Slot* slot : {&layout.live, &layout.playing, &layout.chosen, &layout.stuck, &layout.unscored})
    *slot = add_slot();
  for (const auto& goals : compiled.ground.goals)
    layout.goals.push_back(add_slots(std::max<std::size_t>(goals.size(), 1) - 1));
  for (const FluentId fluent : compiled.ground.fluents.ids()) {
    const bool is_open = std::ranges::any_of(
        timeline.phases, [&](const Partial& phase) { return phase[fluent] == Known::either; });
    const std::optional<Timeline::Clocked>& clocked = timeline.clocked[fluent];
    fluents.push_back(is_open && !clocked ? std::optional(add_slot()) : std::nullopt);
    if (is_open && clocked && !clocked->exceptions.empty())
      oldest = std::max(oldest, clocked->exceptions.back() + 1);
  }
  oldest = std::min(oldest, timeline.horizon.value_or(oldest));
  age = add_slots(oldest);
}

void KernelDraft::write_goals(std::size_t stage, const PlayoutPlan& plan, Signal finished,
                              std::span<const Signal> goals) {
  const GroundGame& ground = plan.game->ground;
  Signal scored = always;
  for (const RoleId role : ground.goals.ids()) {
    const std::span<const Signal> own = goals.first(ground.goals[role].size());
    goals = goals.subspan(own.size());
    Signal some = never;
    Signal wrong = never;
    for (std::size_t i = 0; i < own.size(); ++i) {
      wrong = circuit.either(wrong, circuit.both(own[i], ground.goals[role][i].number ? some : always));
      some = circuit.either(some, own[i]);
    }
    scored = circuit.both(scored, circuit.both(some, ~wrong));
    const Number position = position_of(circuit, own);
    for (std::size_t bit = 0; bit < position.bits.size(); ++bit)
      write_where(stage, finished, position.bits[bit], plan.layout.goals[role][bit]);
  }
  const Signal faulty = circuit.both(finished, ~scored);
  write(stage, circuit.either(read(plan.layout.unscored), faulty), plan.layout.unscored);
}

std::size_t KernelDraft::gates(bool with_optional_stages) const {
  KernelPlan counted = ports;
  if (!with_optional_stages)
    std::erase_if(counted.stages, [](const KernelPlan::Stage& stage) { return stage.optional; });
  return std::ranges::count(circuit.cone(counted.roots()), true);
}

}  // namespace ruletick::reasoner
