#include "games/match/live_match.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "games/match/random_play.hpp"
#include "games/trace/trace_writer.hpp"

namespace ruletick::games {

LiveMatch::LiveMatch(const Game& game, PerRole<Player> players, std::uint64_t seed)
    : engine_(Engine::interpreter(game)),
      machine_(engine_.make_machine()),
      players_(std::move(players)),
      seed_(seed),
      random_(seed, 0) {
  go_back_to(0);
}

bool LiveMatch::has_choice(const Record::Step& step, RoleId role) const {
  return players_[role] == Player::human && step.legal[role].size() > 1;
}

std::optional<RoleId> LiveMatch::awaited() const {
  for (const RoleId role : players_.ids()) {
    if (!is_over() && !chosen_[role] && has_choice(record_.steps.back(), role)) return role;
  }
  return std::nullopt;
}

void LiveMatch::choose(Term move) {
  if (const std::optional<RoleId> role = awaited()) chosen_[*role] = move;
}

bool LiveMatch::advance() {
  if (is_over() || awaited()) return false;
  try {
    JointMove moves = random_moves(*match_, random_);
    for (const RoleId role : moves.ids())
      moves[role] = std::exchange(chosen_[role], {}).value_or(moves[role]);
    match_->make(std::move(moves));
    record_.add(*match_);
  } catch (const gdl::InputError& error) {
    record_.fault = error.diagnostics().front();
    return false;
  }
  if (!is_over() && match_->step() == default_step_limit) {
    record_.fault = match_->explain(
        {fmt::format("the match passes the limit of {} steps", default_step_limit), gdl::keyword::terminal});
  }
  return true;
}

bool LiveMatch::undo() {
  const bool has_person = std::ranges::count(players_, Player::human) > 0;
  for (std::size_t step = record_.last(); step-- > 0;) {
    const auto chooses = [&](RoleId role) { return has_choice(record_.steps[step], role); };
    if (has_person && std::ranges::none_of(players_.ids(), chooses)) continue;
    go_back_to(step);
    return true;
  }
  return false;
}

void LiveMatch::restart() {
  random_ = {seed_, ++record_.number};
  go_back_to(0);
}

void LiveMatch::go_back_to(std::size_t step) {
  const Record old = std::exchange(record_, {.number = record_.number});
  match_ = std::make_unique<Match>(engine_.game(), *machine_);
  record_.add(*match_);
  while (match_->step() < step) {
    match_->make(old.steps[match_->step() + 1].arrival);
    record_.add(*match_);
  }
  chosen_.assign(players_.size(), std::nullopt);
}

std::string LiveMatch::trace() const {
  PerRole<std::string> names;
  for (const Player player : players_) names.add(player_names.at(index(player)));
  std::string text = trace_header(engine_, seed_, names);
  const std::unique_ptr<reasoner::Machine> machine = engine_.make_machine();
  Match match(engine_.game(), *machine);
  TraceWriter writer(engine_.game());
  for (const Record::Step& step : record_.steps | std::views::drop(1)) {
    writer.write_state(text, 0, match, &step.arrival);
    match.make(step.arrival);
  }
  writer.write_state(text, 0, match, nullptr);
  return text;
}

}  // namespace ruletick::games
