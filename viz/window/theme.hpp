#pragma once

#include <imgui.h>

#include "viz/scene/colour.hpp"
#include "viz/scene/geometry.hpp"

namespace ruletick::viz {

namespace theme {
inline constexpr Colour panel = rgb(0x1B2029), well = rgb(0x141821), control = rgb(0x2B323F),
                        text = rgb(0xE6E9EF), muted = rgb(0x939BAA), accent = rgb(0xF0B23C),
                        alarm = rgb(0x5A211C);
}  // namespace theme

/// In the order in which they are loaded.
enum class Font : std::uint8_t { body, heading, small, code };

/// Loads the fonts at this size, for a display with so many pixels in a unit, and sizes all else to them.
void apply_theme(float font_size, float pixels_per_unit);
ImFont* font_of(Font font);

/// In units of the body font's size.
float em(float count);
inline ImU32 packed(Colour c) { return IM_COL32(c.red, c.green, c.blue, c.alpha); }
inline ImVec2 vec(Point p) { return {static_cast<float>(p.x), static_cast<float>(p.y)}; }
inline Point point(ImVec2 v) { return {v.x, v.y}; }

}  // namespace ruletick::viz
