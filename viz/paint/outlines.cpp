#include "viz/paint/outlines.hpp"

#include <numbers>

#include "gdl/topology.hpp"
#include "viz/paint/image.hpp"

namespace ruletick::viz {
namespace {

using std::numbers::pi;

// Cairo's coordinates have 24 bits before the point, and FreeType refuses huge glyphs.
constexpr double farthest = 1 << 21;
constexpr double largest_font = 4000;

Point clamped(Point p) {
  return {std::clamp(p.x, -farthest, farthest), std::clamp(p.y, -farthest, farthest)};
}

void trace_points(cairo_t* cairo, std::span<const Point> points) {
  for (const Point point : points) cairo_line_to(cairo, point.x, point.y);
}

void trace_box(cairo_t* cairo, const Rect& area, double rounding) {
  const double radius = std::min({rounding, area.size().x / 2, area.size().y / 2});
  const auto [low, high] = area.grown(-radius);
  double angle = 0;
  for (const Point corner : {high, Point{low.x, high.y}, low, Point{high.x, low.y}}) {
    if (radius > 0) cairo_arc(cairo, corner.x, corner.y, radius, angle, angle + (pi / 2));
    if (radius <= 0) cairo_line_to(cairo, corner.x, corner.y);
    angle += pi / 2;
  }
}

/// One outline, so that a translucent arrow has no darker seam.
void trace_arrow(cairo_t* cairo, Point from, Point to, double width) {
  const double length = (to - from).length();
  if (length == 0) return;
  const Point along = (1 / length) * (to - from);
  const double head = std::min(3 * width, 0.7 * length);
  const Point neck = to - (head * along);
  const Point across{-along.y, along.x};
  const Point shaft = (width / 2) * across;
  const Point barb = std::max(0.55 * head, width / 2) * across;
  trace_points(cairo, std::array{from + shaft, neck + shaft, neck + barb, to, neck - barb, neck - shaft,
                                 from - shaft});
}

void show_text(cairo_t* cairo, const Shape& shape, Point at, double size) {
  if (size < 1 || size > largest_font) return;
  cairo_set_font_size(cairo, size);
  cairo_move_to(cairo, at.x - (0.5 * size * text_width(shape.text) * static_cast<double>(shape.align)),
                at.y + (baseline * size));
  cairo_show_text(cairo, shape.text.c_str());
  cairo_new_path(cairo);
}

}  // namespace

void set_colour(cairo_t* cairo, Colour colour) {
  cairo_set_source_rgba(cairo, colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0,
                        colour.alpha / 255.0);
}

void draw(cairo_t* cairo, const Shape& shape, const Camera& camera, Point size) {
  if (shape.colour.alpha == 0 || !shape.bounds().meets(camera.sight(size))) return;
  std::vector<Point> points;
  points.reserve(shape.points.size());
  for (const Point point : shape.points) points.push_back(clamped(camera.to_screen(point)));
  const double radius = std::clamp(shape.size * camera.scale, 0.0, farthest);
  const double width = std::clamp(shape.width * camera.scale, 0.0, farthest);
  set_colour(cairo, shape.colour);
  switch (shape.kind) {
    case Shape::Kind::disc:
    case Shape::Kind::ring:
      cairo_arc(cairo, points[0].x, points[0].y, radius, 0, 2 * pi);
      break;
    case Shape::Kind::line:
    case Shape::Kind::polygon:
      trace_points(cairo, points);
      break;
    case Shape::Kind::arrow:
      trace_arrow(cairo, points[0], points[1], width);
      break;
    case Shape::Kind::box:
      trace_box(cairo, Rect::between(points[0], points[1]), radius);
      break;
    case Shape::Kind::text:
      show_text(cairo, shape, points[0], radius);
      return;
  }
  if (shape.kind != Shape::Kind::ring && shape.kind != Shape::Kind::line) {
    cairo_fill(cairo);
    return;
  }
  cairo_set_line_width(cairo, width);
  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke(cairo);
}

void draw(cairo_t* cairo, const Marker& marker, const Camera& camera, Point size) {
  const double half = marker.size / 2;
  if (marker.heading == Point{}) {
    draw(cairo, Shape{Shape::Kind::disc, {marker.at}, marker.colour, half}, camera, size);
    return;
  }
  const Point along = (half / marker.heading.length()) * marker.heading;
  const Point across = 0.62 * Point{-along.y, along.x};
  const Point tail = marker.at - (0.78 * along);
  draw(cairo,
       Shape{Shape::Kind::polygon,
             {marker.at + along, tail + across, marker.at - (0.42 * along), tail - across},
             marker.colour},
       camera, size);
}

reasoner::Box cells_in(const Rect& sight) {
  const auto whole = [](double value) {
    constexpr double beyond = 2.0 * gdl::max_coordinate;
    return static_cast<std::int64_t>(std::floor(std::clamp(value, -beyond, beyond)));
  };
  const reasoner::Cell first{whole(sight.low.x), whole(sight.low.y)};
  return {first.x, first.y, whole(sight.high.x) + 1 - first.x, whole(sight.high.y) + 1 - first.y};
}

void draw(cairo_t* cairo, const Cells& cells, const Camera& camera, Point size) {
  const double gap = cell_gap(camera.scale);
  const auto add_word = [&](reasoner::Cell at, std::uint64_t word) {
    while (word != 0) {
      const int first = std::countr_zero(word);
      const int run = gap > 0 ? 1 : std::countr_one(word >> first);
      const Point corner = camera.to_screen({static_cast<double>(at.x + first), static_cast<double>(at.y)});
      cairo_rectangle(cairo, corner.x + gap, corner.y + gap, (run * camera.scale) - gap, camera.scale - gap);
      word &= ~std::uint64_t{1} << (first + run - 1);
    }
  };
  cells.cells->for_each_word(add_word, cells_in(camera.sight(size)));
  set_colour(cairo, cells.colour);
  cairo_fill(cairo);
}

void draw(cairo_t* cairo, const Mesh& mesh, const Camera& camera, Point size) {
  const double gap = cell_gap(camera.scale);
  if (gap == 0) return;
  const auto [low, high] = rect_of(cells_in(camera.sight(size)));
  const Point first{std::max(low.x, mesh.area.low.x), std::max(low.y, mesh.area.low.y)};
  const Point count = Point{std::min(high.x, mesh.area.high.x), std::min(high.y, mesh.area.high.y)} - first;
  if (count.x <= 0 || count.y <= 0) return;
  const Point corner = camera.to_screen(first);
  const auto along = [&](double start, double cells) { return std::round(start + (cells * camera.scale)); };
  const Point from{along(corner.x, 0), along(corner.y, 0)};
  const Point span = Point{along(corner.x, count.x), along(corner.y, count.y)} - from;
  set_colour(cairo, mesh.colour);
  // Lines that cross would send Cairo down its slow path.
  for (int i = 0; i <= count.x; ++i) cairo_rectangle(cairo, along(corner.x, i), from.y, gap, span.y);
  cairo_fill(cairo);
  for (int i = 0; i <= count.y; ++i) cairo_rectangle(cairo, from.x, along(corner.y, i), span.x, gap);
  cairo_fill(cairo);
}

void draw(cairo_t* cairo, const Raster& raster, const Camera& camera, Point /*size*/) {
  const Image image(raster.columns, static_cast<int>(raster.pixels.size()) / raster.columns);
  std::ranges::transform(raster.pixels, image.pixels().begin(), pixel_of);
  cairo_surface_mark_dirty(cairo_get_target(image.cairo()));
  const Point corner = camera.to_screen(raster.area.low);
  const Point span = camera.scale * raster.area.size();
  cairo_save(cairo);
  cairo_rectangle(cairo, corner.x, corner.y, span.x, span.y);
  cairo_translate(cairo, corner.x, corner.y);
  cairo_scale(cairo, span.x / std::max(image.width() - 1, 1), span.y / std::max(image.height() - 1, 1));
  cairo_set_source_surface(cairo, cairo_get_target(image.cairo()), -0.5, -0.5);
  cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
  cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_BILINEAR);
  cairo_fill(cairo);
  cairo_restore(cairo);
}

std::vector<Shape> caption_of(const Scene& scene, Point size) {
  if (scene.caption.empty()) return {};
  const double font = std::max(11.0, std::min(size.y / 30, size.x / 40));
  const Point corner{font, font};
  const Point plate{font * (text_width(scene.caption) + 1.6), 2 * font};
  const Colour ink = scene.background.ink();
  return {{Shape::Kind::box, {corner, corner + plate}, scene.background.towards(ink, 0.1).faded(0.85), font},
          {Shape::Kind::text, {corner + (0.5 * plate)}, ink, font, 0, scene.caption}};
}

}  // namespace ruletick::viz
