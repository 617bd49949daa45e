#include "reasoner/compiled/batch.hpp"

#include <algorithm>

namespace ruletick::reasoner {

StepKernels::StepKernels(const CompiledGame& game) : game_(&game) {
  const GroundGame& ground = game.ground;
  const auto take = [this](std::size_t count) { return std::exchange(layout_.end, layout_.end + count); };
  layout_.state = take(ground.fluents.size());
  layout_.moves = take(ground.moves.size());
  layout_.next = take(ground.fluents.size());
  layout_.legal = take(ground.moves.size());
  layout_.terminal = take(1);
  for (const auto& goals : ground.goals) layout_.goals.push_back(take(goals.size()));

  Circuit circuit;
  KernelPlan plan{.reserved_slots = layout_.end};
  IdVector<FluentId, Signal> state;
  IdVector<MoveId, Signal> moves;
  for (const FluentId fluent : ground.fluents.ids())
    state.push_back(plan.read(circuit, static_cast<Slot>(layout_.state + index(fluent))));
  for (const MoveId move : ground.moves.ids())
    moves.push_back(plan.read(circuit, static_cast<Slot>(layout_.moves + index(move))));
  GameCircuit logic(ground, game.order, circuit, state);
  const auto compile = [&](const Signals& results, std::size_t slot) {
    plan.stages.assign(1, {});
    for (const Signal result : results)
      plan.stages.front().outputs.push_back({result, static_cast<Slot>(slot++)});
    return std::make_unique<Kernel>(circuit, plan, game.executor);
  };

  Signals results;
  for (const GroundGame::Move& move : ground.moves) results.push_back(logic.signal(move.legal));
  results.push_back(logic.signal(ground.terminal));
  observe_ = compile(results, layout_.legal);

  results.clear();
  for (const GroundGame::Goal& goal : ground.goals | std::views::join)
    results.push_back(logic.signal(goal.atom));
  score_ = compile(results, layout_.terminal + 1);

  results.clear();
  for (const GroundGame::Fluent& fluent : ground.fluents) results.push_back(logic.signal(fluent.next));
  const auto cover = [&](const MoveSet& /*set*/, std::span<const MoveId> some) {
    std::vector<Cube> cubes;
    cubes.reserve(some.size());
    for (const MoveId move : some) cubes.push_back({moves[move]});
    return cubes;
  };
  advance_ = compile(logic.moves().realise(results, cover), layout_.next);
}

Batch::Batch(const StepKernels& kernels)
    : kernels_(&kernels),
      memory_(std::max(
          {kernels.observe_->size().slots, kernels.score_->size().slots, kernels.advance_->size().slots})) {}

}  // namespace ruletick::reasoner
