#pragma once

#include "reasoner/simulation/simulation.hpp"
#include "viz/looks/view_rules.hpp"

namespace ruletick::viz {

/// Draws a simulation's states: by its view file, or else each fluent of the grid in a colour, and each
/// fluent that holds a point as a marker. Methods throw InputError for a fault in the view.
class WorldLook {
 public:
  /// `view` may be null.
  explicit WorldLook(std::unique_ptr<ViewRules> view) : view_(std::move(view)) {}

  [[nodiscard]] ViewRules* view() const { return view_.get(); }
  /// `grid` is the simulation's snapshot if it has a grid, and else null.
  Scene draw(reasoner::Simulation& simulation, const std::shared_ptr<const reasoner::Snapshot>& grid);

 private:
  std::unique_ptr<ViewRules> view_;
};

/// Its snapshot if it has a grid, and else null.
std::shared_ptr<const reasoner::Snapshot> grid_of(reasoner::Simulation& simulation);

}  // namespace ruletick::viz
