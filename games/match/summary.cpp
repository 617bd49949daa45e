#include "games/match/summary.hpp"

#include <algorithm>
#include <cmath>

namespace ruletick::games {

std::vector<Share> shares(const reasoner::Tally& tally) {
  constexpr double z = 1.959964;
  const auto n = static_cast<double>(tally.matches);
  std::vector<Share> result;
  for (const auto& [outcome, matches] : tally.outcomes) {
    const auto k = static_cast<double>(matches);
    const double centre = (k + (z * z / 2)) / (n + (z * z));
    const double radius = z * std::sqrt((k * (n - k) / n) + (z * z / 4)) / (n + (z * z));
    result.push_back({.outcome = outcome,
                      .matches = matches,
                      .share = k / n,
                      .low = std::max(0.0, centre - radius),
                      .high = std::min(1.0, centre + radius)});
  }
  std::ranges::stable_sort(result, std::greater(), &Share::matches);
  return result;
}

}  // namespace ruletick::games
