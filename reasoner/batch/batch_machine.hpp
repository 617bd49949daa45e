#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

#include "reasoner/batch/packing.hpp"

namespace ruletick::reasoner {

/// A state whose roles all make this move stays as it is, so finished matches can remain in a batch.
inline constexpr MoveId no_move{~std::uint32_t{0}};

/// A move that is not among its role's legal ones.
struct IllegalMove : std::invalid_argument {
  IllegalMove(const std::string& message, std::size_t state_number, RoleId mover)
      : std::invalid_argument(message), state(state_number), role(mover) {}

  std::size_t state;  ///< Its number in the batch.
  RoleId role;
};

/// Where to write what holds in each state of a batch. What is left empty is not computed.
struct Observations {
  std::span<BitWord> legal;  ///< A row with a bit for each MoveId. A terminal state has no legal move.
  std::span<std::uint8_t> terminal;  ///< 0 or 1.
  std::span<int> goals;              ///< For each role its value, or `no_goal`.
};

/// Runs any number of different states at once. The caller owns all arrays, which go state by state. A state
/// is a row with a bit for each FluentId, and must be one that play can reach. A machine serves one thread.
///
/// Every method throws std::invalid_argument if an array has the wrong size.
class BatchMachine {
 public:
  /// Both must outlive it.
  BatchMachine(const Game& game, const StepKernels& kernels);

  /// The fluent and the move that each index stands for.
  [[nodiscard]] const GroundGame& ground() const { return *ground_; }
  [[nodiscard]] std::size_t roles() const { return ranges_.size(); }
  [[nodiscard]] std::size_t state_words() const { return words_for(ground_->fluents.size()); }
  [[nodiscard]] std::size_t move_words() const { return words_for(ground_->moves.size()); }
  [[nodiscard]] MoveRange moves_of(RoleId role) const { return ranges_[role]; }

  /// So many copies of the game's start.
  [[nodiscard]] std::vector<BitWord> start(std::size_t count) const;

  void observe(std::span<const BitWord> states, const Observations& results);
  /// Makes a move for each role in each state, and observes the successors. `next` may be `states` itself.
  /// Throws IllegalMove, and has then written nothing.
  void advance(std::span<const BitWord> states, std::span<const MoveId> moves, std::span<BitWord> next,
               const Observations& results = {});

 private:
  /// The states from `first` on that run together.
  struct Part {
    std::size_t first;
    std::size_t size;

    [[nodiscard]] Lanes lanes() const { return Lanes::first(std::min(size, lane_count)); }

    template <class T>
    [[nodiscard]] std::span<T> of(std::span<T> array, std::size_t each) const {
      return array.subspan(first * each, size * each);
    }
  };

  [[nodiscard]] std::size_t count_states(std::span<const BitWord> states, const Observations& results) const;
  void check_moves(Part part, std::span<const MoveId> moves);
  [[noreturn]] void reject(std::size_t state, RoleId role, MoveId move);
  void step(std::span<const MoveId> moves);
  void report(Part part, const Observations& results);

  const Game* game_;
  const GroundGame* ground_;
  PerRole<MoveRange> ranges_;
  Batch batch_;
  std::vector<Lanes> checked_;  ///< The planes of each part, between checking its moves and making them.
};

}  // namespace ruletick::reasoner
