#include "viz/window/transport.hpp"

#include <fmt/format.h>

#include "viz/window/widgets.hpp"

namespace ruletick::viz {
namespace {

/// Centred in a fixed width, so that its neighbours stay where they are.
void readout(const std::string& text, float width) {
  const float left = ImGui::GetCursorPosX();
  const float length = ImGui::CalcTextSize(text.c_str()).x;
  ImGui::SetCursorPosX(left + std::round((width - length) / 2));
  ImGui::AlignTextToFramePadding();
  label(text);
  ImGui::SameLine(left + width + ImGui::GetStyle().ItemSpacing.x);
}

}  // namespace

std::vector<Binding> Transport::bindings() {
  std::vector<Binding> all{{{"Space"}, "Play or pause", actions_.toggle},
                           {{"Right"}, "A step forward", actions_.forward},
                           {{"Left"}, "A step back", actions_.back},
                           {{"Home"}, "To the start", actions_.rewind},
                           {{"End"}, "To the end", actions_.finish},
                           {{"Up", "]"}, "Faster", [this] { change_speed(1); }},
                           {{"Down", "["}, "Slower", [this] { change_speed(-1); }},
                           {{"Tab"}, "Hide or show the panel", [this] { shows_panel_ = !shows_panel_; }}};
  std::ranges::move(stage_->bindings(), std::back_inserter(all));
  return all;
}

void Transport::show(const Rect& area, const Position& position) {
  region("bar", area, [&] {
    const auto control = [](Icon icon, const char* tip, bool is_enabled,
                            const std::function<void()>& action) {
      if (icon_button(icon, tip, is_enabled)) action();
      ImGui::SameLine();
    };
    control(Icon::first, "To the start (Home)", true, actions_.rewind);
    control(Icon::back, "A step back (Left)", position.now > position.first, actions_.back);
    control(position.is_playing ? Icon::pause : Icon::play, "Play or pause (Space)", true, actions_.toggle);
    control(Icon::forward, "A step forward (Right)", true, actions_.forward);
    control(Icon::last, "To the end (End)", true, actions_.finish);

    const float text_width = std::max(em(7.5F), em(0.52F * static_cast<float>(position.text.size())));
    const float speed_width = em(exponent_ < 10 ? 2.6F : 5);
    const float after =
        text_width + speed_width + (4 * ImGui::GetFrameHeight()) + (8 * ImGui::GetStyle().ItemSpacing.x);
    const auto length = static_cast<double>(position.last - position.first);
    double share = length > 0 ? static_cast<double>(position.now - position.first) / length : 0;
    if (slider("timeline", share, std::max(em(2), ImGui::GetContentRegionAvail().x - after)))
      actions_.seek(position.first + std::llround(share * length));
    ImGui::SameLine();
    readout(position.text, text_width);
    control(Icon::minus, "Slower (Down)", exponent_ > slowest_, [&] { change_speed(-1); });
    readout(exponent_ < 0 ? fmt::format("1/{}×", 1 << -exponent_)
                          : fmt::format("{}×", fmt::group_digits(1 << exponent_)),
            speed_width);
    control(Icon::plus, "Faster (Up)", exponent_ < fastest_, [&] { change_speed(1); });
    control(Icon::fit, "Fit the picture (F)", true, [&] { stage_->fit(); });
    if (button("?", "The keys")) window_->show_keys();
  });
}

}  // namespace ruletick::viz
