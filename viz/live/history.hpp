#pragma once

#include <map>

#include "reasoner/simulation/snapshot.hpp"

namespace ruletick::viz {

inline constexpr std::size_t max_history_bytes = std::size_t{256} << 20;

/// Some of a run's recent states. Any tick between two of them is found by running on from the earlier.
class History {
 public:
  [[nodiscard]] std::uint64_t first_tick() const { return states_.begin()->first; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// The last one that is no later, or else the first.
  [[nodiscard]] const reasoner::Snapshot& at_or_before(std::uint64_t tick) const;

  /// It replaces those of that tick and after. The oldest go when memory is short.
  void add(reasoner::Snapshot state);
  void forget_after(std::uint64_t tick);

 private:
  using States = std::map<std::uint64_t, reasoner::Snapshot>;
  void forget(States::iterator first, States::iterator last);

  States states_;
  std::size_t bytes_ = 0;
};

}  // namespace ruletick::viz
