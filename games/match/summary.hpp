#pragma once

#include <cstdint>
#include <vector>

#include "reasoner/tally.hpp"

namespace ruletick::games {

/// How often one outcome came up.
struct Share {
  reasoner::Outcome outcome;
  std::uint64_t matches = 0;
  double share = 0;
  /// The 95% Wilson score interval, which stays sound for rare outcomes and few matches.
  double low = 0;
  double high = 0;
};

/// The commonest first.
std::vector<Share> shares(const reasoner::Tally& tally);

}  // namespace ruletick::games
