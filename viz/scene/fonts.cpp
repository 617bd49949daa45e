#include "viz/scene/fonts.hpp"

#include <algorithm>

#include <simdjson.h>

namespace ruletick::viz {

Cairo draw_on(cairo_surface_t* surface) {
  Cairo cairo(cairo_create(surface), cairo_destroy);
  cairo_surface_destroy(surface);
  cairo_select_font_face(cairo.get(), font_family, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  // Hinting would make a text's width depend on its size, and so on the zoom.
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(cairo.get(), options);
  cairo_font_options_destroy(options);
  return cairo;
}

double text_width(const std::string& text) {
  constexpr double size = 100;
  thread_local const Cairo ruler = draw_on(cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1));
  cairo_set_font_size(ruler.get(), size);
  cairo_text_extents_t extents;
  cairo_text_extents(ruler.get(), text.c_str(), &extents);
  return extents.x_advance / size;
}

std::string shortened(std::string text, double width) {
  if (text_width(text) <= width) return text;
  constexpr double narrowest_letter = 0.2;
  auto length = std::min(text.size() - 1, static_cast<std::size_t>(width / narrowest_letter));
  const auto is_within_letter = [&] { return (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U; };
  while (length > 0 && (is_within_letter() || text_width(text.substr(0, length) + "…") > width)) --length;
  text.resize(length);
  return text + "…";
}

std::string printable(std::string text) {
  const bool is_utf8 = simdjson::validate_utf8(text);
  std::ranges::replace_if(
      text, [&](unsigned char byte) { return byte < ' ' || (byte > '~' && !is_utf8); }, '?');
  return text;
}

}  // namespace ruletick::viz
