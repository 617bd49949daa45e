#include <fmt/core.h>

#include "viz/charts/charts.hpp"
#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

constexpr Point plot_size{880, 140};
constexpr Point plot_pitch{980, 250};

/// The middle of the highest stretch.
double peak_of(const std::vector<fuzzy::Point>& curve) {
  const auto first = std::ranges::max_element(curve, {}, &fuzzy::Point::y);
  const auto end = std::find_if(first, curve.end(), [&](fuzzy::Point point) { return point.y < first->y; });
  return (first->x + std::prev(end)->x) / 2;
}

/// Names stand over their peaks, on a second line where the first is taken.
class TermLabels {
 public:
  explicit TermLabels(const Rect& area) : area_(area) {}

  void add(Scene& scene, double x, const std::string& name, Colour colour) {
    const std::string text = shortened(printable(name), 14);
    const double half = (label_font * text_width(text) / 2) + 4;
    x = std::clamp(x, area_.low.x + half - 4, area_.high.x - half + 4);
    for (const double y : {area_.low.y - 13, area_.low.y - 31}) {
      const Rect room{{x - half, y}, {x + half, y}};
      if (std::ranges::any_of(taken_, [&](const Rect& other) { return other.meets(room); })) continue;
      taken_.push_back(room);
      scene.text({x, y}, label_font, colour.towards(colours::ink, 0.35), text);
      return;
    }
  }

 private:
  Rect area_;
  std::vector<Rect> taken_;
};

void draw_terms(Scene& scene, const fuzzy::RuleBase& base, fuzzy::VariableId id, const Axes& axes) {
  const fuzzy::Variable& variable = base.variables[id];
  TermLabels labels(axes.area);
  std::size_t formulas = 0;
  for (const fuzzy::TermId term : variable.terms.ids()) {
    const Colour colour = colours::on_paper.at(index(term) % (colours::on_paper.size() - 1));
    std::vector<fuzzy::Point> curve = membership_curve(base, {id, term});
    if (const auto& form = variable.terms[term].linear; curve.empty() && form && form->coefficients.empty())
      curve = {{form->constant, 0}, {form->constant, 1}};
    formulas += curve.empty() ? 1 : 0;
    if (curve.empty()) continue;
    axes.fill(scene, curve, colour.faded(0.13));
    axes.stroke(scene, curve, 2.5, colour);
    labels.add(scene, axes.at(peak_of(curve), 0).x, variable.terms[term].name, colour);
  }
  if (formulas > 0)
    scene.text(axes.area.centre(), label_font, colours::faint_ink,
               fmt::format("{} of its terms are formulas of the inputs", formulas));
}

}  // namespace

void Chart::add_handle(const fuzzy::RuleBase& base, fuzzy::VariableId variable, const Axes& axes) {
  if (const auto input = std::ranges::find(base.inputs, variable); input != base.inputs.end())
    handles.push_back({axes, static_cast<std::size_t>(input - base.inputs.begin())});
}

Chart sets_chart(const fuzzy::RuleBase& base, const sims::Explanation* told) {
  Chart chart;
  const auto columns = static_cast<std::size_t>(
      std::max(1.0, std::round(std::sqrt(static_cast<double>(base.variables.size()) / 2.2))));
  std::vector<fuzzy::VariableId> order;
  std::ranges::copy(base.variables.ids(), std::back_inserter(order));
  std::ranges::stable_sort(order, {}, [&](fuzzy::VariableId id) { return base.variables[id].kind; });
  for (std::size_t place = 0; place < order.size(); ++place) {
    const fuzzy::VariableId id = order[place];
    const fuzzy::Variable& variable = base.variables[id];
    const std::size_t row = place / columns;
    const Point corner{plot_pitch.x * static_cast<double>(place % columns),
                       plot_pitch.y * static_cast<double>(row)};
    const Axes axes{{corner, corner + plot_size}, Range::of(variable), {}};
    const double value = told != nullptr ? told->variables[id].value.value_or(NAN) : NAN;
    const std::string heading = name_of(variable) + (std::isnan(value) ? "" : " = " + short_number(value));
    chart.scene.text(corner - Point{0, 54}, heading_font, colours::ink, heading, Shape::Align::left);
    chart.scene.text(corner + Point{plot_size.x, -54}, label_font, colours::faint_ink,
                     variable.kind == fuzzy::Variable::Kind::output ? "output" : "input",
                     Shape::Align::right);
    axes.draw(chart.scene, 2);
    draw_terms(chart.scene, base, id, axes);
    if (!std::isnan(value)) chart.scene.line({axes.at(value, 0), axes.at(value, 1)}, 2, colours::ink);
    chart.add_handle(base, id, axes);
    chart.scene.bounds =
        chart.scene.bounds.with({corner - Point{60, 90}, corner + plot_size + Point{40, 45}});
  }
  return chart;
}

}  // namespace ruletick::viz
