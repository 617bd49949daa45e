#include "viz/window/why_pane.hpp"

#include <fmt/core.h>

#include "viz/window/widgets.hpp"

namespace ruletick::viz {
namespace {

using reasoner::Truth;

constexpr double share_of_the_stage = 0.5;
constexpr Colour holding = rgb(0x7FD6A4);
constexpr Colour failing = rgb(0xFF8F80);

void draw_fold_mark(Inquiry::Row::Fold fold, Point centre) {
  const auto at = [&](double along, double across) {
    const Point offset = fold == Inquiry::Row::Fold::open ? Point{across, along} : Point{along, across};
    return vec(centre + (0.24 * em(1) * offset));
  };
  ImGui::GetWindowDrawList()->AddTriangleFilled(at(-0.7, -1), at(1, 0), at(-0.7, 1), packed(theme::muted));
}

/// Returns whether it was clicked.
bool show_reason(std::size_t id, const Inquiry::Row& row) {
  const reasoner::Reason& reason = *row.reason;
  const float left = ImGui::GetCursorPosX();
  const Point corner = point(ImGui::GetCursorScreenPos());
  const bool is_clicked = ImGui::Selectable(fmt::format("##{}", id).c_str());
  const auto line = reasoner::describe(reason, std::filesystem::path(reason.place.file).filename().string());
  const float indent = em(3 + (0.8F * static_cast<float>(row.depth)));
  const bool is_cut =
      indent + ImGui::CalcTextSize(reasoner::join(line).c_str()).x > ImGui::GetItemRectSize().x;
  if (is_cut || reason.place.line != 0) {
    tooltip((is_cut ? reasoner::join(line) + '\n' : "") +
            (reason.place.line == 0 ? "" : fmt::format("{} | {}", reason.place.line, reason.place.quote)));
  }
  if (row.fold != Inquiry::Row::Fold::none)
    draw_fold_mark(row.fold, corner + Point{indent - em(0.55F), ImGui::GetTextLineHeight() / 2});

  const Colour colour = std::array{theme::muted, holding, failing}.at(index(reason.truth));
  ImGui::SameLine(left, 0);
  label(reason.is_rule ? "" : reasoner::verdict(reason.truth), colour);
  ImGui::SameLine(left + indent, 0);
  const Colour ink = reason.truth == Truth::holds ? theme::text : colour;
  label(line.statement, reason.is_rule ? theme::muted : ink);
  ImGui::SameLine(0, em(1));
  label(line.comment, theme::muted);
  return is_clicked;
}

}  // namespace

void WhyPane::ask(std::string question) {
  inquiry_.ask(typed_ = std::move(question));
  is_open_ = is_new_ = true;
}

void WhyPane::open() { is_open_ = wants_focus_ = true; }

std::string WhyPane::verdict() const {
  if (!is_open_ || inquiry_.rows().empty()) return {};
  const reasoner::Reason& answer = *inquiry_.rows().front().reason;
  return fmt::format("{} {}", answer.text, answer.truth == Truth::holds ? "holds" : "does not hold");
}

void WhyPane::show(Rect& stage, const MatchPlayer& player) {
  if (!is_open_) return;
  if (!inquiry_.is_answered() || !player.is_playing() || player.awaited())
    inquiry_.answer_at(player.game(), player.record(), player.step());
  const double top = std::round(stage.high.y - (share_of_the_stage * stage.size().y));
  region("why", {{stage.low.x, top}, stage.high}, [&] {
    show_header();
    if (!inquiry_.problem().empty()) {
      label(inquiry_.problem(), failing, Font::code);
    } else if (inquiry_.rows().empty()) {
      label("Type a fact, such as terminal or (legal ?role ?move), and press Enter.", theme::muted);
    } else {
      show_rows();
    }
  });
  stage.high.y = top;
}

void WhyPane::show_header() {
  ImGui::AlignTextToFramePadding();
  label("Why");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(std::max(em(6), ImGui::GetContentRegionAvail().x - em(11)));
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  if (text_field("##question", typed_)) ask(typed_);
  ImGui::SameLine();
  label(fmt::format("at step {}", inquiry_.step()), theme::muted);
  ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - em(4));
  if (button("Close", "Escape", true, false, em(4))) close();
}

void WhyPane::show_rows() {
  std::optional<std::size_t> clicked;
  const auto row = [&](std::size_t i) {
    if (show_reason(i, inquiry_.rows()[i])) clicked = i;
  };
  const bool scrolls_up = std::exchange(is_new_, !inquiry_.is_answered());
  list_box("reasons", 0, inquiry_.rows().size(), row,
           scrolls_up ? std::optional<std::size_t>(0) : std::nullopt);
  if (clicked) inquiry_.toggle(*clicked);
}

}  // namespace ruletick::viz
