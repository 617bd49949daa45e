#include <fmt/core.h>

#include "benchmark.hpp"
#include "viz/live/live_run.hpp"
#include "viz/paint/painter.hpp"

namespace ruletick::bench {
namespace {

constexpr int frames_in_a_run = 30;

/// From a new tick to the pixels of a 1280 by 800 stage: reading the state, the view's rules, and painting.
Benchmark frames_of(const std::string& name, const std::string& rules, gdl::Settings settings,
                    std::optional<sims::Soup> soup = {}) {
  const std::filesystem::path folder = std::filesystem::path(RULETICK_SOURCE_DIR) / "sims";
  const sims::Request request{
      .library = folder, .file = folder / rules, .settings = std::move(settings), .soup = soup, .seed = 1};
  return {.name = "frame of " + name, .work = frames_in_a_run, .unit = "frames", .run = [=] {
            viz::LiveRun run(request, {}, reasoner::default_executor());
            viz::Image image(1280, 800);
            viz::Painter painter;
            viz::Seconds elapsed{};
            for (int frame = 0; frame < frames_in_a_run; ++frame) {
              run.advance(1);
              const viz::Clock::time_point start = viz::Clock::now();
              const viz::Scene& scene = run.scene();
              painter.paint(image, scene, viz::Camera::fit(scene.bounds, {{}, image.size()}));
              elapsed += viz::Clock::now() - start;
            }
            std::uint32_t hash = 0;
            for (const std::uint32_t pixel : image.pixels()) hash = (hash * 31) + (pixel & 0xFFFFFFU);
            return Measurement{elapsed.count(), fmt::format("pixels {:08x}", hash)};
          }};
}

Benchmark frames_of_life(std::int64_t side) {
  const gdl::Axis axis{gdl::Axis::Kind::wrapped, static_cast<double>(side)};
  return frames_of(fmt::format("life {}x{}", side, side), "life.kif", {.grid = {{axis, axis}}},
                   sims::Soup{side, side});
}

}  // namespace

std::vector<Benchmark> frame_benchmarks() {
  return {frames_of("250 boids", "boids.kif", {}),
          frames_of("20,000 boids", "boids.kif", {{{"boids", "20000"}}}),
          frames_of("20,000 flocking", "flocking.kif", {{{"boids", "20000"}, {"size", "1060"}}}),
          frames_of_life(64),
          frames_of_life(700),
          frames_of_life(2048)};
}

}  // namespace ruletick::bench
