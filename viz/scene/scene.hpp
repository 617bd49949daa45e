#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "reasoner/grid/bitmap.hpp"
#include "viz/scene/colour.hpp"
#include "viz/scene/geometry.hpp"

namespace ruletick::viz {

struct Shape {
  enum class Kind : std::uint8_t { disc, ring, line, arrow, box, polygon, text };
  enum class Align : std::uint8_t { left, centre, right };

  Kind kind = Kind::disc;
  std::vector<Point> points;
  Colour colour;
  double size = 0;   ///< A radius, also of a box's corners, or the size of a font.
  double width = 0;  ///< Of a stroke.
  std::string text;
  Align align = Align::centre;
  bool is_fleeting = false;  ///< It is a remark on one step, so it fades where a piece would slide.

  [[nodiscard]] Rect bounds() const;
  friend auto operator<=>(const Shape&, const Shape&) = default;
};

/// One of a crowd: a dart along its heading, or a dot if that is zero.
struct Marker {
  Point at;
  Point heading;
  double size = 0;  ///< The dart's length, or the dot's diameter.
  Colour colour;
};
using Markers = std::vector<Marker>;

/// The cell (x, y) is the unit square from that point.
struct Cells {
  std::shared_ptr<const reasoner::Bitmap> cells;
  Colour colour;
};

/// Lines between the cells, which show once those are large.
struct Mesh {
  Rect area;
  Colour colour;
};

/// Colours on a regular grid, row after row, whose outer points lie on the edges of the area. They blend.
struct Raster {
  Rect area;
  int columns = 0;
  std::vector<Colour> pixels;
};

/// A picture as data. The window and every kind of file are drawn from it.
struct Scene {
  using Item = std::variant<Shape, Markers, Cells, Mesh, Raster>;

  Rect bounds;                    ///< What a camera should show.
  bool has_fixed_bounds = false;  ///< They were declared, and do not follow what is drawn.
  Colour background = colours::paper;
  double least_marker = 0;  ///< As a share of the screen's mean side.
  std::vector<Item> items;  ///< Later ones cover earlier ones.
  std::string title;        ///< Of the game or the simulation, for a window or a page.
  std::string caption;      ///< It stays in a corner, whatever the camera does.

  /// The shape lasts until the next is added.
  Shape& add(Shape shape) { return std::get<Shape>(items.emplace_back(std::move(shape))); }
  Shape& disc(Point at, double radius, Colour colour) {
    return add({Shape::Kind::disc, {at}, colour, radius});
  }
  Shape& ring(Point at, double radius, double width, Colour colour) {
    return add({Shape::Kind::ring, {at}, colour, radius, width});
  }
  Shape& line(std::vector<Point> points, double width, Colour colour) {
    return add({Shape::Kind::line, std::move(points), colour, 0, width});
  }
  Shape& arrow(Point from, Point to, double width, Colour colour) {
    return add({Shape::Kind::arrow, {from, to}, colour, 0, width});
  }
  Shape& box(const Rect& area, double rounding, Colour colour) {
    return add({Shape::Kind::box, {area.low, area.high}, colour, rounding});
  }
  Shape& polygon(std::vector<Point> points, Colour colour) {
    return add({Shape::Kind::polygon, std::move(points), colour});
  }
  Shape& text(Point at, double size, Colour colour, std::string words,
              Shape::Align align = Shape::Align::centre) {
    return add({Shape::Kind::text, {at}, colour, size, 0, std::move(words), align});
  }

  /// Of all that it shows.
  [[nodiscard]] Rect extent() const;
};

Rect rect_of(const reasoner::Box& box);

/// The scene on its way from one step to another. A shape that has only moved slides, and others fade.
Scene tween(const Scene& from, const Scene& to, double progress);

}  // namespace ruletick::viz
