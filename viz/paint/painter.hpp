#pragma once

#include <functional>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "viz/paint/image.hpp"

namespace ruletick::viz {

/// Paints scenes into pixels, for the window and for files alike.
///
/// A path takes Cairo microseconds, which is too long for a crowd. So Cairo draws each size, heading and
/// position within a pixel of a small marker just once, and that stamp is copied.
class Painter {
 public:
  void paint(Image& image, const Scene& scene, const Camera& camera);

 private:
  struct Dab {
    std::int8_t x;
    std::int8_t y;
    std::uint16_t weight;
  };
  using Stamp = std::vector<Dab>;

  void paint(Image& image, const Markers& markers, const Camera& camera, double least);
  const Stamp& stamp(int size, int heading, int x, int y);

  absl::flat_hash_map<std::uint32_t, Stamp> stamps_;
};

/// Draws a scene with paths, for SVG and PDF. If `divert_text` is given, it gets each text, in the screen's
/// coordinates, instead of Cairo.
void draw_scene(cairo_t* cairo, const Scene& scene, const Camera& camera, Point size,
                const std::function<void(const Shape&)>& divert_text = {});

}  // namespace ruletick::viz
