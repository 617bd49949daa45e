#include "viz/window/grid_tools.hpp"

#include <sstream>

#include "sims/run/fluents.hpp"
#include "sims/run/state_writer.hpp"
#include "viz/live/editing.hpp"
#include "viz/paint/outlines.hpp"
#include "viz/window/widgets.hpp"

namespace ruletick::viz {

using reasoner::Cell;
using reasoner::Snapshot;

Snapshot GridTools::selected() const {
  Snapshot state = run_->simulation().snapshot();
  return selection_ ? cropped(run_->program(), std::move(state), *selection_, true) : state;
}

std::vector<Binding> GridTools::bindings() {
  if (!has_grid()) return {};
  const auto let_go = [this] {
    floating_.reset();
    selection_.reset();
  };
  return {{{"D"}, "Draw cells, or erase them", [this] { tool_ = Tool::draw; }},
          {{"S"}, "Select cells", [this] { tool_ = Tool::select; }},
          {{"M"}, "Move the picture", [this] { tool_ = Tool::pan; }},
          {{"Ctrl+C"}, "Copy the selection, or all", [this] { copy(); }},
          {{"Ctrl+V"}, "Paste a pattern; a click places it", [this] { lift_from_clipboard(); }},
          {{"Delete"}, "Clear the selection, or all", [this] { clear(); }},
          {{"Escape"}, "Let go of a selection or a pattern", let_go},
          {{"Drop"}, "Open a pattern or a rule file"}};
}

void GridTools::show_panel() {
  if (!has_grid()) return;
  section("Cells");
  constexpr std::array names{"Draw", "Select", "Move"};
  constexpr std::array tips{"Drag to draw; from a drawn cell, to erase (D)", "Drag to select (S)",
                            "Drag to pan (M)"};
  for (const Tool tool : {Tool::draw, Tool::select, Tool::pan}) {
    if (tool != Tool::draw) ImGui::SameLine();
    if (button(names.at(index(tool)), tips.at(index(tool)), true, tool == tool_)) tool_ = tool;
  }
  std::vector<std::string> brushes;
  for (const reasoner::Layer& layer : brushes_of(run_->program(), *run_->grid()))
    brushes.push_back(sims::layer_text(run_->program(), layer));
  if (brushes.size() > 1)
    brush_ = choice("##brush", brushes[std::min(brush_, brushes.size() - 1)], brushes).value_or(brush_);
  if (button("Copy", "The selection, or all, as RLE (Ctrl+C)")) copy();
  ImGui::SameLine();
  if (button("Paste", "A pattern from the clipboard (Ctrl+V)", true, floating_.has_value()))
    lift_from_clipboard();
  ImGui::SameLine();
  if (button("Clear", "The selection, or all (Delete)")) clear();
  if (floating_) label("Click to put the pattern down", theme::muted, Font::small);
  if (has_copied_ && !floating_) label("Copied as RLE", theme::muted, Font::small);
}

void GridTools::use(const Stage::Pointer& pointer) {
  if (!pointer.is_held) {
    stroke_.reset();
    anchor_.reset();
  }
  has_copied_ &= !pointer.is_pressed;
  if (!pointer.at || !has_grid()) return;
  const reasoner::Box under = cells_in({*pointer.at, *pointer.at});
  mouse_ = {under.left, under.top};
  if (floating_) {
    if (!pointer.is_pressed) return;
    run_->remember_for_undo();
    run_->edit([&, &placed = *floating_](Snapshot& state) {
      paste(run_->program(), state, placed.pattern, paste_offset(placed));
    });
    floating_.reset();
  } else if (tool_ == Tool::draw && (pointer.is_pressed || stroke_)) {
    draw_at(mouse_, pointer.is_pressed);
  } else if (tool_ == Tool::select && (pointer.is_pressed || anchor_)) {
    const Cell from = anchor_.value_or(mouse_);
    anchor_ = from;
    selection_ = {std::min(from.x, mouse_.x), std::min(from.y, mouse_.y), std::abs(from.x - mouse_.x) + 1,
                  std::abs(from.y - mouse_.y) + 1};
    if (from == mouse_) selection_.reset();
  }
}

void GridTools::draw_at(Cell cell, bool is_first) {
  const Snapshot& grid = *run_->grid();
  const std::vector<reasoner::Layer> brushes = brushes_of(run_->program(), grid);
  if (brushes.empty()) return;
  const reasoner::Layer& brush = brushes[std::min(brush_, brushes.size() - 1)];
  const Stroke stroke =
      stroke_.value_or(Stroke{cell, grid.layers.contains(brush) && grid.layers.at(brush).test(cell)});
  if (!is_first && stroke.last == cell) return;
  if (is_first) run_->remember_for_undo();
  stroke_ = {cell, stroke.erases};
  run_->edit([&](Snapshot& state) {
    draw_stroke(run_->program(), state, stroke.last, cell,
                stroke.erases ? std::nullopt : std::optional(brush));
  });
}

void GridTools::copy() {
  run_->attempt([&] {
    std::ostringstream text;
    sims::write_state(text, sims::StateFormat::rle, run_->program(), selected(), run_->request().library);
    ImGui::SetClipboardText(text.str().c_str());
    has_copied_ = true;
  });
}

void GridTools::lift_from_clipboard() {
  if (!has_grid()) return;
  run_->attempt([&] {
    const char* text = ImGui::GetClipboardText();
    Floating lifted{sims::read_pattern(gdl::Source("clipboard", text == nullptr ? "" : text)),
                    std::make_shared<reasoner::Bitmap>()};
    for (const reasoner::Bitmap& cells : lifted.pattern.states) lifted.cells->add(cells);
    run_->dismiss_problem();
    floating_ = std::move(lifted);
    selection_.reset();
  });
}

void GridTools::clear() {
  if (!has_grid()) return;
  run_->remember_for_undo();
  run_->edit([&](Snapshot& state) {
    state = cropped(run_->program(), std::move(state), selection_.value_or(reasoner::Box{}), !selection_);
  });
}

Cell GridTools::paste_offset(const Floating& floating) const {
  const reasoner::Box box = floating.cells->bounds();
  return {mouse_.x - box.left - (box.width / 2), mouse_.y - box.top - (box.height / 2)};
}

void GridTools::draw_overlay(Scene& scene) const {
  if (selection_) scene.box(rect_of(*selection_), 0, theme::accent.faded(0.25));
  if (!floating_) return;
  auto moved = std::make_shared<reasoner::Bitmap>();
  moved->add(*floating_->cells, paste_offset(*floating_));
  scene.items.emplace_back(Cells{std::move(moved), theme::accent.faded(0.8)});
}

}  // namespace ruletick::viz
