#include "viz/window/widgets.hpp"

#include <utility>

#include <fmt/core.h>

#include "gdl/diagnostic.hpp"
#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

constexpr ImGuiWindowFlags fixed_window =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

void draw_icon(Icon icon, Point centre, double size, ImU32 colour) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const double way = icon == Icon::back || icon == Icon::first ? -1 : 1;
  const auto at = [&](double x, double y) { return vec(centre + (size * Point{way * x, way * y})); };
  const auto stroke = [&](std::initializer_list<ImVec2> points) {
    list.AddPolyline(points.begin(), static_cast<int>(points.size()), colour, ImDrawFlags_None,
                     static_cast<float>(0.3 * size));
  };
  if (icon == Icon::play) list.AddTriangleFilled(at(-0.7, -1.1), at(1.1, 0), at(-0.7, 1.1), colour);
  if (icon == Icon::back || icon == Icon::forward) stroke({at(-0.4, -0.85), at(0.45, 0), at(-0.4, 0.85)});
  if (icon == Icon::first || icon == Icon::last) {
    list.AddTriangleFilled(at(-0.8, -0.85), at(0.5, 0), at(-0.8, 0.85), colour);
    stroke({at(0.65, -0.85), at(0.65, 0.85)});
  }
  if (icon == Icon::minus || icon == Icon::plus) stroke({at(-0.8, 0), at(0.8, 0)});
  if (icon == Icon::plus) stroke({at(0, -0.8), at(0, 0.8)});
  for (const double x : {-1.0, 1.0}) {
    if (icon == Icon::pause) list.AddRectFilled(at((0.5 * x) - 0.27, -1), at((0.5 * x) + 0.27, 1), colour);
    for (const double y : {-1.0, 1.0}) {
      if (icon == Icon::fit) stroke({at(0.35 * x, 0.85 * y), at(0.95 * x, 0.85 * y), at(0.95 * x, 0.25 * y)});
    }
  }
}

void centre_next_window() {
  ImGui::SetNextWindowPos(vec(0.5 * point(ImGui::GetIO().DisplaySize)), ImGuiCond_Always, {0.5F, 0.5F});
}

/// A box in the middle of the window, over all else.
void card(const char* name, const std::function<void()>& contents) {
  centre_next_window();
  ImGui::SetNextWindowSizeConstraints({}, ImGui::GetIO().DisplaySize);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(theme::well));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.6F));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 2);
  ImGui::Begin(name, nullptr, fixed_window | ImGuiWindowFlags_AlwaysAutoResize);
  contents();
  ImGui::End();
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
}

/// As a shell would read it.
std::string with_home(const std::string& path) {
  const char* home = std::getenv("HOME");
  return path.starts_with("~/") && home != nullptr ? home + path.substr(1) : path;
}

}  // namespace

Regions::Regions(bool has_panel) {
  const Point size = point(ImGui::GetIO().DisplaySize);
  const Point corner{size.x - (has_panel ? em(18.5F) : 0),
                     size.y - ImGui::GetFrameHeight() - (2 * ImGui::GetStyle().WindowPadding.y)};
  stage = {{}, corner};
  bar = {{0, corner.y}, size};
  panel = {{corner.x, 0}, {size.x, corner.y}};
}

void region(const char* name, const Rect& area, const std::function<void()>& contents) {
  if (area.size().x <= 0) return;
  ImGui::SetNextWindowPos(vec(area.low));
  ImGui::SetNextWindowSize(vec(area.size()));
  ImGui::Begin(name, nullptr, fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus);
  contents();
  ImGui::End();
}

void list_box(const char* name, float height, std::size_t rows, const std::function<void(std::size_t)>& row,
              std::optional<std::size_t> scroll_to) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, packed(theme::well));
  ImGui::PushStyleColor(ImGuiCol_Border, packed(theme::well));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(em(0.6F), em(0.5F)));
  ImGui::BeginChild(name, {0, height}, true);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  const float line = ImGui::GetTextLineHeightWithSpacing();
  if (scroll_to) {
    const float top = line * static_cast<float>(*scroll_to);
    const float least = top + (2.5F * line) - ImGui::GetWindowHeight();
    ImGui::SetScrollY(std::max(least, std::min(ImGui::GetScrollY(), top - line)));
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows), line);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) row(i);
  }
  ImGui::EndChild();
}

void label(const std::string& text, Colour colour, Font font) {
  ImGui::PushFont(font_of(font));
  ImGui::PushStyleColor(ImGuiCol_Text, packed(colour));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void label_at_right(const std::string& text, Colour colour) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x -
                                                                   ImGui::CalcTextSize(text.c_str()).x));
  label(text, colour);
}

bool selectable(std::size_t id, const std::string& text, bool is_selected) {
  const float left = ImGui::GetCursorPosX();
  const bool is_picked = ImGui::Selectable(fmt::format("##{}", id).c_str(), is_selected);
  if (ImGui::CalcTextSize(text.c_str()).x > ImGui::GetItemRectSize().x) tooltip(text);
  ImGui::SameLine(left, 0);
  ImGui::SetCursorPosX(left);
  label(text);
  return is_picked;
}

std::optional<std::size_t> choice(const char* id, const std::string& shown,
                                  const std::vector<std::string>& options) {
  std::optional<std::size_t> picked;
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::BeginCombo(id, shown.c_str())) return picked;
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (selectable(i, options[i], options[i] == shown)) picked = i;
  }
  ImGui::EndCombo();
  return picked;
}

bool text_field(const char* id, std::string& text) {
  constexpr std::size_t room = 4096;
  text.resize(text.size() + room);
  const bool is_entered = ImGui::InputText(
      id, text.data(), text.size(), ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  text.resize(text.find('\0'));
  return is_entered;
}

void section(const std::string& title) {
  ImGui::Dummy({0, em(0.3F)});
  label(title, theme::muted, Font::small);
}

void tooltip(const std::string& text) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImGui::GetStyle().FramePadding);
  ImGui::BeginTooltip();
  label(text, theme::text, Font::small);
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

bool button(const char* text, const char* tip, bool is_enabled, bool is_lit, float width) {
  ImGui::BeginDisabled(!is_enabled);
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
    ImGui::PushStyleColor(part,
                          is_lit ? ImColor(packed(theme::accent)).Value : ImGui::GetStyleColorVec4(part));
  ImGui::PushStyleColor(ImGuiCol_Text, packed(is_lit ? colours::ink : theme::text));
  const bool is_pressed = ImGui::Button(text, {width, 0});
  ImGui::PopStyleColor(4);
  ImGui::EndDisabled();
  if (*tip != '\0') tooltip(tip);
  return is_pressed;
}

bool icon_button(Icon icon, const char* tip, bool is_enabled) {
  const bool is_main = icon == Icon::play || icon == Icon::pause;
  const bool is_pressed = button(fmt::format("##{}", is_main ? "play" : tip).c_str(), tip, is_enabled,
                                 is_main, 1.15F * ImGui::GetFrameHeight());
  const Point centre = 0.5 * (point(ImGui::GetItemRectMin()) + point(ImGui::GetItemRectMax()));
  draw_icon(icon, centre, 0.35 * em(1),
            packed((is_main ? colours::ink : theme::text).faded(is_enabled ? 1 : 0.3)));
  return is_pressed;
}

bool slider(const char* id, double& share, float width) {
  const Point corner = point(ImGui::GetCursorScreenPos());
  const float radius = 0.4F * em(1);
  const float height = width > 0 ? ImGui::GetFrameHeight() : 2 * radius;
  if (width <= 0) width = ImGui::GetContentRegionAvail().x;
  ImGui::InvisibleButton(id, {width, height});
  const Point left = corner + Point{radius, height / 2};
  const double length = std::max(1.0F, width - (2 * radius));
  const bool is_held = ImGui::IsItemActive();
  if (is_held) share = std::clamp((ImGui::GetMousePos().x - left.x) / length, 0.0, 1.0);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto track = [&](double part, Colour colour) {
    list.AddRectFilled(vec(left - Point{radius, radius / 3}),
                       vec(left + Point{(part * length) + radius, radius / 3}), packed(colour), radius);
  };
  track(1, theme::control);
  track(share, theme::accent.towards(theme::panel, 0.3));
  list.AddCircleFilled(vec(left + Point{share * length, 0}), radius,
                       packed(is_held || ImGui::IsItemHovered() ? theme::text : theme::accent));
  return is_held;
}

bool banner(Rect& stage, const std::string& text) {
  if (text.empty()) return false;
  const std::string message = text.substr(0, text.find_last_not_of('\n') + 1);
  const float width = static_cast<float>(stage.size().x) - em(5);
  ImGui::PushFont(font_of(Font::code));
  const float lines =
      std::min(ImGui::CalcTextSize(message.c_str(), nullptr, false, width).y, 7 * ImGui::GetTextLineHeight());
  ImGui::PopFont();
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const Rect area{stage.low, {stage.high.x, stage.low.y + lines + (2 * padding.y)}};
  stage.low.y = area.high.y;
  bool is_dismissed = false;
  for (const ImGuiCol part : {ImGuiCol_WindowBg, ImGuiCol_Button})
    ImGui::PushStyleColor(part, packed(theme::alarm));
  region("banner", area, [&] {
    ImGui::PushTextWrapPos(padding.x + width);
    label(message, colours::white, Font::code);
    ImGui::PopTextWrapPos();
    ImGui::SetCursorPos({padding.x + width + em(1), em(0.3F)});
    is_dismissed = button("×", "Dismiss");
  });
  ImGui::PopStyleColor(2);
  return is_dismissed;
}

std::optional<bool> confirm_quit() {
  std::optional<bool> answer;
  card("quit", [&] {
    label("Quit without saving?", theme::text, Font::heading);
    if (button("Quit", "Ctrl+Q again", true, true)) answer = true;
    ImGui::SameLine();
    if (button("Cancel", "Escape")) answer = false;
  });
  return answer;
}

bool list_keys(const std::vector<Binding>& bindings) {
  bool stays = true;
  card("keys", [&] {
    label("Keys", theme::text, Font::heading);
    stays = ImGui::IsWindowAppearing() || !ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    if (!ImGui::BeginTable("keys", 4, ImGuiTableFlags_SizingFixedFit)) return;
    const std::size_t rows = (bindings.size() + 1) / 2;
    for (std::size_t cell = 0; cell < bindings.size(); ++cell) {
      const Binding& binding = bindings[(cell / 2) + (rows * (cell % 2))];
      ImGui::TableNextColumn();
      label(binding.keys.front(), theme::accent);
      ImGui::TableNextColumn();
      label(binding.description + "    ");
    }
    ImGui::EndTable();
  });
  return stays;
}

void SaveDialog::open(std::string suggestion) {
  *this = {};
  is_opening_ = true;
  path_ = std::move(suggestion);
}

void SaveDialog::show(const char* formats, const std::function<void(const std::string&)>& save) {
  if (std::exchange(is_opening_, false)) ImGui::OpenPopup("save");
  centre_next_window();
  if (!ImGui::BeginPopup("save", ImGuiWindowFlags_NoMove)) return;
  label("Save as", theme::text, Font::heading);
  label(formats, theme::muted, Font::small);
  ImGui::SetNextItemWidth(em(28));
  if (ImGui::IsWindowAppearing() || std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  bool is_asked = text_field("##path", path_);
  bool is_done = !is_asked && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
  ImGui::PushTextWrapPos(em(29));
  const std::string path = with_home(path_);
  std::error_code unreadable;
  label("In " + printable(std::filesystem::absolute(path, unreadable).parent_path().string()), theme::muted,
        Font::small);
  if (!message_.empty()) label(message_, theme::accent);
  ImGui::PopTextWrapPos();
  is_asked |= button(confirmed_ == path_ ? "Replace" : "Save", "", !path_.empty(), true);
  ImGui::SameLine();
  is_done |= button("Cancel", "");
  wants_focus_ = is_asked;
  if (is_asked && std::filesystem::exists(path, unreadable) && confirmed_ != path_) {
    confirmed_ = path_;
    message_ = "There is a file of this name already.";
  } else if (is_asked) {
    try {
      confirmed_.clear();
      save(path);
      receipt_ = "Saved " + printable(std::filesystem::path(path_).filename().string());
      is_done = true;
    } catch (const gdl::InputError& error) {
      message_ = error.diagnostics().front().message;
    } catch (const std::invalid_argument& error) {
      message_ = error.what();
    }
  }
  if (is_done) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace ruletick::viz
