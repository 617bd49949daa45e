#pragma once

#include <functional>

#include "reasoner/batch/move_counts.hpp"

namespace ruletick::reasoner {

/// Makes all moves of a batch's states where they lie: in round i each lane makes its i-th move. Lanes with
/// few moves idle, but nothing is done lane by lane, so it beats an Expander if the successors need not be
/// gathered.
class MoveSweep {
 public:
  explicit MoveSweep(const GroundGame& ground);

  /// Whether at most one role has a choice in each open lane, and few enough lanes would idle.
  [[nodiscard]] bool suits(const MoveCounts& counts, const Lanes& open) const;
  /// The batch has been observed and counted, and suits. Calls `visit` after each round with the lanes of
  /// `batch.next()` that hold a successor; that may use `counts` again.
  void run(Batch& batch, const MoveCounts& counts, Lanes open,
           const std::function<void(const Lanes&)>& visit);

 private:
  PerRole<MoveRange> ranges_;
  double least_use_;
  std::vector<Lanes> untried_;
  PerRole<Lanes> choosing_;
};

}  // namespace ruletick::reasoner
