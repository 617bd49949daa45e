#pragma once

#include <memory>
#include <string>

#include <cairo.h>

namespace ruletick::viz {

/// Where it is not installed, Fontconfig takes the system's own.
inline constexpr const char* font_family = "Inter";
/// From the middle of a line of text down to its baseline, in units of the font's size.
inline constexpr double baseline = 0.36;

using Cairo = std::unique_ptr<cairo_t, decltype(&cairo_destroy)>;

/// A context that draws on the surface, which it takes over, in the font of all scenes.
Cairo draw_on(cairo_surface_t* surface);

/// In units of the font's size.
double text_width(const std::string& text);
/// The text, or as much of it as fits that width with an ellipsis.
std::string shortened(std::string text, double width);
/// A file's name, unlike a symbol, need not be text that Cairo accepts.
std::string printable(std::string text);

}  // namespace ruletick::viz
