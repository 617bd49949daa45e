#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>

#include "reasoner/game.hpp"

namespace ruletick::reasoner {

/// Each role's goal value.
using Outcome = PerRole<int>;

/// What a number of matches came to. Lengths count joint moves.
struct Tally {
  std::map<Outcome, std::uint64_t> outcomes;
  std::uint64_t matches = 0;
  std::uint64_t steps = 0;
  std::uint64_t shortest = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t longest = 0;

  void add(const Outcome& outcome, std::uint64_t length) {
    ++outcomes[outcome];
    ++matches;
    steps += length;
    shortest = std::min(shortest, length);
    longest = std::max(longest, length);
  }

  void add(const Tally& other) {
    for (const auto& [outcome, count] : other.outcomes) outcomes[outcome] += count;
    matches += other.matches;
    steps += other.steps;
    shortest = std::min(shortest, other.shortest);
    longest = std::max(longest, other.longest);
  }

  [[nodiscard]] double mean_length() const {
    return static_cast<double>(steps) / static_cast<double>(matches);
  }

  friend bool operator==(const Tally&, const Tally&) = default;
};

}  // namespace ruletick::reasoner
