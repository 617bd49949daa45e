#pragma once

#include <optional>
#include <vector>

#include "reasoner/compiled/compiled_game.hpp"

namespace ruletick::reasoner {

/// Fluents of which no reachable state has two, such as the pieces on one square. Ascending.
using Mutex = std::vector<FluentId>;

/// Fluents that agree in their name and in some arguments, and that a little random play never shows
/// together. The start has at most one of each.
std::vector<Mutex> guess_mutexes(const CompiledGame& game);

/// Those of the guesses that bear on `legal` and that every move preserves. Each is proved on the assumption
/// of all the others, and what fails is struck out until the rest stands (Flanagan and Leino's Houdini).
std::vector<Mutex> prove_mutexes(const CompiledGame& game, std::vector<Mutex> guesses);

/// A game's mutexes, as far as anyone has asked.
class LazyMutexes {
 public:
  explicit LazyMutexes(const CompiledGame& game) : game_(&game) {}

  const std::vector<Mutex>& guessed() {
    return guessed_ ? *guessed_ : guessed_.emplace(guess_mutexes(*game_));
  }
  const std::vector<Mutex>& proved() {
    return proved_ ? *proved_ : proved_.emplace(prove_mutexes(*game_, guessed()));
  }
  [[nodiscard]] bool has_proved() const { return proved_.has_value(); }

 private:
  const CompiledGame* game_;
  std::optional<std::vector<Mutex>> guessed_;
  std::optional<std::vector<Mutex>> proved_;
};

}  // namespace ruletick::reasoner
