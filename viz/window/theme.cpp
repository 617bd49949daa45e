#include "viz/window/theme.hpp"

#include <bit>
#include <memory>

#include <fmt/core.h>
#include <fontconfig/fontconfig.h>

#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

void add_font(const std::string& name, float pixels) {
  // Latin, dashes and the ellipsis, and the minus sign.
  static constexpr auto letters = std::to_array<ImWchar>({0x20, 0x17F, 0x2013, 0x2026, 0x2212, 0x2212, 0});
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const Pattern wanted(FcNameParse(std::bit_cast<const FcChar8*>(name.c_str())), FcPatternDestroy);
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Pattern found(FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy);
  FcChar8* file = nullptr;
  ImFontConfig options;
  options.OversampleH = 2;
  options.SizePixels = std::round(pixels);
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  if (found && FcPatternGetString(found.get(), FC_FILE, 0, &file) == FcResultMatch) {
    atlas.AddFontFromFileTTF(std::bit_cast<const char*>(file), options.SizePixels, &options, letters.data());
  } else {
    atlas.AddFontDefault(&options);
  }
}

void apply_colours(ImGuiStyle& style) {
  const auto paint = [&](Colour colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor(packed(colour));
  };
  paint(theme::text, {ImGuiCol_Text});
  paint(theme::muted, {ImGuiCol_TextDisabled});
  paint(theme::panel, {ImGuiCol_WindowBg});
  paint(theme::well, {ImGuiCol_PopupBg});
  paint(theme::panel.faded(0), {ImGuiCol_ScrollbarBg});
  paint(theme::control,
        {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_Border, ImGuiCol_TabActive});
  paint(theme::control.towards(theme::text, 0.08),
        {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
  paint(theme::control.towards(theme::text, 0.16),
        {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint(theme::muted.faded(0.6),
        {ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  paint(theme::accent.faded(0.25), {ImGuiCol_Header, ImGuiCol_TextSelectedBg});
  paint(theme::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
}

}  // namespace

void apply_theme(float font_size, float pixels_per_unit) {
  ImGuiIO& io = ImGui::GetIO();
  const float pixels = font_size * pixels_per_unit;
  io.Fonts->Clear();
  add_font(font_family, 1.1F * pixels);
  add_font(fmt::format("{}:semibold", font_family), 1.6F * pixels);
  add_font(fmt::format("{}:medium", font_family), 0.92F * pixels);
  add_font("monospace", 0.95F * pixels);
  io.FontGlobalScale = 1 / pixels_per_unit;

  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  const auto units = [&](float across, float down) {
    return ImVec2(std::round(across * font_size), std::round(down * font_size));
  };
  style.WindowPadding = units(1.1F, 0.9F);
  style.FramePadding = units(0.65F, 0.35F);
  style.ItemSpacing = units(0.45F, 0.45F);
  style.CellPadding = units(0.6F, 0.2F);
  style.ScrollbarSize = style.GrabMinSize = 0.7F * font_size;
  style.FrameRounding = style.GrabRounding = style.ChildRounding = style.PopupRounding = 0.35F * font_size;
  style.WindowBorderSize = 0;
  apply_colours(style);
}

ImFont* font_of(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

float em(float count) {
  return std::round(count * font_of(Font::body)->FontSize * ImGui::GetIO().FontGlobalScale);
}

}  // namespace ruletick::viz
