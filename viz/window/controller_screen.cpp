#include <numbers>

#include <fmt/core.h>

#include "viz/pictures/chart_pictures.hpp"
#include "viz/window/stage.hpp"
#include "viz/window/widgets.hpp"
#include "viz/window/windows.hpp"

namespace ruletick::viz {
namespace {

constexpr std::array chart_titles{"Surface", "Heat map", "Rules", "Sets"};
/// A chart that takes longer is drawn roughly while the mouse is held.
constexpr Seconds quick_chart(0.04);

class ControllerScreen final : public Screen {
 public:
  ControllerScreen(Window& window, ControllerSetup setup)
      : window_(&window), setup_(std::move(setup)), choice_(setup_.choice), stage_(window) {
    choice_.marks_point = true;
    for (const std::string& file : setup_.look.files()) watch_.add(file);
  }

  [[nodiscard]] std::string title() const override {
    std::string text = fmt::format("{} · {}", chart_.scene.title, chart_names.at(index(choice_.kind)));
    for (std::size_t i = 0; i < std::min<std::size_t>(results_.size(), 3); ++i)
      text += fmt::format(" · {} {}", name_of(controller().output(i)), result_text(i));
    return problem_.empty() ? text : text + " · error";
  }

  std::vector<Binding> bindings() override {
    std::vector<Binding> all;
    for (const ChartKind kind : first_ids<ChartKind>(chart_names.size()))
      all.push_back(
          {{std::to_string(index(kind) + 1)}, chart_titles.at(index(kind)), [=, this] { choose(kind); }});
    all.push_back({{"Drag"}, "Turn the surface, or set an input"});
    std::ranges::move(stage_.bindings(), std::back_inserter(all));
    all.push_back({{"Ctrl+S"}, "Save the chart", [this] { ask_to_save(); }});
    return all;
  }

  bool poll() override {
    return watch_.reload_if_changed([this] { reload(); }, problem_);
  }

  std::optional<double> frame(double /*seconds*/) override {
    Regions regions(true);
    regions.stage.high.y = regions.panel.high.y = regions.bar.high.y;
    if (banner(regions.stage, problem_)) problem_.clear();
    use(stage_.interact(regions.stage, false));
    region("panel", regions.panel, [&] { show_panel(); });
    dialog_.show("This chart as .png, .svg, .pdf or .gif", [&](const std::string& path) { save(path); });
    redraw();
    stage_.show(chart_.scene, chart_.scene.bounds);
    return std::nullopt;
  }

 private:
  [[nodiscard]] const sims::Controller& controller() const { return setup_.look.controller(); }
  [[nodiscard]] std::string result_text(std::size_t i) const {
    return std::isnan(results_[i]) ? "no value" : short_number(results_[i], 6);
  }

  void choose(ChartKind kind) {
    choice_.kind = kind;
    stage_.fit();
  }

  /// The inputs keep their values, and the axes their variables, where the new rules still have them.
  void reload() {
    ControllerLook look(
        sims::Controller::load(controller().program().source().name(), controller().program().settings));
    const sims::Controller& fresh = look.controller();
    Slice slice = ChartChoice(fresh).slice;
    for (std::size_t old = 0; old < choice_.slice.point.size(); ++old) {
      const std::optional<std::size_t> input = fresh.find_input(controller().input(old).name);
      if (!input) continue;
      slice.point[*input] =
          std::clamp(choice_.slice.point[old], fresh.input(*input).low, fresh.input(*input).high);
      if (old == choice_.slice.across) slice.across = *input;
      if (old == choice_.slice.up) slice.up = *input;
    }
    slice.output = fresh.find_output(controller().output(choice_.slice.output).name).value_or(0);
    setup_.look = std::move(look);
    choice_.slice = std::move(slice);
    for (const std::string& file : setup_.look.files()) watch_.add(file);
    problem_.clear();
    drawn_.reset();
    held_.reset();
    redraw();
  }

  void redraw() {
    choice_.is_rough = ImGui::IsAnyMouseDown() && drawing_ > quick_chart;
    if (std::exchange(drawn_, choice_) == choice_) return;
    const Clock::time_point start = Clock::now();
    results_.resize(controller().rules().outputs.size());
    try {
      setup_.look.controller().evaluate(choice_.slice.point, results_);
      chart_ = setup_.look.draw(choice_);
    } catch (const gdl::InputError& error) {
      problem_ = error.what();
      chart_.handles.clear();
    }
    if (!choice_.is_rough) drawing_ = Clock::now() - start;
  }

  /// To three digits of its range, as a person would type it.
  void set_input(std::size_t input, double share) {
    const Range range = Range::of(controller().input(input));
    const double grain = std::pow(10, std::floor(std::log10((range.high - range.low) / 100)));
    choice_.slice.point[input] =
        std::clamp(grain * std::round(range.at(share) / grain), range.low, range.high);
  }

  void use(const Stage::Pointer& pointer) {
    if (!pointer.is_held || !pointer.at) {
      held_.reset();
      return;
    }
    const Point at = *pointer.at;
    for (const Handle& handle : chart_.handles) {
      if (pointer.is_pressed && handle.axes.area.grown(8).meets({at, at})) held_ = handle;
    }
    if (held_) {
      const Rect& area = held_->axes.area;
      if (const std::optional<std::size_t> up = held_->up)
        set_input(*up, (area.high.y - at.y) / area.size().y);
      set_input(held_->across, (at.x - area.low.x) / area.size().x);
    } else if (choice_.kind == ChartKind::surface && !pointer.is_pressed) {
      constexpr double radians_per_unit = 0.008;
      const Point turn = radians_per_unit * point(ImGui::GetIO().MouseDelta);
      choice_.viewpoint = {choice_.viewpoint.turn - turn.x,
                           std::clamp(choice_.viewpoint.tilt + turn.y, 0.1, std::numbers::pi / 2.3)};
    }
  }

  void show_panel() {
    label(chart_.scene.title, theme::text, Font::heading);
    for (const ChartKind kind : first_ids<ChartKind>(chart_names.size())) {
      if (index(kind) % 2 == 1) ImGui::SameLine();
      if (button(chart_titles.at(index(kind)), std::to_string(index(kind) + 1).c_str(), true,
                 kind == choice_.kind, em(8.1F)))
        choose(kind);
    }
    section("Outputs");
    for (std::size_t i = 0; i < results_.size(); ++i) {
      label(name_of(controller().output(i)), theme::muted);
      label_at_right(result_text(i), theme::accent);
    }
    section("Inputs");
    for (std::size_t i = 0; i < choice_.slice.point.size(); ++i) {
      label(name_of(controller().input(i)), theme::muted);
      label_at_right(short_number(choice_.slice.point[i], 6));
      double share = Range::of(controller().input(i)).share_of(choice_.slice.point[i]);
      if (slider(fmt::format("input {}", i).c_str(), share)) set_input(i, share);
    }
    if (choice_.kind <= ChartKind::heat && !choice_.slice.point.empty()) show_axes();
    ImGui::Spacing();
    if (button("Save…", "This chart (Ctrl+S)")) ask_to_save();
    ImGui::SameLine();
    if (button("?", "The keys")) window_->show_keys();
    if (!dialog_.receipt().empty()) label(dialog_.receipt(), theme::muted, Font::small);
  }

  void show_axes() {
    const fuzzy::RuleBase& base = controller().rules();
    const auto pick = [&](const char* axis, std::size_t chosen, const std::vector<fuzzy::VariableId>& ids) {
      std::vector<std::string> names;
      names.reserve(ids.size());
      for (const fuzzy::VariableId id : ids) names.push_back(name_of(base.variables[id]));
      ImGui::AlignTextToFramePadding();
      label(axis, theme::muted);
      ImGui::SameLine(em(2.6F));
      return choice(fmt::format("##{}", axis).c_str(), names[chosen], names).value_or(chosen);
    };
    section("Axes; the same input twice gives a curve");
    Slice& slice = choice_.slice;
    slice.across = pick("x", slice.across, base.inputs);
    slice.up = pick("y", slice.up, base.inputs);
    slice.output = pick("z", slice.output, base.outputs);
  }

  void ask_to_save() {
    const std::string name = std::filesystem::path(controller().program().source().name()).stem().string();
    dialog_.open(fmt::format("{}_{}.png", name, chart_names.at(index(choice_.kind))));
  }

  void save(const std::string& path) {
    const std::optional<PictureFormat> format = picture_format_of(path, "");
    if (!format) throw std::invalid_argument("the extension is none of .png, .svg, .pdf and .gif");
    ChartChoice fine = choice_;
    fine.is_rough = false;
    setup_.save(path, setup_.look.files(),
                [&](std::ostream& out) { write_chart(out, setup_.look, fine, {.format = *format}); });
  }

  Window* window_;
  ControllerSetup setup_;
  ChartChoice choice_;
  std::optional<ChartChoice> drawn_;
  Chart chart_{.scene = {.bounds = Rect().with_margin()}};
  std::vector<double> results_;
  Seconds drawing_{};
  std::optional<Handle> held_;
  Stage stage_;
  FileWatch watch_;
  SaveDialog dialog_;
  std::string problem_;
};

}  // namespace

void show_controller(ControllerSetup setup) {
  Window window;
  ControllerScreen screen(window, std::move(setup));
  window.run(screen);
}

}  // namespace ruletick::viz
