#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "games/match/loading.hpp"
#include "gdl/diagnostic.hpp"
#include "reasoner/compiled/batch.hpp"
#include "reasoner/compiled/game_networks.hpp"
#include "reasoner/machine.hpp"

namespace ruletick::games {

/// The compiled engine was demanded for a game that it cannot take.
struct NotCompilable : gdl::InputError {
  using InputError::InputError;
};

/// What the start of one random match on the interpreter says about a game.
struct Sample {
  explicit Sample(const Game& game);

  double length = 0;
  double branching = 1;  ///< Joint moves in a state.
  double work_per_state = 0;

  [[nodiscard]] double work_of_matches(double matches) const {
    return matches * (length + 1) * work_per_state;
  }
  [[nodiscard]] double work_of_tree(double depth) const;
};

/// A game with the means to run it: compiled, or else interpreted. Threads may share one.
class Engine {
 public:
  static Engine interpreter(const Game& game) { return {game, nullptr}; }
  /// Throws NotCompilable.
  static Engine compiled(const Game& game, const reasoner::Executor& executor);
  /// Compiles only if that is less than the `work` that the interpreter would have. Work is counted, not
  /// timed, so the choice repeats.
  static Engine for_work(const Game& game, double work, const reasoner::Executor& executor);

  [[nodiscard]] const Game& game() const { return *game_; }
  [[nodiscard]] const char* name() const { return compiled_ ? "compiled" : "interpreter"; }
  /// Null on the interpreter.
  [[nodiscard]] const reasoner::CompiledGame* compiled_game() const {
    return compiled_ ? &compiled_->game : nullptr;
  }
  /// Made on first use. Null on the interpreter.
  [[nodiscard]] const reasoner::StepKernels* step_kernels() const;
  [[nodiscard]] std::unique_ptr<reasoner::Machine> make_machine() const;

 private:
  struct Compiled {
    explicit Compiled(reasoner::CompiledGame compiled) : game(std::move(compiled)) {}

    reasoner::CompiledGame game;
    reasoner::GameNetworks networks{game};
    std::once_flag once;
    std::unique_ptr<reasoner::StepKernels> step_kernels;
  };

  Engine(const Game& game, std::unique_ptr<Compiled> compiled)
      : game_(&game), compiled_(std::move(compiled)) {}
  static Engine within_budget(const Game& game, std::uint64_t budget, const reasoner::Executor& executor);

  const Game* game_;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace ruletick::games
