#include <fmt/core.h>

#include "viz/charts/charts.hpp"
#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

constexpr Rect slice_bounds{{0, 0}, {1000, 740}};

/// Marching squares, over the squares whose corners all have values.
void draw_contour(Scene& scene, const Axes& axes, const Samples& samples, double level) {
  constexpr std::array<std::array<int, 2>, 5> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
  const double last = samples.side - 1;
  for (int i = 0; i < (samples.side - 1) * (samples.side - 1); ++i) {
    const int column = i % (samples.side - 1);
    const int row = i / (samples.side - 1);
    std::vector<Point> crossings;
    double sum = 0;
    for (std::size_t edge = 0; edge < 4; ++edge) {
      const auto [x0, y0] = corners.at(edge);
      const auto [x1, y1] = corners.at(edge + 1);
      const double from = samples.at(column + x0, row + y0);
      const double to = samples.at(column + x1, row + y1);
      sum += from;
      if ((from < level) == (to < level)) continue;
      const double share = (level - from) / (to - from);
      crossings.push_back(axes.at(axes.x.at((column + std::lerp(x0, x1, share)) / last),
                                  axes.y.at((row + std::lerp(y0, y1, share)) / last)));
    }
    for (std::size_t k = 0; k + 1 < crossings.size() && !std::isnan(sum); k += 2)
      scene.line({crossings[k], crossings[k + 1]}, 1.1,
                 heat_colour(samples.range.share_of(level)).towards(colours::white, 0.6));
  }
}

void draw_colour_bar(Scene& scene, const Rect& area, const Range& range) {
  constexpr int steps = 64;
  Raster bar{area, 1};
  for (int i = steps; i-- > 0;) bar.pixels.push_back(heat_colour(i / (steps - 1.0)));
  scene.items.emplace_back(std::move(bar));
  const Axes axes{area, {}, range};
  for (const double tick : range.ticks(8))
    scene.text(axes.at(1, tick) + Point{8, 0}, label_font, colours::faint_ink, short_number(tick, 6),
               Shape::Align::left);
}

void name_axes(Scene& scene, const Axes& axes, const std::string& across, const std::string& up) {
  scene.text({axes.area.centre().x, axes.area.high.y + 44}, 16, colours::ink, across);
  scene.text(axes.area.low - Point{40, 20}, 16, colours::ink, up, Shape::Align::left);
}

}  // namespace

Samples::Samples(sims::Controller& controller, const Slice& slice, int points) : side(points) {
  const auto count = static_cast<std::size_t>(slice.across == slice.up ? side : side * side);
  std::vector<std::vector<double>> inputs;
  inputs.reserve(slice.point.size());
  for (const double value : slice.point) inputs.emplace_back(count, value);
  for (std::size_t i = 0; i < count; ++i) {
    const auto along = [&](std::size_t input, std::size_t step) {
      inputs[input][i] = Range::of(controller.input(input)).at(static_cast<double>(step) / (side - 1));
    };
    along(slice.up, i / side);
    along(slice.across, i % side);
  }
  std::vector outputs(controller.rules().outputs.size(), std::vector<double>(count));
  controller.evaluate_columns(std::vector<std::span<const double>>(inputs.begin(), inputs.end()),
                              std::vector<std::span<double>>(outputs.begin(), outputs.end()));
  values = std::move(outputs[slice.output]);
  range = {Rect::far, -Rect::far};
  for (const double value : values) range = {std::fmin(range.low, value), std::fmax(range.high, value)};
  // Rounding errors on a level surface are not to look like mountains.
  const Range declared = Range::of(controller.output(slice.output));
  const double margin = (declared.high - declared.low) / 10;
  if (range.low > range.high) range = declared;
  if (range.high - range.low < 1e-6 * margin) range = {range.low - margin, range.high + margin};
}

Scene slice_scene(const sims::Controller& controller, const Slice& slice, const Samples& samples,
                  std::optional<double> mark) {
  Scene scene{.bounds = slice_bounds};
  const auto has_no_value = [](double value) { return std::isnan(value); };
  std::string heading = name_of(controller.output(slice.output));
  if (mark) heading += has_no_value(*mark) ? " has no value" : " = " + short_number(*mark, 6);
  std::string where;
  for (std::size_t i = 0; i < slice.point.size(); ++i) {
    if (mark || (i != slice.across && i != slice.up))
      where += fmt::format("{} {} = {}", where.empty() ? "at" : ",", name_of(controller.input(i)),
                           short_number(slice.point[i], 6));
  }
  scene.text({36, 36}, 22, colours::ink, shortened(heading, 34), Shape::Align::left);
  scene.text({36, 64}, label_font, colours::faint_ink, shortened(where, 66), Shape::Align::left);
  if (std::ranges::any_of(samples.values, has_no_value)) {
    scene.box({{870, 28}, {886, 44}}, 3, no_value_colour);
    scene.text({894, 36}, label_font, colours::faint_ink, "no value", Shape::Align::left);
  }
  return scene;
}

Chart curve_chart(const sims::Controller& controller, const Slice& slice, const Samples& samples,
                  std::optional<double> mark) {
  Chart chart{slice_scene(controller, slice, samples, mark)};
  const double margin = (samples.range.high - samples.range.low) / 20;
  const Axes axes{{{100, 125}, {950, 660}},
                  Range::of(controller.input(slice.across)),
                  {samples.range.low - margin, samples.range.high + margin}};
  axes.draw(chart.scene);
  const auto place = [&](double i) { return axes.x.at(i / (samples.side - 1)); };
  for (int first = 0, end = 0; first < samples.side; first = end) {
    const bool is_gap = std::isnan(samples.values[first]);
    std::vector<fuzzy::Point> stretch;
    for (; end < samples.side && std::isnan(samples.values[end]) == is_gap; ++end)
      stretch.push_back({place(end), samples.values[end]});
    if (is_gap)
      chart.scene.box({axes.at(place(first - 0.5), axes.y.high), axes.at(place(end - 0.5), axes.y.low)}, 0,
                      no_value_colour);
    if (!is_gap) axes.stroke(chart.scene, stretch, 3.5, colours::blue);
  }
  if (mark && !std::isnan(*mark)) mark_point(chart.scene, axes.at(slice.point[slice.across], *mark));
  name_axes(chart.scene, axes, name_of(controller.input(slice.across)),
            name_of(controller.output(slice.output)));
  chart.handles.push_back({axes, slice.across});
  return chart;
}

Chart heat_chart(const sims::Controller& controller, const Slice& slice, const Samples& samples,
                 std::optional<double> mark) {
  Chart chart{slice_scene(controller, slice, samples, mark)};
  const Axes axes{{{100, 125}, {850, 660}},
                  Range::of(controller.input(slice.across)),
                  Range::of(controller.input(slice.up))};
  Raster map{axes.area, samples.side};
  for (int row = samples.side; row-- > 0;) {
    for (int column = 0; column < samples.side; ++column) {
      const double value = samples.at(column, row);
      map.pixels.push_back(std::isnan(value) ? no_value_colour : heat_colour(samples.range.share_of(value)));
    }
  }
  chart.scene.items.emplace_back(std::move(map));
  // A level a hair off the round number keeps a plateau at that very height free of specks.
  const double hair = 1e-7 * (samples.range.high - samples.range.low);
  for (const double level : samples.range.ticks(8)) {
    if (level > samples.range.low + hair) draw_contour(chart.scene, axes, samples, level - hair);
  }
  axes.label(chart.scene);
  draw_colour_bar(chart.scene, {{880, axes.area.low.y}, {902, axes.area.high.y}}, samples.range);
  if (mark) mark_point(chart.scene, axes.at(slice.point[slice.across], slice.point[slice.up]));
  name_axes(chart.scene, axes, name_of(controller.input(slice.across)), name_of(controller.input(slice.up)));
  chart.handles.push_back({axes, slice.across, slice.up});
  return chart;
}

}  // namespace ruletick::viz
