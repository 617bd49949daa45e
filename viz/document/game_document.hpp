#pragma once

#include "games/description/description.hpp"
#include "viz/document/document.hpp"
#include "viz/looks/game_look.hpp"

namespace ruletick::viz {

/// A game's description in words, tables and pictures.
Document game_document(GameLook& look, const games::description::Description& description);

}  // namespace ruletick::viz
