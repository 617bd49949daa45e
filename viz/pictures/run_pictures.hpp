#pragma once

#include "viz/looks/world_look.hpp"
#include "viz/pictures/picture.hpp"

namespace ruletick::viz {

/// The pace of a simulation that declares none.
inline constexpr double default_ticks_per_second = 30;

/// Draws a run for a file. A GIF shows it from the first tick to the last, and the other formats its end.
class RunPictures {
 public:
  RunPictures(const gdl::Program& program, std::unique_ptr<ViewRules> view, const PictureOptions& options);

  [[nodiscard]] bool watches_every_tick() const { return options_.format == PictureFormat::gif; }
  [[nodiscard]] const ViewRules* view() const { return look_.view(); }
  void record_tick(reasoner::Simulation& simulation);
  void finish(std::ostream& out, reasoner::Simulation& simulation);

 private:
  WorldLook look_;
  PictureOptions options_;
  double rate_;
  std::uint64_t stride_;  ///< The ticks in a frame.
  double frame_seconds_;
  std::vector<Scene> frames_;  ///< The camera can be chosen only once they are all known.
  std::size_t bytes_ = 0;
};

}  // namespace ruletick::viz
