#include "games/match/live_match.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "games/match/random_play.hpp"
#include "games/trace/trace_writer.hpp"
#include "gdl/translation.hpp"

namespace ruletick::games {

LiveMatch::LiveMatch(const Game& game, PerRole<Player> players, std::uint64_t seed)
    : engine_(Engine::interpreter(game)),
      machine_(engine_.make_machine()),
      players_(std::move(players)),
      seed_(seed),
      random_(seed, 0) {
  replay({.seed = has_person() ? std::nullopt : std::optional(seed)}, 0);
}

bool LiveMatch::has_person() const { return std::ranges::count(players_, Player::human) > 0; }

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
  for (std::size_t step = record_.last(); step-- > 0;) {
    const auto chooses = [&](RoleId role) { return has_choice(record_.steps[step], role); };
    if (has_person() && std::ranges::none_of(players_.ids(), chooses)) continue;
    replay(record_, step);
    record_.seed.reset();
    return true;
  }
  const std::optional<Record> former = std::exchange(former_, {});
  if (former) replay(*former, former->last());
  return former.has_value();
}

void LiveMatch::restart() {
  former_ = record_;
  random_ = {seed_, record_.number + 1};
  replay({.number = record_.number + 1, .seed = has_person() ? std::nullopt : std::optional(seed_)}, 0);
}

void LiveMatch::replay(const Record& record, std::size_t steps) {
  Record again{.number = record.number, .seed = record.seed};
  match_ = std::make_unique<Match>(engine_.game(), *machine_);
  for (again.add(*match_); match_->step() < steps; again.add(*match_))
    match_->make(record.steps[match_->step() + 1].arrival);
  record_ = std::move(again);
  chosen_.assign(players_.size(), std::nullopt);
}

std::unique_ptr<LiveMatch> LiveMatch::under(const Game& edited) const {
  PerRole<Player> players = players_;
  players.resize(edited.roles.size());
  auto result = std::make_unique<LiveMatch>(edited, std::move(players), seed_);
  const gdl::Translation translate(engine_.game().terms(), edited.terms());
  for (const Record::Step& step : record_.steps | std::views::drop(1)) {
    if (result->is_over() || step.arrival.size() != edited.roles.size()) break;
    JointMove moves;
    for (const RoleId role : step.arrival.ids()) {
      const std::vector<Term>& legal = result->record_.steps.back().legal[role];
      const auto move = std::ranges::find(legal, translate(step.arrival[role]));
      if (move == legal.end()) return result;
      moves.push_back(*move);
    }
    result->match_->make(std::move(moves));
    result->record_.add(*result->match_);
    result->record_.seed.reset();
  }
  return result;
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
