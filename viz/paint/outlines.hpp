#pragma once

#include <cairo.h>

#include "viz/scene/scene.hpp"

namespace ruletick::viz {

// Each item of a scene as Cairo's paths. `size` is the screen's, and what lies beyond it is left out.

void set_colour(cairo_t* cairo, Colour colour);
void draw(cairo_t* cairo, const Shape& shape, const Camera& camera, Point size);
void draw(cairo_t* cairo, const Marker& marker, const Camera& camera, Point size);
void draw(cairo_t* cairo, const Cells& cells, const Camera& camera, Point size);
void draw(cairo_t* cairo, const Mesh& mesh, const Camera& camera, Point size);
void draw(cairo_t* cairo, const Raster& raster, const Camera& camera, Point size);

/// The scene's caption as shapes on the screen.
std::vector<Shape> caption_of(const Scene& scene, Point size);

/// The gap between neighbouring cells, on the screen.
inline double cell_gap(double scale) { return scale < 5 ? 0 : std::ceil(scale / 24); }

/// The cells that a camera sees.
reasoner::Box cells_in(const Rect& sight);

}  // namespace ruletick::viz
