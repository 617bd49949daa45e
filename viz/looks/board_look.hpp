#pragma once

#include "games/match/record.hpp"
#include "viz/looks/fact_list.hpp"
#include "viz/looks/marks.hpp"
#include "viz/looks/view_rules.hpp"

namespace ruletick::viz {

/// The look of a game that has no view file: its boards if it has any, with a legend, and the other fluents.
class BoardLook {
 public:
  BoardLook(const games::Game& game, const std::vector<games::State>& sample);

  /// Whether the sample had all that this state shows.
  [[nodiscard]] bool covers(const games::State& state) const { return layout_.covers(state); }
  [[nodiscard]] Scene draw(const games::Record& record, std::size_t step) const;
  [[nodiscard]] std::vector<Gesture> gestures(std::span<const gdl::Term> moves) const;

 private:
  void arrange_boards();
  void size_the_list(const std::vector<games::State>& sample);
  void draw_board(games::BoardId id);
  void draw_square(games::Square square);
  void draw_labels(games::BoardId id);
  void draw_legend();
  void draw_pieces(Scene& scene, const games::State& state) const;
  [[nodiscard]] Point centre(games::Square square) const;

  const games::Game* game_;
  games::Layout layout_;
  IdVector<games::PieceId, Mark> marks_;
  IdVector<games::BoardId, Point> corners_;  ///< A square is 1 wide.
  Point boards_size_;
  double line_ = 1;  ///< The height of a line of text.
  FactList list_{0, 0};
  Point list_corner_;
  Scene backdrop_;  ///< What is the same in every state.
};

/// The fluents that hold at a step and then those that have just gone, each in the order for people.
std::vector<ListedFact> list_fluents(const games::Game& game, const games::Record& record, std::size_t step,
                                     const std::function<bool(gdl::Term)>& is_wanted);

}  // namespace ruletick::viz
