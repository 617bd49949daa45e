#pragma once

#include <limits>
#include <vector>

#include "reasoner/batch/bit_rows.hpp"
#include "reasoner/compiled/batch.hpp"

namespace ruletick::reasoner {

/// A packed state is a row with a bit for each FluentId. Throws std::invalid_argument for a fluent that the
/// ground game lacks, which play cannot reach.
std::vector<BitWord> pack(const GroundGame& ground, std::span<const Term> state);
State unpack(const GroundGame& ground, std::span<const BitWord> row);

/// One role's moves, whose numbers are consecutive.
struct MoveRange {
  std::size_t first = 0;
  std::size_t size = 0;

  [[nodiscard]] bool contains(MoveId move) const { return index(move) - first < size; }
  [[nodiscard]] std::span<const Lanes> of(std::span<const Lanes> planes) const {
    return planes.subspan(first, size);
  }
};

PerRole<MoveRange> move_ranges(const GroundGame& ground);

/// Stands for none or several goal values, or for one that is no whole number.
inline constexpr int no_goal = std::numeric_limits<int>::min();

/// Writes a value for each role and each of the first lanes of a batch that has been scored, lane by lane.
void read_goals(const GroundGame& ground, Batch& batch, std::span<int> goals);

}  // namespace ruletick::reasoner
