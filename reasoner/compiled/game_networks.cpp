#include "reasoner/compiled/game_networks.hpp"

#include "reasoner/compiled/timeline.hpp"

namespace ruletick::reasoner {

StepNetwork::StepNetwork(const CompiledGame& game, const Partial& state)
    : known(bit_words(state.size())), known_values(known), inputs_of_move(game.ground.moves.size()) {
  const GroundGame& ground = game.ground;
  Circuit circuit;
  IdVector<FluentId, Signal> fluents = add_fluent_inputs(ground, circuit);
  for (const FluentId fluent : state.ids()) {
    if (state[fluent] == Known::either) continue;
    fluents[fluent] = Signal::constant(state[fluent] == Known::yes);
    flip_bit(known, index(fluent));
    if (state[fluent] == Known::yes) flip_bit(known_values, index(fluent));
  }
  const GameCircuit logic(ground, game.order, circuit, fluents);

  Signals outputs;
  for (const GroundGame::Fluent& fluent : ground.fluents) outputs.push_back(logic.signal(fluent.next));
  for (const GroundGame::Move& move : ground.moves) outputs.push_back(logic.signal(move.legal));
  outputs.push_back(logic.signal(ground.terminal));

  Signals inputs = std::move(fluents);
  const IdVector<NodeId, bool> cone = circuit.cone(outputs);
  for (const NodeId id : cone.ids()) {
    const MoveSet* set = cone[id] ? logic.moves().set_of(id) : nullptr;
    if (set == nullptr) continue;
    for (const MoveId move : set->moves)
      inputs_of_move[move].push_back(static_cast<std::uint32_t>(inputs.size()));
    inputs.emplace_back(id);
  }
  network = std::make_unique<Network>(circuit, inputs, outputs);
}

bool StepNetwork::accepts(const BitWords& state) const {
  for (std::size_t word = 0; word < state.size(); ++word) {
    if ((state[word] & known[word]) != known_values[word]) return false;
  }
  return true;
}

const StepNetwork& GameNetworks::general() const {
  std::call_once(has_general_, [this] {
    general_ = std::make_unique<StepNetwork>(*game_, Partial(game_->ground.fluents.size(), Known::either));
  });
  return *general_;
}

const std::vector<StepNetwork>& GameNetworks::phases() const {
  std::call_once(has_phases_, [this] {
    const Timeline timeline = find_timeline(game_->ground, game_->order);
    if (timeline.phases.size() == 1) return;
    for (const Partial& phase : timeline.phases) phases_.emplace_back(*game_, phase);
  });
  return phases_;
}

const Network& GameNetworks::goals() const {
  std::call_once(has_goals_, [this] {
    Circuit circuit;
    const IdVector<FluentId, Signal> fluents = add_fluent_inputs(game_->ground, circuit);
    const Signals outputs = goal_signals(game_->ground, game_->order, circuit, fluents);
    goals_ = std::make_unique<Network>(circuit, fluents, outputs);
  });
  return *goals_;
}

}  // namespace ruletick::reasoner
