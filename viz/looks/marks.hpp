#pragma once

#include "games/board/layout.hpp"
#include "viz/scene/scene.hpp"

namespace ruletick::viz {

/// How a piece looks. No two pieces of a game differ by hue alone.
struct Mark {
  enum class Style : std::uint8_t { none, disc, cross, nought, number, block, badge, wall };

  Style style = Style::none;
  Colour colour;
  std::string label;
  Point side;        ///< From the middle of its square to a wall.
  std::string name;  ///< For the legend; empty if the mark explains itself.

  /// In a square of this size.
  void draw(Scene& scene, Point centre, double size) const;
};

/// It goes by the pieces' words: a role, a colour, a number, `x` and `o`, or a point of the compass.
IdVector<games::PieceId, Mark> choose_marks(const games::Game& game, const games::Layout& layout);

/// The colour that a role's name says, or else one of its own.
Colour colour_of(const games::Game& game, games::RoleId role);

}  // namespace ruletick::viz
