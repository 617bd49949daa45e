#include "games/match/record.hpp"

#include <fmt/core.h>

#include "reasoner/interpreter/interpreter.hpp"

namespace ruletick::games {

void Record::add(const Match& match) {
  Step step{.state = as_set(match.state())};
  for (const RoleId role : match.game().roles.ids()) {
    const std::span<const Term> legal = match.is_terminal() ? std::span<const Term>() : match.legal(role);
    step.legal.add({legal.begin(), legal.end()});
  }
  if (match.step() > 0) step.arrival = match.history().back();
  steps.push_back(std::move(step));
  outcome = match.outcome();
  if (const std::optional<Match::Fault>& ill_formed = match.fault()) fault = match.explain(*ill_formed);
}

std::string describe(const Game& game, const Outcome& outcome) {
  std::string text;
  for (const RoleId role : outcome.ids())
    text +=
        fmt::format("{}{}: {}", text.empty() ? "" : ", ", game.terms().text(game.roles[role]), outcome[role]);
  return text;
}

std::vector<State> sample_states(const Game& game) {
  constexpr std::size_t most_matches = 30;
  constexpr std::size_t most_fluents = 60'000;
  constexpr std::uint64_t most_work = 10'000'000;
  std::vector<State> states{as_set(game.start)};
  reasoner::Interpreter machine(game);
  reasoner::RandomWords random(0, 0);
  std::size_t fluents = 0;
  const auto may_go_on = [&] { return fluents < most_fluents && machine.work() < most_work; };
  try {
    for (std::size_t number = 0; number < most_matches && may_go_on(); ++number) {
      for (Match match(game, machine); !match.is_over() && may_go_on();) {
        match.make(random_moves(match, random));
        fluents += 1 + states.emplace_back(as_set(match.state())).size();
      }
    }
  } catch (const gdl::InputError&) {
    return states;  // The match that is shown reports the fault, if it comes to it.
  }
  return states;
}

}  // namespace ruletick::games
