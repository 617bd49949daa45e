#include "viz/scene/scene.hpp"

#include "viz/scene/fonts.hpp"

namespace ruletick::viz {

Rect Shape::bounds() const {
  Rect rect;
  for (const Point point : points) rect = rect.with({point, point});
  if (kind != Kind::text) return rect.grown(kind == Kind::box ? 0 : size + (2 * width));
  const double length = size * text_width(text);
  const double left = rect.low.x - (0.5 * length * static_cast<double>(align));
  return {{left, rect.low.y - (0.6 * size)}, {left + length, rect.low.y + (0.6 * size)}};
}

Rect rect_of(const reasoner::Box& box) {
  if (box.width == 0) return {};
  const Point corner{static_cast<double>(box.left), static_cast<double>(box.top)};
  return {corner, corner + Point{static_cast<double>(box.width), static_cast<double>(box.height)}};
}

Rect Scene::extent() const {
  Rect all;
  for (const Item& item : items) {
    if (const auto* shape = std::get_if<Shape>(&item)) all = all.with(shape->bounds());
    if (const auto* layer = std::get_if<Cells>(&item)) all = all.with(rect_of(layer->cells->bounds()));
    if (const auto* markers = std::get_if<Markers>(&item)) {
      for (const Marker& marker : *markers) all = all.with(Rect{marker.at, marker.at}.grown(marker.size));
    }
  }
  return all;
}

}  // namespace ruletick::viz
