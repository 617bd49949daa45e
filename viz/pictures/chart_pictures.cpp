#include "viz/pictures/chart_pictures.hpp"

#include <numbers>

#include <cairo-pdf.h>

#include "viz/pictures/gif.hpp"

namespace ruletick::viz {

void write_chart(std::ostream& out, ControllerLook& look, ChartChoice choice, const PictureOptions& options) {
  const Scene first = look.draw(choice).scene;
  if (options.format != PictureFormat::gif || choice.slice.point.empty()) {
    write_picture(out, first, options);
    return;
  }
  constexpr int frames = 60;
  const bool turns = choice.kind == ChartKind::surface && choice.slice.across != choice.slice.up;
  choice.marks_point |= !turns;
  Animation animation(out, first.bounds, options.size_for(first.bounds));
  for (int frame = 0; frame < frames; ++frame) {
    const double share = 1 - std::abs(1 - (2.0 * frame / frames));
    if (!turns)
      choice.slice.point[choice.slice.across] =
          Range::of(look.controller().input(choice.slice.across)).at(share);
    animation.add(look.draw(choice).scene, 0.1);
    choice.viewpoint.turn += 2 * std::numbers::pi / frames;
  }
}

void write_all_charts(std::ostream& out, ControllerLook& look, ChartChoice choice) {
  constexpr Point page{841.89, 595.28};
  const Cairo cairo = draw_on(cairo_pdf_surface_create_for_stream(write_bytes, &out, page.x, page.y));
  const auto add_page = [&](ChartKind kind) {
    choice.kind = kind;
    Scene scene = look.draw(choice).scene;
    scene.background = colours::white;
    draw_scene(cairo.get(), scene, Camera::fit(scene.bounds, Rect{{}, page}.grown(-30)), page);
    cairo_show_page(cairo.get());
  };
  add_page(ChartKind::sets);
  add_page(ChartKind::rules);
  for (std::size_t output = 0;
       output < look.controller().rules().outputs.size() && !choice.slice.point.empty(); ++output) {
    choice.slice.output = output;
    add_page(ChartKind::surface);
    if (choice.slice.across != choice.slice.up) add_page(ChartKind::heat);
  }
}

}  // namespace ruletick::viz
