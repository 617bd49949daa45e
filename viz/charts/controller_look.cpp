#include "viz/charts/controller_look.hpp"

#include "viz/looks/view_rules.hpp"

namespace ruletick::viz {

ChartChoice::ChartChoice(const sims::Controller& controller) {
  for (std::size_t i = 0; i < controller.rules().inputs.size(); ++i)
    slice.point.push_back(Range::of(controller.input(i)).at(0.5));
  if (slice.point.size() < 2) slice.up = 0;
}

std::vector<std::string> ControllerLook::files() const { return files_of(controller_.program()); }

/// Turning a surface, or moving the point along it, needs no new samples.
const Samples& ControllerLook::samples(Slice slice, int side) {
  slice.point[slice.across] = slice.point[slice.up] = 0;
  if (!samples_ || samples_->side != side || sampled_ != slice) samples_ = Samples(controller_, slice, side);
  sampled_ = std::move(slice);
  return *samples_;
}

Chart ControllerLook::draw_slice(const ChartChoice& choice) {
  const Slice& slice = choice.slice;
  std::optional<double> mark;
  if (choice.marks_point) {
    std::vector<double> results(controller_.rules().outputs.size());
    controller_.evaluate(slice.point, results);
    mark = results[slice.output];
  }
  if (slice.across == slice.up) return curve_chart(controller_, slice, samples(slice, 601), mark);
  if (choice.kind == ChartKind::heat)
    return heat_chart(controller_, slice, samples(slice, choice.is_rough ? 25 : 121), mark);
  return surface_chart(controller_, slice, samples(slice, choice.is_rough ? 25 : 49), mark, choice.viewpoint);
}

Chart ControllerLook::draw(const ChartChoice& choice) {
  Chart chart;
  if (choice.kind == ChartKind::sets) {
    const sims::Explanation told = controller_.explain(choice.slice.point);
    chart = sets_chart(controller_.rules(), choice.marks_point ? &told : nullptr);
  } else if (choice.kind == ChartKind::rules || choice.slice.point.empty()) {
    chart = rules_chart(controller_.rules(), controller_.explain(choice.slice.point));
  } else {
    chart = draw_slice(choice);
  }
  chart.scene.title = title_of(controller_.program());
  return chart;
}

}  // namespace ruletick::viz
