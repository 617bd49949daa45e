#include "viz/looks/game_look.hpp"

#include <fmt/core.h>

namespace ruletick::viz {

GameLook::GameLook(const games::Game& game, std::unique_ptr<ViewRules> view)
    : game_(&game), view_(std::move(view)), now_(*game.program), before_(*game.program) {}

void GameLook::load(reasoner::Evaluator& evaluator, const games::State& state,
                    const games::JointMove& moves) const {
  reasoner::Table& truth = evaluator.change(gdl::keyword::truth);
  truth.clear();
  for (const gdl::Term& fluent : state) truth.append({&fluent, 1});
  reasoner::Table& does = evaluator.change(gdl::keyword::does);
  does.clear();
  for (const games::RoleId role : moves.ids()) does.append(std::array{game_->roles[role], moves[role]});
}

Scene GameLook::draw(const games::Record& record, std::size_t step) {
  const games::Record::Step& now = record.steps[step];
  if (!view_) {
    if (!boards_ || !boards_->covers(now.state)) {
      if (sample_.empty()) sample_ = games::sample_states(*game_);
      for (const games::Record::Step& each : record.steps) sample_.push_back(each.state);
      boards_ = std::make_unique<BoardLook>(*game_, sample_);
    }
    return boards_->draw(record, step);
  }

  load(now_, now.state, {});
  load(before_, record.steps[step == 0 ? 0 : step - 1].state, now.arrival);
  view_->observe([&](const gdl::Observer::Import& import) -> const reasoner::Table* {
    const bool is_of_move = game_->program->relations[import.theirs].level == gdl::Level::move;
    if (is_of_move && step == 0) return nullptr;
    return &(is_of_move || import.is_former ? before_ : now_).facts(import.theirs);
  });
  Scene scene{.title = title_of(*game_->program)};
  view_->draw(scene);
  if (scene.bounds.is_empty()) scene.bounds = scene.extent().with_margin();
  return scene;
}

std::vector<Gesture> GameLook::gestures(games::RoleId role, std::span<const gdl::Term> moves) {
  return view_ ? view_->gestures(game_->roles[role], moves) : boards_->gestures(moves);
}

std::string moves_text(const games::Game& game, const games::Record& record, std::size_t step) {
  const games::JointMove& moves = record.steps[step].arrival;
  std::string text;
  for (const games::RoleId role : moves.ids()) {
    if (record.steps[step - 1].legal[role].size() == 1 && !moves[role].is_compound()) continue;
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", game.terms().text(game.roles[role]),
                        game.terms().text(moves[role]));
  }
  return text.empty() ? games::describe(game, moves) : text;
}

}  // namespace ruletick::viz
