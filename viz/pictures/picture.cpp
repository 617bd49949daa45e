#include "viz/pictures/picture.hpp"

#include <sstream>

#include <absl/strings/str_replace.h>
#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <fmt/core.h>

#include "gdl/term.hpp"
#include "viz/paint/painter.hpp"
#include "viz/pictures/gif.hpp"

namespace ruletick::viz {
namespace {

std::string text_element(const Shape& shape) {
  constexpr std::array anchors{"start", "middle", "end"};
  return fmt::format(
      "<text x=\"{:.2f}\" y=\"{:.2f}\" font-size=\"{:.2f}\" text-anchor=\"{}\" fill=\"#{:06x}\" "
      "fill-opacity=\"{:.3g}\">{}</text>\n",
      shape.points.front().x, shape.points.front().y + (baseline * shape.size), shape.size,
      anchors.at(index(shape.align)), pixel_of(shape.colour), shape.colour.alpha / 255.0,
      absl::StrReplaceAll(shape.text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
}

/// Cairo would turn text into outlines, which nobody can search or edit, so the text is added after it.
void write_svg(std::ostream& out, const Scene& scene, const Camera& camera, Point size) {
  std::ostringstream shapes;
  std::string texts;
  cairo_surface_t* surface =
      cairo_svg_surface_create_for_stream(write_bytes, static_cast<std::ostream*>(&shapes), size.x, size.y);
  cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
  draw_scene(draw_on(surface).get(), scene, camera, size,
             [&](const Shape& text) { texts += text_element(text); });
  out << shapes.view().substr(0, shapes.view().rfind("</svg>"))
      << fmt::format("<g font-family=\"{}, Helvetica, Arial, sans-serif\">\n{}</g>\n</svg>\n", font_family,
                     texts);
}

}  // namespace

Point PictureOptions::size_for(const Rect& bounds) const {
  const double ratio = std::clamp(bounds.size().y / bounds.size().x, 0.2, 3.0);
  const double usual = format == PictureFormat::gif ? 640 : 960;
  const double across = width > 0 ? width : std::round(usual / std::max(ratio, 1.0));
  return {across, height > 0 ? height : std::clamp<double>(std::round(across * ratio), 1, max_picture_side)};
}

std::optional<PictureFormat> picture_format_of(const std::filesystem::path& file, const std::string& name) {
  const std::string extension = gdl::lower_case(file.extension().string());
  const auto* found = std::ranges::find(picture_format_names,
                                        name.empty() && !extension.empty() ? extension.substr(1) : name);
  if (found == picture_format_names.end()) return std::nullopt;
  return static_cast<PictureFormat>(found - picture_format_names.begin());
}

cairo_status_t write_bytes(void* stream, const unsigned char* bytes, unsigned count) {
  return static_cast<std::ostream*>(stream)->write(std::bit_cast<const char*>(bytes), count)
             ? CAIRO_STATUS_SUCCESS
             : CAIRO_STATUS_WRITE_ERROR;
}

void write_picture(std::ostream& out, const Scene& scene, const PictureOptions& options) {
  const Point size = options.size_for(scene.bounds);
  const Camera camera = Camera::fit(scene.bounds, {{}, size});
  if (options.format == PictureFormat::svg) {
    write_svg(out, scene, camera, size);
  } else if (options.format == PictureFormat::pdf) {
    draw_scene(draw_on(cairo_pdf_surface_create_for_stream(write_bytes, &out, size.x, size.y)).get(), scene,
               camera, size);
  } else if (options.format == PictureFormat::gif) {
    Animation(out, scene.bounds, size).add(scene, 1);
  } else {
    Image image(static_cast<int>(size.x), static_cast<int>(size.y));
    Painter().paint(image, scene, camera);
    if (cairo_surface_write_to_png_stream(cairo_get_target(image.cairo()), write_bytes, &out) !=
        CAIRO_STATUS_SUCCESS)
      out.setstate(std::ios::badbit);
  }
}

}  // namespace ruletick::viz
