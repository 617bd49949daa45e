#include "viz/pictures/run_pictures.hpp"

#include "viz/pictures/gif.hpp"

namespace ruletick::viz {
namespace {

constexpr double most_frames_a_second = 30;
// A longer or larger run is shown faster.
constexpr std::uint64_t most_frames = 1000;
constexpr std::size_t most_frame_bytes = std::size_t{1} << 30;

std::size_t bytes_of(const Scene& scene) {
  std::size_t bytes = scene.items.size() * sizeof(Scene::Item);
  for (const Scene::Item& item : scene.items) {
    if (const auto* cells = std::get_if<Cells>(&item)) bytes += cells->cells->bytes();
    if (const auto* markers = std::get_if<Markers>(&item)) bytes += markers->size() * sizeof(Marker);
  }
  return bytes;
}

}  // namespace

RunPictures::RunPictures(const gdl::Program& program, std::unique_ptr<ViewRules> view,
                         const PictureOptions& options)
    : look_(std::move(view)),
      options_(options),
      rate_(program.declarations.ticks_per_second.value_or(default_ticks_per_second)),
      stride_(static_cast<std::uint64_t>(std::ceil(std::min(rate_ / most_frames_a_second, 1e9)))),
      frame_seconds_(static_cast<double>(stride_) / rate_) {}

void RunPictures::record_tick(reasoner::Simulation& simulation) {
  if (!watches_every_tick() || simulation.tick() % stride_ != 0) return;
  bytes_ += bytes_of(frames_.emplace_back(look_.draw(simulation, grid_of(simulation))));
  if (frames_.size() <= most_frames && bytes_ <= most_frame_bytes) return;
  for (std::size_t i = 2; i < frames_.size(); i += 2) frames_[i / 2] = std::move(frames_[i]);
  frames_.resize((frames_.size() + 1) / 2);
  stride_ *= 2;
  bytes_ /= 2;
}

void RunPictures::finish(std::ostream& out, reasoner::Simulation& simulation) {
  const Scene last = look_.draw(simulation, grid_of(simulation));
  if (!watches_every_tick()) {
    write_picture(out, last, options_);
    return;
  }
  if (simulation.tick() % stride_ != 0 || frames_.empty()) frames_.push_back(last);
  Rect bounds;
  for (const Scene& frame : frames_) bounds = bounds.with(frame.bounds);
  Animation animation(out, bounds, options_.size_for(bounds));
  for (const Scene& frame : frames_) animation.add(frame, frame_seconds_);
}

}  // namespace ruletick::viz
