#pragma once

#include <map>
#include <span>

#include "reasoner/agents/pass.hpp"

namespace ruletick::reasoner {

/// Decides by which columns each family is sorted into cells, and how large those are. All families share the
/// two axes, so a loop over any of them can look up the cells near the agents in the lanes.
class CellList {
 public:
  struct Size {
    std::size_t columns;  ///< Of the fluent. A derived column is not known when the rows are sorted.
    std::size_t agents;
  };

  /// Sets the loops' radii. The loops with the most pairs choose first.
  CellList(std::span<CompiledPass> passes, const std::map<FamilyId, Size>& sizes);

  [[nodiscard]] Herd::Position position(FamilyId family) const;
  /// For so many agents in the largest family.
  [[nodiscard]] std::array<CellAxis, 2> axes(std::size_t agents) const;

 private:
  bool try_axis(std::size_t axis, FamilyId self, FamilyId other, ColumnPair columns,
                const DistanceBound& bound);

  std::map<FamilyId, Herd::Position> positions_;
  std::array<std::optional<DistanceBound>, 2> bounds_;  ///< The first that each axis served.
};

}  // namespace ruletick::reasoner
