#pragma once

#include <optional>
#include <vector>

#include "reasoner/compiled/game_networks.hpp"
#include "reasoner/machine.hpp"

namespace ruletick::reasoner {

/// One state at a time, by passing on how it differs from the last. It accepts only the ground game's fluents
/// and moves, which include all that play can reach, and throws std::out_of_range for others.
class CompiledMachine final : public Machine {
 public:
  /// Making the phases' networks costs about as much as they save in this many states.
  static constexpr std::size_t usual_warm_up = 2000;

  explicit CompiledMachine(const GameNetworks& networks, std::size_t warm_up = usual_warm_up);

  void load(std::span<const Term> state) override;
  bool terminal() override;
  std::span<const Term> legal(RoleId role) override;
  std::span<const Term> goals(RoleId role) override;
  State next(const JointMove& moves) override;

 private:
  struct Stepper {
    explicit Stepper(const StepNetwork& network) : step(&network), values(*network.network) {}

    void withdraw_moves();

    const StepNetwork* step;
    Propagator values;
    std::vector<std::uint32_t> made;  ///< The inputs that the last moves have set.
  };

  Stepper& find_stepper();
  /// The one that has the loaded state.
  Stepper& stepper();

  const GameNetworks* networks_;
  const CompiledGame* game_;
  std::size_t warm_up_;
  std::size_t loads_ = 0;
  std::vector<Term> terms_;          ///< Of a step's outputs.
  PerRole<std::size_t> first_move_;  ///< Among those, with one more for the end.

  std::optional<Stepper> general_;
  std::vector<Stepper> phases_;
  std::size_t phase_ = 0;
  Stepper* stepper_ = nullptr;
  std::optional<Propagator> scorer_;

  BitWords state_;
  /// The last successor, then each role's legal moves, in the places that `terms_` gives them. A search
  /// mostly loads what `next` has just returned, and that need not be looked up.
  std::vector<Term> listed_;
  std::size_t successor_size_ = 0;
  BitWords successor_bits_;
  PerRole<std::vector<Term>> goals_;
};

}  // namespace ruletick::reasoner
