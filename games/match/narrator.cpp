#include "games/match/narrator.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "games/board/board_text.hpp"
#include "games/match/record.hpp"

namespace ruletick::games {
namespace {

constexpr std::size_t line_width = 100;

/// A heading and the terms, folded between them.
std::string paragraph(const gdl::TermPool& terms, std::string_view heading, State fluents) {
  std::ranges::sort(fluents, [&](Term a, Term b) { return terms.reads_before(a, b); });
  std::string text;
  std::string line;
  for (const Term fluent : fluents) {
    const std::string word = terms.text(fluent);
    if (!line.empty() && line.size() + word.size() >= line_width) text += std::exchange(line, {}) + '\n';
    if (line.empty()) line = fmt::format("  {:{}}", text.empty() ? heading : "", heading.size());
    line += ' ' + word;
  }
  return line.empty() ? text : text + line + '\n';
}

}  // namespace

std::string narrate(const Engine& engine, const std::vector<JointMove>& moves) {
  const Game& game = engine.game();
  const std::unique_ptr<reasoner::Machine> machine = engine.make_machine();
  Match match(game, *machine);
  std::vector<State> states{match.state()};
  for (const JointMove& joint : moves) {
    match.make(joint);
    states.push_back(match.state());
  }
  for (State& state : states) std::ranges::sort(state);
  const Layout layout(game, states);
  const auto picture = [&](const State& state) { return board_text(game, layout, state, "    "); };

  State off_board = states.front();
  std::erase_if(off_board, [&](Term fluent) { return is_in_board_text(layout, fluent); });
  std::string text = "Start\n" + paragraph(game.terms(), "=", off_board) + picture(states.front());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    text += fmt::format("\nStep {}  {}\n", i + 1, describe(game, moves[i]));
    text += paragraph(game.terms(), "-", without(states[i], states[i + 1]));
    text += paragraph(game.terms(), "+", without(states[i + 1], states[i]));
    text += picture(states[i + 1]);
  }
  if (const std::optional<Outcome>& outcome = match.outcome()) {
    text += fmt::format("\nGoals after {} step{}  {}\n", moves.size(), moves.size() == 1 ? "" : "s",
                        describe(game, *outcome));
  }
  return text;
}

}  // namespace ruletick::games
