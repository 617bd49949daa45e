#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "reasoner/circuit/network.hpp"
#include "reasoner/compiled/compiled_game.hpp"
#include "reasoner/compiled/partial_machine.hpp"

namespace ruletick::reasoner {

/// One step of a game, for the states that agree with some known fluents.
///
/// The inputs are the fluents, then the sets of moves. The outputs are `next` by FluentId, `legal` by MoveId,
/// and `terminal`.
struct StepNetwork {
  StepNetwork(const CompiledGame& game, const Partial& state);

  [[nodiscard]] bool accepts(const BitWords& state) const;

  BitWords known;
  BitWords known_values;
  IdVector<MoveId, std::vector<std::uint32_t>> inputs_of_move;
  std::unique_ptr<Network> network;
};

/// What the machines of one game share. Each part is made on first use.
class GameNetworks {
 public:
  explicit GameNetworks(const CompiledGame& game) : game_(&game) {}

  [[nodiscard]] const CompiledGame& game() const { return *game_; }
  /// For any state.
  [[nodiscard]] const StepNetwork& general() const;
  /// For each phase of the turn cycle, unless there is just one. Passing the turn then changes no cell,
  /// instead of one for every move.
  [[nodiscard]] const std::vector<StepNetwork>& phases() const;
  /// From the fluents to the goals of one role after another. Only the end of a match pays for these.
  [[nodiscard]] const Network& goals() const;

 private:
  const CompiledGame* game_;
  mutable std::once_flag has_general_, has_phases_, has_goals_;
  mutable std::unique_ptr<StepNetwork> general_;
  mutable std::vector<StepNetwork> phases_;
  mutable std::unique_ptr<Network> goals_;
};

}  // namespace ruletick::reasoner
