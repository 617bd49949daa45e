#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "reasoner/kernel/lanes.hpp"

namespace ruletick::reasoner {

/// The least and the greatest length of the matches in the lanes.
///
/// A counter in each lane would cost a small game a quarter of its gates. But lanes start in cohorts, and
/// only the youngest and the oldest cohorts can set a record.
class LaneAges {
 public:
  void start(const Lanes& lanes) { cohorts_.push_back({lanes, now_}); }

  /// These lanes' matches end here.
  void finish(const Lanes& lanes) {
    for (auto cohort = cohorts_.rbegin(); cohort != cohorts_.rend() && now_ - cohort->start < shortest_;
         ++cohort) {
      if ((lanes & cohort->lanes).any()) shortest_ = now_ - cohort->start;
    }
  }

  /// These lanes, of which there is one at least, make a move.
  void step(const Lanes& lanes) {
    if (++now_ - cohorts_.front().start <= longest_) return;
    Lanes unclaimed = lanes;
    for (Cohort& cohort : cohorts_ | std::views::reverse) {
      cohort.lanes = cohort.lanes & unclaimed;
      unclaimed = unclaimed & ~cohort.lanes;
    }
    std::erase_if(cohorts_, [](const Cohort& cohort) { return !cohort.lanes.any(); });
    longest_ = std::max(longest_, now_ - cohorts_.front().start);
  }

  /// The lanes whose matches have reached this length, which none has passed.
  [[nodiscard]] Lanes of_length(std::uint64_t length) const {
    Lanes lanes;
    for (const Cohort& cohort : cohorts_)
      lanes = now_ - cohort.start == length ? lanes | cohort.lanes : lanes & ~cohort.lanes;
    return lanes;
  }

  [[nodiscard]] std::uint64_t shortest() const { return shortest_; }
  [[nodiscard]] std::uint64_t longest() const { return longest_; }

 private:
  struct Cohort {
    Lanes lanes;  ///< Some may since have joined a later cohort.
    std::uint64_t start;
  };

  std::vector<Cohort> cohorts_;
  std::uint64_t now_ = 0;
  std::uint64_t shortest_ = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t longest_ = 0;
};

}  // namespace ruletick::reasoner
