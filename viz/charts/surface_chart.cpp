#include <numbers>

#include "viz/charts/charts.hpp"

namespace ruletick::viz {
namespace {

constexpr double box_height = 0.62;  // Its floor is 1 by 1.
constexpr int mesh_lines = 12;

/// A place in the box: each part runs from 0 to 1.
struct Spot {
  double x;
  double y;
  double z;
};

/// A parallel projection. Facets are painted from the back to the front.
class Surface {
 public:
  Surface(Scene& scene, Viewpoint viewpoint)
      : scene_(&scene),
        right_{std::cos(viewpoint.turn), -std::sin(viewpoint.turn)},
        away_{-right_.y, right_.x},
        tilt_(viewpoint.tilt),
        back_{away_.x > 0 ? 1.0 : 0.0, away_.y > 0 ? 1.0 : 0.0} {}

  [[nodiscard]] Point project(Spot spot) const {
    constexpr Point middle{510, 385};
    const double rise = (depth(spot) * std::sin(tilt_)) + ((spot.z - 0.5) * box_height * std::cos(tilt_));
    const double scale =
        std::min(490.0, 590 / ((std::numbers::sqrt2 * std::sin(tilt_)) + (box_height * std::cos(tilt_))));
    return middle + (scale * Point{along(right_, spot), -rise});
  }

  /// The floor and the two far walls, with their lines and numbers.
  void draw_box(const Range& x, const Range& y, const Range& z, const std::string& x_name,
                const std::string& y_name) {
    scene_->polygon({project({0, 0, 0}), project({1, 0, 0}), project({1, 1, 0}), project({0, 1, 0})},
                    rgb(0xEFECE4));
    scene_->polygon({project({back_.x, 0, 0}), project({back_.x, 1, 0}), project({back_.x, 1, 1}),
                     project({back_.x, 0, 1})},
                    colours::white);
    scene_->polygon({project({0, back_.y, 0}), project({1, back_.y, 0}), project({1, back_.y, 1}),
                     project({0, back_.y, 1})},
                    colours::white);
    draw_floor_axis(x, x_name, back_.y,
                    [](double share, double other, double height) { return Spot{share, other, height}; });
    draw_floor_axis(y, y_name, back_.x,
                    [](double share, double other, double height) { return Spot{other, share, height}; });
    for (const double tick : z.ticks()) {
      const double height = z.share_of(tick);
      const std::array ends{project({1 - back_.x, back_.y, height}), project({back_.x, 1 - back_.y, height})};
      scene_->line({ends[0], project({back_.x, back_.y, height}), ends[1]}, 1, rule_colour);
      scene_->text(std::ranges::min(ends) - Point{10, 0}, label_font, colours::faint_ink,
                   short_number(tick, 6), Shape::Align::right);
    }
  }

  void draw_facets(const Samples& samples) {
    const int count = samples.side - 1;
    const int stride = std::max(1, count / mesh_lines);
    for (int i = 0; i < count * count; ++i) {
      const int column = back_.x > 0 ? count - 1 - (i % count) : i % count;
      const int row = back_.y > 0 ? count - 1 - (i / count) : i / count;
      const auto corner = [&](int across, int up) {
        const double value = samples.at(column + across, row + up);
        return Spot{1.0 * (column + across) / count, 1.0 * (row + up) / count,
                    std::isnan(value) ? value : samples.range.share_of(value)};
      };
      draw_facet(
          {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)},
          {row % stride == 0, (column + 1) % stride == 0, (row + 1) % stride == 0, column % stride == 0});
    }
  }

 private:
  static double along(Point direction, Spot spot) {
    return (direction.x * (spot.x - 0.5)) + (direction.y * (spot.y - 0.5));
  }
  [[nodiscard]] double depth(Spot spot) const { return along(away_, spot); }

  /// `spot` takes the share of this axis, of the other, and of the height. The other's wall is at `wall`.
  void draw_floor_axis(const Range& range, const std::string& name, double wall,
                       Spot (*spot)(double, double, double)) {
    const auto outside = [&](double share, double distance) {
      const Point edge = project(spot(share, 1 - wall, 0));
      const Point out = edge - project(spot(share, wall, 0));
      return edge + ((distance / out.length()) * out) + Point{0, 6};
    };
    for (const double tick : range.ticks()) {
      const double share = range.share_of(tick);
      scene_->line(
          {project(spot(share, 1 - wall, 0)), project(spot(share, wall, 0)), project(spot(share, wall, 1))},
          1, rule_colour);
      scene_->text(outside(share, 22), label_font, colours::faint_ink, short_number(tick, 6));
    }
    scene_->text(outside(0.5, 72) + Point{0, 10}, 16, colours::ink, name);
  }

  /// Lit from the viewer's upper left.
  [[nodiscard]] Colour shade(const std::array<Spot, 4>& corners) const {
    const auto [a, b, c, d] = corners;
    const Point slope =
        (box_height / (2 * (b.x - a.x))) * Point{b.z + c.z - a.z - d.z, c.z + d.z - a.z - b.z};
    const Point towards_light = (-0.45 * right_) - (0.35 * away_);
    const double light = (0.82 - (slope.x * towards_light.x) - (slope.y * towards_light.y)) /
                         std::hypot(slope.x, slope.y, 1.0);
    return heat_colour((a.z + b.z + c.z + d.z) / 4).towards(rgb(0), 0.5 * (1 - std::clamp(light, 0.0, 1.0)));
  }

  void draw_facet(std::array<Spot, 4> corners, const std::array<bool, 4>& is_mesh) {
    const bool has_values = std::ranges::none_of(corners, [](Spot spot) { return std::isnan(spot.z); });
    std::vector<Point> points;
    points.reserve(corners.size());
    for (const Spot spot : corners) points.push_back(project({spot.x, spot.y, has_values ? spot.z : 0}));
    const Colour colour = has_values ? shade(corners) : no_value_colour;
    // Facets overlap a little, or the ground would shine through their soft edges.
    const Point centre = 0.25 * (points[0] + points[1] + points[2] + points[3]);
    for (Point& point : scene_->polygon(points, colour).points)
      point = point + Point{std::copysign(0.55, point.x - centre.x), std::copysign(0.55, point.y - centre.y)};
    for (std::size_t edge = 0; edge < 4 && has_values; ++edge) {
      if (is_mesh.at(edge))
        scene_->line({points[edge], points[(edge + 1) % 4]}, 0.9, colour.towards(rgb(0), 0.3));
    }
  }

  Scene* scene_;
  Point right_;  ///< Directions on the floor.
  Point away_;
  double tilt_;
  Point back_;  ///< The floor's farthest corner.
};

}  // namespace

Chart surface_chart(const sims::Controller& controller, const Slice& slice, const Samples& samples,
                    std::optional<double> mark, Viewpoint viewpoint) {
  Chart chart{slice_scene(controller, slice, samples, mark)};
  const Range x = Range::of(controller.input(slice.across));
  const Range y = Range::of(controller.input(slice.up));
  Surface surface(chart.scene, viewpoint);
  surface.draw_box(x, y, samples.range, name_of(controller.input(slice.across)),
                   name_of(controller.input(slice.up)));
  surface.draw_facets(samples);
  if (mark && !std::isnan(*mark))
    mark_point(chart.scene,
               surface.project({x.share_of(slice.point[slice.across]), y.share_of(slice.point[slice.up]),
                                samples.range.share_of(*mark)}));
  return chart;
}

}  // namespace ruletick::viz
