#include <fmt/format.h>

#include "sims/run/state_writer.hpp"
#include "viz/live/pacer.hpp"
#include "viz/pictures/run_pictures.hpp"
#include "viz/window/grid_tools.hpp"
#include "viz/window/run_panels.hpp"
#include "viz/window/transport.hpp"
#include "viz/window/widgets.hpp"
#include "viz/window/windows.hpp"

namespace ruletick::viz {
namespace {

/// Ticks may take this much of each frame, or as long as all else in it.
constexpr double least_tick_seconds = 0.012;
constexpr double most_tick_seconds = 0.2;
constexpr Seconds longest_frame(3);

class RunScreen final : public Screen {
 public:
  RunScreen(Window& window, RunSetup setup)
      : setup_(std::move(setup)),
        run_(setup_.run),
        is_playing_(setup_.pause_at != run_->tick()),
        stage_(window),
        tools_(*run_),
        transport_(window, stage_,
                   {.toggle = [this] { is_playing_ = !is_playing_; },
                    .rewind = [this] { pausing().seek(0); },
                    .back = [this] { pausing().seek(std::max<std::uint64_t>(run_->tick(), 1) - 1); },
                    .forward = [this] { step_forward(); },
                    .finish = [this] { pausing().seek(run_->last_tick()); },
                    .seek = [this](std::uint64_t tick) { pausing().seek(tick); }},
                   -5, 20) {}

  [[nodiscard]] std::string title() const override {
    return fmt::format("{} · tick {} · {}{}", run_->title(), run_->tick(), is_playing_ ? "running" : "paused",
                       run_->problem().empty() ? "" : " · error");
  }

  std::vector<Binding> bindings() override {
    std::vector<Binding> all = transport_.bindings();
    std::ranges::move(tools_.bindings(), std::back_inserter(all));
    all.push_back({{"R"}, "Start again", [this] { run_->reset(); }});
    all.push_back({{"Ctrl+Z"}, "Undo that, or a change of cells", [this] { pausing().undo(); }});
    all.push_back({{"Ctrl+S"}, "Save the state, or a picture", [this] { ask_to_save(); }});
    return all;
  }

  [[nodiscard]] bool has_unsaved_work() const override { return run_->has_unsaved_cells(); }
  bool poll() override { return run_->reload_if_saved(); }

  void drop(const std::filesystem::path& file) override {
    run_->open(file);
    stage_.fit();
  }

  std::optional<double> frame(double seconds) override {
    if (is_playing_ && !tools_.is_drawing()) run_ticks(seconds);
    Regions regions(transport_.shows_panel());
    if (banner(regions.stage, run_->problem())) run_->dismiss_problem();
    tools_.use(stage_.interact(regions.stage, !tools_.takes_the_left_button()));
    region("panel", regions.panel, [&] { show_panel(); });
    transport_.show(regions.bar, {run_->first_tick(), run_->tick(), run_->last_tick(), is_playing_,
                                  fmt::format("tick {}", fmt::group_digits(run_->tick()))});
    dialog_.show(fmt::format("The {} as {}.kif, or a picture as .png, .svg or .pdf",
                             tools_.has_selection() ? "selected cells" : "state",
                             run_->program().declarations.grid ? ".rle, .cells or " : "")
                     .c_str(),
                 [&](const std::string& path) { save(path); });
    show_scene();
    return is_playing_ ? std::optional(pacer_.seconds_to_next(rate())) : std::nullopt;
  }

 private:
  [[nodiscard]] double rate() const {
    return transport_.speed() *
           run_->program().declarations.ticks_per_second.value_or(default_ticks_per_second);
  }

  LiveRun& pausing() {
    is_playing_ = false;
    return *run_;
  }

  void step_forward() {
    if (pausing().tick() == run_->last_tick()) {
      run_->advance(1);
    } else {
      run_->seek(run_->tick() + 1);
    }
  }

  /// In ever longer stretches, because a grid takes many ticks at once faster.
  void run_ticks(double seconds) {
    const Clock::time_point start = Clock::now();
    const Seconds allowance(std::clamp(seconds - ticking_.count(), least_tick_seconds, most_tick_seconds));
    std::uint64_t due = pacer_.due_after(seconds, rate());
    const std::uint64_t pause_at = setup_.pause_at.value_or(0);
    for (std::uint64_t stretch = 1; due > 0 && is_playing_ && 2 * (Clock::now() - start) < allowance;
         stretch *= 2) {
      const std::uint64_t ticks =
          std::min({due, stretch, pause_at > run_->tick() ? pause_at - run_->tick() : due});
      is_playing_ = run_->advance(ticks) && run_->tick() != pause_at;
      pacer_.pay(ticks);
      due -= ticks;
      measured_ticks_ += static_cast<double>(ticks);
    }
    pacer_.forgive(is_playing_ ? rate() : 0);
    ticking_ = Clock::now() - start;
    if (ticking_ > longest_frame && is_playing_)
      pausing().report(fmt::format(
          "a tick takes {:.1f} s, so the run has paused; the window waits for each tick", ticking_.count()));
    if (measured_seconds_ += seconds; measured_seconds_ >= 1)
      measured_rate_ = std::exchange(measured_ticks_, 0) / std::exchange(measured_seconds_, 0);
  }

  void show_panel() {
    label(run_->title(), theme::text, Font::heading);
    if (button("Reset", "Start again (R)")) run_->reset();
    ImGui::SameLine();
    if (button("Undo", "A reset, or a change of cells (Ctrl+Z)", run_->can_undo())) pausing().undo();
    ImGui::SameLine();
    if (button("Save…", "The state, or a picture (Ctrl+S)")) ask_to_save();
    if (!dialog_.receipt().empty()) label(dialog_.receipt(), theme::muted, Font::small);
    const bool lags = is_playing_ && measured_rate_ > 0 && measured_rate_ < 0.8 * rate() && rate() > 10;
    const double shown = lags ? measured_rate_ : rate();
    label("ticks a second", theme::muted);
    label_at_right(shown < 100 ? fmt::format("{:.3g}", shown)
                               : fmt::format("{}", fmt::group_digits(static_cast<std::uint64_t>(shown))),
                   lags ? theme::accent : theme::text);
    show_fluent_counts(*run_);
    show_plot(*run_);
    tools_.show_panel();
    parameters_.show(*run_);
  }

  /// A camera that followed a scene without a canvas would never rest. So it stays where it was last fitted,
  /// and only widens to keep agents in sight.
  void show_scene() {
    const Scene& scene = run_->scene();
    if (stage_.was_just_fitted() || run_->restarts() != restarts_ || scene.has_fixed_bounds)
      bounds_ = scene.bounds;
    if (run_->grid() == nullptr) bounds_ = bounds_.with(scene.bounds);
    restarts_ = run_->restarts();
    if (!tools_.has_overlay()) {
      stage_.show(scene, bounds_);
      return;
    }
    Scene overlaid = scene;
    tools_.draw_overlay(overlaid);
    stage_.show(overlaid, bounds_);
  }

  void ask_to_save() {
    const std::string name = run_->request().file.stem().string();
    dialog_.open(fmt::format("{}_{}{}", name, run_->tick(), run_->grid() != nullptr ? ".rle" : ".kif"));
    is_playing_ = false;
  }

  void save(const std::string& path) {
    const std::optional<PictureFormat> picture = picture_format_of(path, "");
    const std::optional<sims::StateFormat> format = sims::state_format_of(path);
    if (picture == PictureFormat::gif)
      throw std::invalid_argument("`ruletick run FILE --output NAME.gif` writes an animation");
    if (!picture && !format)
      throw std::invalid_argument("the extension is none of .rle, .cells, .txt, .kif, .png, .svg and .pdf");
    std::vector<std::string> inputs = run_->files();
    inputs.insert(inputs.end(), setup_.inputs.begin(), setup_.inputs.end());
    setup_.save(path, inputs, [&](std::ostream& out) {
      if (picture) write_picture(out, run_->scene(), {.format = *picture});
      if (format)
        sims::write_state(out, *format, run_->program(), tools_.selected(), run_->request().library);
    });
    if (format && !tools_.has_selection()) run_->note_saved();
  }

  RunSetup setup_;
  LiveRun* run_;
  bool is_playing_;
  Stage stage_;
  GridTools tools_;
  Transport transport_;
  ParameterPanel parameters_;
  SaveDialog dialog_;
  Pacer pacer_;
  Seconds ticking_{};  ///< In the last frame.
  double measured_ticks_ = 0;
  double measured_seconds_ = 0;
  double measured_rate_ = 0;
  Rect bounds_;
  std::size_t restarts_ = 0;
};

}  // namespace

void show_run(RunSetup setup) {
  Window window;
  RunScreen screen(window, std::move(setup));
  window.run(screen);
}

}  // namespace ruletick::viz
