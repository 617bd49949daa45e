#include "games/match/match.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace ruletick::games {
namespace {

// Of a long match, only the first and last moves are listed.
constexpr std::size_t moves_at_each_end = 100;

}  // namespace

Match::Match(const Game& game, reasoner::Machine& machine) : game_(&game), machine_(&machine) {
  enter(game.start);
}

void Match::make(JointMove moves) { enter(machine_->next(history_.emplace_back(std::move(moves)))); }

void Match::enter(State state) {
  state_ = std::move(state);
  machine_->load(state_);
  terminal_ = machine_->terminal();
  if (terminal_) {
    score();
    return;
  }
  for (const RoleId role : game_->roles.ids()) {
    if (!fault_ && machine_->legal(role).empty()) {
      fault_ = {fmt::format("`{}` has no legal move, but the state is not terminal",
                            game_->terms().text(game_->roles[role])),
                gdl::keyword::legal};
    }
  }
}

void Match::score() {
  const gdl::TermPool& terms = game_->terms();
  Outcome outcome;
  for (const RoleId role : game_->roles.ids()) {
    const std::span<const Term> goals = machine_->goals(role);
    if (const std::optional<int> value = goals.size() == 1 ? terms.integer(goals.front()) : std::nullopt) {
      outcome.push_back(*value);
      continue;
    }
    const std::string values = describe(terms, {goals.begin(), goals.end()});
    std::string problem = fmt::format("{} goal values ({})", goals.size(), values);
    if (goals.empty()) problem = "no goal value";
    if (goals.size() == 1) problem = fmt::format("the goal value `{}`, which is not a whole number,", values);
    fault_ = {fmt::format("`{}` has {} in a terminal state", terms.text(game_->roles[role]), problem),
              gdl::keyword::goal};
    return;
  }
  outcome_ = std::move(outcome);
}

gdl::Diagnostic Match::explain(const Fault& fault) const {
  const gdl::Program& program = *game_->program;
  const std::vector<gdl::RuleId>& rules = program.relations[fault.relation].rules;
  const gdl::Span place =
      rules.empty() ? gdl::Span{.source = &program.source()} : program.rules[rules.front()].head.span;
  gdl::Diagnostic error = gdl::error_at(place, fault.message);

  std::string path = history_.empty() ? "this is the initial state" : "these moves lead there";
  for (std::size_t i = 0; i < history_.size(); ++i) {
    if (i < moves_at_each_end || i + moves_at_each_end >= history_.size()) {
      path += fmt::format("\n{:7}. {}", i + 1, describe(*game_, history_[i]));
    } else if (i == moves_at_each_end) {
      path += "\n         ... (a trace has them all)";
    }
  }
  error.notes = {{std::move(path)},
                 {"the state is " + (state_.empty() ? "empty" : describe(game_->terms(), state_))}};
  return error;
}

JointMove random_moves(const Match& match, reasoner::RandomWords& random) {
  JointMove moves;
  moves.reserve(match.game().roles.size());
  for (const RoleId role : match.game().roles.ids()) {
    const std::span<const Term> legal = match.legal(role);
    moves.push_back(legal[random.below(legal.size())]);
  }
  return moves;
}

std::string describe(const Game& game, const JointMove& moves) {
  std::string text;
  for (const RoleId role : moves.ids()) {
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", game.terms().text(game.roles[role]),
                        game.terms().text(moves[role]));
  }
  return text;
}

std::string describe(const gdl::TermPool& terms, std::vector<Term> list) {
  std::ranges::sort(list, [&](Term a, Term b) { return terms.reads_before(a, b); });
  std::string text;
  for (const Term term : list) text.append(text.empty() ? "" : " ").append(terms.text(term));
  return text;
}

}  // namespace ruletick::games
