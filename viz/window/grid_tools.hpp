#pragma once

#include "sims/patterns/pattern.hpp"
#include "viz/live/live_run.hpp"
#include "viz/window/stage.hpp"

namespace ruletick::viz {

/// Drawing, selecting, copying and pasting cells with the mouse. Without a grid it does nothing.
class GridTools {
 public:
  explicit GridTools(LiveRun& run) : run_(&run) {}

  [[nodiscard]] bool takes_the_left_button() const { return has_grid() && (tool_ != Tool::pan || floating_); }
  /// The run waits for a stroke to end.
  [[nodiscard]] bool is_drawing() const { return stroke_.has_value(); }
  [[nodiscard]] bool has_selection() const { return selection_.has_value(); }
  [[nodiscard]] bool has_overlay() const { return floating_ || selection_; }
  /// The state, cut down to the selection if there is one.
  [[nodiscard]] reasoner::Snapshot selected() const;

  std::vector<Binding> bindings();
  void show_panel();
  void use(const Stage::Pointer& pointer);
  void draw_overlay(Scene& scene) const;

 private:
  enum class Tool : std::uint8_t { draw, select, pan };
  struct Stroke {
    reasoner::Cell last;
    bool erases;
  };
  struct Floating {
    sims::Pattern pattern;
    std::shared_ptr<reasoner::Bitmap> cells;
  };

  [[nodiscard]] bool has_grid() const { return run_->program().declarations.grid.has_value(); }
  [[nodiscard]] reasoner::Cell paste_offset(const Floating& floating) const;
  void draw_at(reasoner::Cell cell, bool is_first);
  void copy();
  void lift_from_clipboard();
  void clear();

  LiveRun* run_;
  Tool tool_ = Tool::draw;
  std::size_t brush_ = 0;
  bool has_copied_ = false;
  reasoner::Cell mouse_;
  std::optional<Stroke> stroke_;
  std::optional<reasoner::Cell> anchor_;  ///< Of a selection that is being dragged.
  std::optional<reasoner::Box> selection_;
  std::optional<Floating> floating_;  ///< A pasted pattern, until a click puts it down.
};

}  // namespace ruletick::viz
