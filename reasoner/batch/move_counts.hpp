#pragma once

#include <optional>

#include "reasoner/batch/packing.hpp"

namespace ruletick::reasoner {

/// How many legal moves each role has in each lane of a batch, as binary numbers across planes.
class MoveCounts {
 public:
  explicit MoveCounts(const GroundGame& ground);

  /// The batch has been observed.
  void count(Batch& batch);

  /// Least significant first.
  [[nodiscard]] std::span<const Lanes> digits(RoleId role) const { return digits_[role]; }
  /// The lanes where the role has a move, and where it has more than one.
  [[nodiscard]] Lanes can_move(RoleId role) const { return digits_[role].front() | has_choice(role); }
  [[nodiscard]] Lanes has_choice(RoleId role) const;
  /// The joint moves of all these lanes together, or nothing if they pass 64 bits.
  [[nodiscard]] std::optional<std::uint64_t> joint_moves(const Lanes& lanes) const;

 private:
  PerRole<MoveRange> ranges_;
  PerRole<std::vector<Lanes>> digits_;
};

}  // namespace ruletick::reasoner
