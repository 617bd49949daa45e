#include "reasoner/agents/cell_list.hpp"

#include <algorithm>

namespace ruletick::reasoner {
namespace {

// Strips are as high as the radius. Along a strip cells are finer, because any run of them is one sweep.
constexpr double cells_per_radius = 4;
// A thinly peopled space is folded up until a square of that side has about so many agents.
constexpr double least_agents_per_square = 1;
constexpr double least_radius = 1e-100;
constexpr double most_radius = 1e100;

}  // namespace

CellList::CellList(std::span<CompiledPass> passes, const std::map<FamilyId, Size>& sizes) {
  std::vector<std::pair<FamilyId, CompiledPass::Loop*>> loops;
  for (CompiledPass& pass : passes) {
    for (CompiledPass::Loop& loop : pass.loops()) loops.emplace_back(pass.family(), &loop);
  }
  std::ranges::stable_sort(loops, std::greater(), [&](const auto& entry) {
    return (sizes.at(entry.first).agents + 1) * (sizes.at(entry.second->over).agents + 1);
  });
  for (const auto& [self, loop] : loops) {
    for (const auto& [columns, bound] : loop->bounds) {
      if (columns.first >= sizes.at(self).columns || columns.second >= sizes.at(loop->over).columns) continue;
      for (std::size_t axis = 0; axis < 2; ++axis) {
        if (!loop->radius.at(axis) && try_axis(axis, self, loop->over, columns, bound))
          loop->radius.at(axis) = bound.radius;
      }
    }
  }
}

/// A bound without a period holds on any circle, because winding brings no two points further apart.
bool CellList::try_axis(std::size_t axis, FamilyId self, FamilyId other, ColumnPair columns,
                        const DistanceBound& bound) {
  const auto fits = [&](FamilyId family, std::size_t column) {
    return position(family).at(axis).value_or(column) == column && position(family).at(1 - axis) != column;
  };
  const DistanceBound first = bounds_.at(axis).value_or(bound);
  if (!fits(self, columns.first) || !fits(other, columns.second) ||
      (self == other && columns.first != columns.second) ||
      (bound.period != 0 && bound.period != first.period))
    return false;
  positions_[self].at(axis) = columns.first;
  positions_[other].at(axis) = columns.second;
  bounds_.at(axis) = first;
  return true;
}

Herd::Position CellList::position(FamilyId family) const {
  const auto known = positions_.find(family);
  return known == positions_.end() ? Herd::Position() : known->second;
}

std::array<CellAxis, 2> CellList::axes(std::size_t agents) const {
  const double squares = std::max(1.0, static_cast<double>(agents) / least_agents_per_square);
  const double side = bounds_[1] ? std::sqrt(squares) : squares;
  std::array<CellAxis, 2> result;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const std::optional<DistanceBound>& bound = bounds_.at(axis);
    const double fineness = axis == 0 ? cells_per_radius : 1;
    if (bound) {
      result.at(axis) =
          CellAxis(bound->period, std::clamp(bound->radius, least_radius, most_radius) / fineness,
                   static_cast<std::int64_t>(side * fineness));
    }
  }
  return result;
}

}  // namespace ruletick::reasoner
