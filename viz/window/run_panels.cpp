#include "viz/window/run_panels.hpp"

#include <fmt/format.h>

#include "viz/window/widgets.hpp"

namespace ruletick::viz {
namespace {

constexpr std::size_t most_counts = 6;
/// A change that takes longer waits until the slider is let go.
constexpr Seconds quick_change(0.15);

std::string spaced(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string number_text(double value) {
  const bool is_whole = value == std::floor(value) && std::abs(value) < 1e15;
  return is_whole ? fmt::format("{}{}", value < 0 ? "−" : "",
                                fmt::group_digits(static_cast<std::uint64_t>(std::abs(value))))
                  : fmt::format("{:.4g}", value);
}

void draw_curves(const Plot& plot, const Rect& area, std::uint64_t now) {
  Rect range{{static_cast<double>(plot.samples().front().tick), 0},
             {static_cast<double>(plot.samples().back().tick), 0}};
  for (const Plot::Sample& sample : plot.samples()) {
    for (const double value : sample.values) range = range.with({{range.low.x, value}, {range.low.x, value}});
  }
  const Point span{std::max(range.size().x, 1.0), range.size().y > 0 ? range.size().y : 1};
  const auto at = [&](std::uint64_t tick, double value) {
    return vec({area.low.x + (area.size().x * (static_cast<double>(tick) - range.low.x) / span.x),
                area.high.y - (area.size().y * (value - range.low.y) / span.y)});
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const double value : {0.0, range.high.y})
    list.AddLine({vec(area.low).x, at(0, value).y}, {vec(area.high).x, at(0, value).y},
                 packed(theme::control));
  if (now >= plot.samples().front().tick && now < plot.samples().back().tick)
    list.AddLine(at(now, range.low.y), at(now, range.high.y), packed(theme::muted));
  for (std::size_t curve = 0; curve < plot.labels().size(); ++curve) {
    for (const Plot::Sample& sample : plot.samples())
      list.PathLineToMergeDuplicate(at(sample.tick, sample.values[curve]));
    list.PathStroke(packed(colours::on_night.at(curve)), ImDrawFlags_None, 0.1F * em(1));
  }
  const auto note = [&](Point corner, const std::string& text) {
    list.AddText(font_of(Font::small), em(0.75F), vec(corner), packed(theme::muted), text.c_str());
  };
  note(area.low - Point{0, em(1)}, number_text(range.high.y));
  note({area.low.x, area.high.y + em(0.1F)},
       fmt::format("{}    ticks {} to {}", number_text(range.low.y), number_text(range.low.x),
                   number_text(range.high.x)));
}

/// A range of several orders of magnitude gives each of them an equal part of the slider. Such a range is
/// often of a count, and a world thousands of times as large would take minutes for a tick, so the slider
/// stops short.
struct SliderScale {
  double least;
  double most;
  double knee;  ///< Below it the scale is about linear.

  SliderScale(double from, double to, double value) : least(from), most(to), knee(to - from) {
    constexpr double lopsided = 30;
    if (to >= 10'000 && from >= 0) most = std::min(to, std::max(lopsided * value, 100.0));
    if (most <= least) most = to;
    if (from > 0 && to > lopsided * from) knee = from;
    if (from == 0 && value > 0 && to > lopsided * value) knee = to >= 1000 ? 1 : to / 1e6;
  }
  [[nodiscard]] double share_of(double value) const {
    return std::min(1.0, std::log1p((value - least) / knee) / std::log1p((most - least) / knee));
  }
  [[nodiscard]] double value_at(double share) const {
    return least + (knee * std::expm1(share * std::log1p((most - least) / knee)));
  }
};

}  // namespace

void show_fluent_counts(LiveRun& run) {
  const auto& families = run.program().declarations.families;
  for (const gdl::FamilyId id : families.ids() | std::views::take(most_counts)) {
    const std::uint64_t count = count_of(run.simulation(), run.grid(), id);
    const bool is_value = families[id].kind == gdl::Family::Kind::plain && count == 1 &&
                          run.program().relations[families[id].now].arity == 1;
    const gdl::Term value = is_value ? run.simulation().facts(families[id].now).cells().front()
                                     : gdl::Term(static_cast<double>(count));
    label(spaced(families[id].name), theme::muted);
    label_at_right(value.is_number() ? number_text(value.number()) : run.program().terms->text(value));
  }
}

void show_plot(LiveRun& run) {
  const std::vector<std::string> names = Plot::choices(run.program());
  section("Plot");
  const std::optional<Plot>& plot = run.plot();
  if (const auto picked = choice("##plot", plot ? plot->name() : "", names)) run.choose_plot(names[*picked]);
  run.update_plot();
  const Point corner = point(ImGui::GetCursorScreenPos());
  const Rect area{corner, corner + Point{ImGui::GetContentRegionAvail().x, em(6.5F)}};
  ImGui::Dummy(vec(area.size()));
  ImGui::GetWindowDrawList()->AddRectFilled(vec(area.low), vec(area.high), packed(theme::well),
                                            ImGui::GetStyle().FrameRounding);
  if (!plot || plot->samples().empty()) return;
  const Point inset{em(0.5F), em(1.25F)};
  draw_curves(*plot, {area.low + inset, area.high - inset}, run.tick());
  auto shown = std::ranges::lower_bound(plot->samples(), run.tick(), {}, &Plot::Sample::tick);
  if (shown == plot->samples().end()) --shown;
  for (std::size_t curve = 0; curve < plot->labels().size(); ++curve) {
    label(spaced(plot->labels()[curve]), colours::on_night.at(curve));
    label_at_right(number_text(shown->values[curve]));
  }
}

void ParameterPanel::show_slider(LiveRun& run, const gdl::Parameter& parameter, double least, double most) {
  // The scale goes by the value that the parameter had at first, so that it stays put under the mouse.
  const double first = first_values_.try_emplace(parameter.name, parameter.value.number()).first->second;
  const SliderScale scale(least, most, first);
  const bool was_held = held_ && held_->first == parameter.name;
  double value = was_held ? held_->second : parameter.value.number();
  label_at_right(number_text(value));
  double share = scale.share_of(value);
  const bool is_held = slider("slider", share);
  if (is_held) {
    const auto is_whole = [](double number) { return number == std::floor(number); };
    const bool counts = is_whole(least) && is_whole(most) && is_whole(first) && most - least >= 12;
    value = std::strtod(fmt::format("{:.3g}", scale.value_at(share)).c_str(), nullptr);
    value = std::clamp(counts ? std::round(value) : value, least, most);
    held_ = {parameter.name, value};
  } else if (was_held) {
    held_.reset();
  }
  const bool is_due = is_held ? loading_ < quick_change && run.problem().empty() : was_held;
  if (is_due && value != parameter.value.number()) change_ = {parameter.name, fmt::to_string(value)};
}

void ParameterPanel::show(LiveRun& run) {
  const gdl::TermPool& terms = *run.program().terms;
  if (run.program().declarations.parameters.empty()) return;
  section("Parameters");
  for (const gdl::Parameter& parameter : run.program().declarations.parameters) {
    ImGui::PushID(parameter.name.c_str());
    const auto range = parameter.range;
    const bool slides = range && range->first < range->second;
    if (!slides) ImGui::AlignTextToFramePadding();
    label(spaced(parameter.name), theme::muted);
    if (!slides) ImGui::SameLine(std::max(em(9), ImGui::GetItemRectSize().x + em(1.6F)));
    std::string text = terms.text(parameter.value);
    if (slides) {
      show_slider(run, parameter, range->first, range->second);
    } else if (!parameter.choices.empty()) {
      std::vector<std::string> options;
      options.reserve(parameter.choices.size());
      for (const gdl::Term option : parameter.choices) options.push_back(terms.text(option));
      if (const auto picked = choice("##value", text, options)) change_ = {parameter.name, options[*picked]};
    } else {
      ImGui::SetNextItemWidth(-1);
      if (text_field("##value", text)) change_ = {parameter.name, text};
    }
    ImGui::PopID();
  }
  if (const auto change = std::exchange(change_, {})) {
    const Clock::time_point start = Clock::now();
    run.set_parameter(change->first, change->second);
    loading_ = Clock::now() - start;
  }
  ImGui::Spacing();
  if (button("Defaults", "Give the parameters their first values", run.has_own_parameters()))
    run.reset_parameters();
}

}  // namespace ruletick::viz
