#pragma once

#include "viz/looks/game_look.hpp"
#include "viz/pictures/picture.hpp"

namespace ruletick::viz {

/// A match from its start up to `step`: as a PDF of captioned boards, or a GIF. PNG and SVG show only that
/// step.
void write_match(std::ostream& out, GameLook& look, const games::Record& record, std::size_t step,
                 const PictureOptions& options);

}  // namespace ruletick::viz
