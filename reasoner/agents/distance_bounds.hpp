#pragma once

#include <map>

#include "reasoner/agents/agent_rules.hpp"

namespace ruletick::reasoner {

/// A column of the agents in the lanes, and one of the other agent.
using ColumnPair = std::pair<std::size_t, std::size_t>;

/// The two columns differ by no more than the radius; with a period, the short way round.
struct DistanceBound {
  double radius = 0;
  double period = 0;
};
using DistanceBounds = std::map<ColumnPair, DistanceBound>;

/// The bounds that hold wherever one of a loop's guards does. It reads them off the circuit, so it does not
/// matter how the rules spell a distance: a root, a sum of squares, or absolute values.
DistanceBounds find_distance_bounds(const AgentRules& rules, FamilyId self, FamilyId other,
                                    const Signals& guards);

}  // namespace ruletick::reasoner
