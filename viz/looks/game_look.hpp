#pragma once

#include "viz/looks/board_look.hpp"

namespace ruletick::viz {

/// Draws a game's states: by its view file, or else as boards. Methods throw InputError for a fault in the
/// view.
class GameLook {
 public:
  /// `view` may be null.
  GameLook(const games::Game& game, std::unique_ptr<ViewRules> view);

  [[nodiscard]] const games::Game& game() const { return *game_; }
  /// That the view was read from.
  [[nodiscard]] std::vector<std::string> files() const {
    return view_ ? view_->files() : std::vector<std::string>();
  }

  Scene draw(const games::Record& record, std::size_t step);
  /// For moves that are legal in the step last drawn.
  std::vector<Gesture> gestures(games::RoleId role, std::span<const gdl::Term> moves);

 private:
  void load(reasoner::Evaluator& evaluator, const games::State& state, const games::JointMove& moves) const;

  const games::Game* game_;
  std::unique_ptr<ViewRules> view_;
  reasoner::Evaluator now_;
  reasoner::Evaluator before_;  ///< With the move that was made then.
  std::vector<games::State> sample_;
  std::unique_ptr<BoardLook> boards_;
};

/// The moves that led to a step, without those of roles that only wait.
std::string moves_text(const games::Game& game, const games::Record& record, std::size_t step);

}  // namespace ruletick::viz
