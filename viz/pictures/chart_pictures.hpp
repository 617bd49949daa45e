#pragma once

#include "viz/charts/controller_look.hpp"
#include "viz/pictures/picture.hpp"

namespace ruletick::viz {

/// The chosen chart. As a GIF a surface turns round once, and in other charts the first input goes to and
/// fro.
void write_chart(std::ostream& out, ControllerLook& look, ChartChoice choice, const PictureOptions& options);

/// A PDF with a page for the sets, the rules, and each output's surface and heat map.
void write_all_charts(std::ostream& out, ControllerLook& look, ChartChoice choice);

}  // namespace ruletick::viz
