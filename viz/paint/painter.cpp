#include "viz/paint/painter.hpp"

#include "viz/paint/outlines.hpp"

namespace ruletick::viz {
namespace {

constexpr double smallest_stamp = 1.5;  // In pixels. A smaller marker would vanish.
constexpr double largest_stamp = 32;
constexpr int steps_in_a_pixel = 4;
constexpr int headings = 64;  // One more stands for a dot.
constexpr std::size_t most_stamps = 50'000;
// More cells or markers would make a file of many megabytes, so they go into it as pixels.
constexpr std::uint64_t most_paths = 100'000;
constexpr double pixels_per_point = 3;

/// Directions are numbered round a diamond, which needs no arc tangent.
int heading_number(Point heading) {
  const double sum = std::abs(heading.x) + std::abs(heading.y);
  if (sum == 0) return headings;
  const double half_turn = (1 - (heading.x / sum)) * (headings / 4.0);
  const auto halves = static_cast<int>(2 * (std::copysign(half_turn, heading.y) + headings));
  return ((halves + 1) / 2) % headings;
}

Point heading_of(int number) {
  if (number == headings) return {};
  const double x = 1 - (std::min(number, headings - number) / (headings / 4.0));
  return {x, (1 - std::abs(x)) * (number <= headings / 2 ? 1 : -1)};
}

double least_marker(const Scene& scene, Point size) {
  return std::max(smallest_stamp, scene.least_marker * (size.x + size.y) / 2);
}

bool is_crowded(const Scene& scene) {
  std::uint64_t paths = 0;
  for (const Scene::Item& item : scene.items) {
    if (const auto* cells = std::get_if<Cells>(&item)) paths += cells->cells->population();
    if (const auto* markers = std::get_if<Markers>(&item)) paths += markers->size();
  }
  return paths > most_paths;
}

/// Any item but markers.
void draw_with_cairo(cairo_t* cairo, const Scene::Item& item, const Camera& camera, Point size) {
  if (const auto* shape = std::get_if<Shape>(&item)) draw(cairo, *shape, camera, size);
  if (const auto* cells = std::get_if<Cells>(&item)) draw(cairo, *cells, camera, size);
  if (const auto* mesh = std::get_if<Mesh>(&item)) draw(cairo, *mesh, camera, size);
  if (const auto* raster = std::get_if<Raster>(&item)) draw(cairo, *raster, camera, size);
}

void draw_as_pixels(cairo_t* cairo, Scene scene, const Camera& camera, Point size) {
  const double density = std::min(pixels_per_point, 4096 / std::max(size.x, size.y));
  Image image(static_cast<int>(std::ceil(density * size.x)), static_cast<int>(std::ceil(density * size.y)));
  std::erase_if(scene.items, [](const Scene::Item& item) {
    return std::holds_alternative<Shape>(item) && std::get<Shape>(item).kind == Shape::Kind::text;
  });
  scene.caption.clear();
  Painter().paint(image, scene, {camera.origin, density * camera.scale});
  cairo_save(cairo);
  cairo_scale(cairo, 1 / density, 1 / density);
  cairo_set_source_surface(cairo, cairo_get_target(image.cairo()), 0, 0);
  cairo_paint(cairo);
  cairo_restore(cairo);
}

}  // namespace

const Painter::Stamp& Painter::stamp(int size, int heading, int x, int y) {
  const auto [entry, is_new] =
      stamps_.try_emplace((((((size * 128) + heading) * steps_in_a_pixel) + x) * steps_in_a_pixel) + y);
  if (!is_new) return entry->second;
  const int reach = (size / steps_in_a_pixel / 2) + 2;
  const Image image((2 * reach) + 1, (2 * reach) + 1);
  const Point at = (1.0 / steps_in_a_pixel) * Point{x + 0.5, y + 0.5};
  draw(image.cairo(),
       Marker{at, heading_of(heading), static_cast<double>(size) / steps_in_a_pixel, colours::white},
       {.origin = -1.0 * reach * Point{1, 1}}, image.size());
  cairo_surface_flush(cairo_get_target(image.cairo()));
  for (int down = -reach; down <= reach; ++down) {
    for (int across = -reach; across <= reach; ++across) {
      if (const std::uint32_t cover = image.row(down + reach)[across + reach] & 0xFFU; cover > 3)
        entry->second.push_back({static_cast<std::int8_t>(across), static_cast<std::int8_t>(down),
                                 static_cast<std::uint16_t>(weight_of(cover))});
    }
  }
  return entry->second;
}

void Painter::paint(Image& image, const Markers& markers, const Camera& camera, double least) {
  if (stamps_.size() > most_stamps) stamps_.clear();
  const Rect screen = Rect{{}, image.size()}.grown(largest_stamp);
  const auto width = static_cast<unsigned>(image.width());
  const auto height = static_cast<unsigned>(image.height());
  std::uint32_t* pixels = image.pixels().data();
  for (const Marker& marker : markers) {
    const double size = std::max(marker.size * camera.scale, least);
    if (size > largest_stamp)
      draw(image.cairo(), Marker{marker.at, marker.heading, size / camera.scale, marker.colour}, camera,
           image.size());
    const Point at = camera.to_screen(marker.at);
    if (size > largest_stamp || !screen.meets({at, at})) continue;
    const auto fine_x = static_cast<int>((at.x - screen.low.x) * steps_in_a_pixel);
    const auto fine_y = static_cast<int>((at.y - screen.low.y) * steps_in_a_pixel);
    const int left = (fine_x / steps_in_a_pixel) - static_cast<int>(largest_stamp);
    const int top = (fine_y / steps_in_a_pixel) - static_cast<int>(largest_stamp);
    const std::uint32_t colour = pixel_of(marker.colour);
    const std::uint32_t opacity = weight_of(marker.colour.alpha);
    for (const Dab dab : stamp(static_cast<int>(size * steps_in_a_pixel), heading_number(marker.heading),
                               fine_x % steps_in_a_pixel, fine_y % steps_in_a_pixel)) {
      const auto x = static_cast<unsigned>(left + dab.x);
      const auto y = static_cast<unsigned>(top + dab.y);
      if (x >= width || y >= height) continue;
      std::uint32_t& pixel = pixels[(std::size_t{y} * width) + x];
      pixel = blend(pixel, colour, (dab.weight * opacity) >> 8U);
    }
  }
}

void Painter::paint(Image& image, const Scene& scene, const Camera& camera) {
  cairo_surface_t* surface = cairo_get_target(image.cairo());
  set_colour(image.cairo(), {scene.background.red, scene.background.green, scene.background.blue});
  cairo_paint(image.cairo());
  for (const Scene::Item& item : scene.items) {
    const auto* cells = std::get_if<Cells>(&item);
    const auto* markers = std::get_if<Markers>(&item);
    if (cells == nullptr && markers == nullptr) {
      draw_with_cairo(image.cairo(), item, camera, image.size());
      continue;
    }
    cairo_surface_flush(surface);
    if (cells != nullptr) paint_cells(image, *cells, camera);
    if (markers != nullptr) paint(image, *markers, camera, least_marker(scene, image.size()));
    cairo_surface_mark_dirty(surface);
  }
  for (const Shape& shape : caption_of(scene, image.size())) draw(image.cairo(), shape, {}, image.size());
  cairo_surface_flush(surface);
}

void draw_scene(cairo_t* cairo, const Scene& scene, const Camera& camera, Point size,
                const std::function<void(const Shape&)>& divert_text) {
  const auto draw_shape = [&](Shape shape, const Camera& through) {
    if (shape.kind != Shape::Kind::text || !divert_text) {
      draw(cairo, shape, through, size);
      return;
    }
    shape.points = {through.to_screen(shape.points.front())};
    shape.size *= through.scale;
    divert_text(shape);
  };
  const bool as_pixels = is_crowded(scene);
  draw(cairo, Shape{Shape::Kind::box, {{}, size}, scene.background}, {}, size);
  if (as_pixels) draw_as_pixels(cairo, scene, camera, size);
  for (const Scene::Item& item : scene.items) {
    const auto* shape = std::get_if<Shape>(&item);
    if (shape != nullptr && (!as_pixels || shape->kind == Shape::Kind::text)) draw_shape(*shape, camera);
    if (shape != nullptr || as_pixels) continue;
    if (const auto* markers = std::get_if<Markers>(&item)) {
      for (Marker marker : *markers) {
        marker.size = std::max(marker.size, least_marker(scene, size) / camera.scale);
        draw(cairo, marker, camera, size);
      }
    } else {
      draw_with_cairo(cairo, item, camera, size);
    }
  }
  for (const Shape& shape : caption_of(scene, size)) draw_shape(shape, {});
}

}  // namespace ruletick::viz
