#pragma once

#include "games/solving/exploration.hpp"
#include "reasoner/batch/move_counts.hpp"

namespace ruletick::games {

/// A position's mark is this plus the round that settled its value. Until then it counts the moves that are
/// known to lead to settled positions.
inline constexpr PositionSet::Mark settled = PositionSet::Mark{1} << 31U;

/// One step back from the positions that the last round settled.
struct Round {
  PositionSet::Mark mark = settled;
  /// Where this role has the choice, all its moves must lead to settled positions. Elsewhere one is enough.
  std::optional<RoleId> resisting;
};

/// One thread's part in going back along the edges of a state space.
///
/// Undoing each change that fits a position gives guesses at its predecessors. A guess counts if it is a
/// reachable position, and if the kernels confirm that the change's move is legal there and leads back.
class Retreat {
 public:
  /// `round` is the one in progress, whenever this is called.
  Retreat(const Engine& engine, const StateSpace& space, const ChangeIndex& index, const Round& round,
          MemoryBudget& budget);

  void go_back_from(std::span<const BitWord> rows);
  void finish_round();

  RowList newly_settled;
  std::uint64_t guesses = 0;

 private:
  /// Positions, each with the change that should lead on from it.
  struct Edges {
    Edges(std::size_t capacity, std::size_t width)
        : rows(capacity * width), changes(capacity), marks(capacity) {}

    std::vector<BitWord> rows;
    std::vector<ChangeId> changes;
    std::vector<PositionSet::Mark*> marks;
    std::size_t size = 0;
  };

  void undo(ChangeId change, std::span<const BitWord> rows, const reasoner::Lanes& lanes);
  void look_up_guesses();
  void confirm();
  /// Runs the found edges. Returns the lanes whose moves are legal.
  reasoner::Lanes play_found();
  /// Counts a confirmed edge. Returns whether that settles the position.
  [[nodiscard]] bool settles(PositionSet::Mark& mark, std::uint64_t needed) const;

  const StateSpace* space_;
  const ChangeIndex* index_;
  const Round* round_;
  std::size_t width_;
  std::size_t roles_;
  reasoner::Batch batch_;
  reasoner::MoveCounts counts_;
  std::vector<reasoner::Lanes> planes_;
  Edges guessed_;
  Edges found_;  ///< Among the positions, and not settled.
  std::vector<BitWord> successors_;
  std::vector<BitWord> needed_;
};

}  // namespace ruletick::games
