#pragma once

#include <string>

#include "games/board/layout.hpp"

namespace ruletick::games {

/// Whether `board_text` shows the fluent.
bool is_in_board_text(const Layout& layout, Term fluent);

/// The boards of a state as lines of characters, each starting with `indent`.
std::string board_text(const Game& game, const Layout& layout, const State& state, const std::string& indent);

}  // namespace ruletick::games
