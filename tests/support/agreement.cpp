#include "agreement.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "games/match/match.hpp"
#include "reasoner/compiled/compiled_machine.hpp"
#include "reasoner/compiled/playouts.hpp"
#include "reasoner/interpreter/interpreter.hpp"

namespace ruletick::testing {
namespace {

using games::Match;

/// All that a machine says of the match's state.
std::string report(const Match& match, reasoner::Machine& machine) {
  const gdl::TermPool& terms = match.game().terms();
  std::string text = games::describe(terms, match.state()) + (match.is_terminal() ? "\nterminal" : "");
  for (const games::RoleId role : match.game().roles.ids()) {
    for (const gdl::Term move : machine.legal(role)) text += "\nlegal " + terms.text(move);
    for (const gdl::Term goal : machine.goals(role)) text += "\ngoal " + terms.text(goal);
    text += '\n';
  }
  return text;
}

std::string history(const Match& match) { return render(match.explain({"they differ", gdl::keyword::role})); }

}  // namespace

void expect_machines_agree(const games::Engine& engine, int matches, std::size_t most_steps) {
  reasoner::Interpreter interpreter(engine.game());
  const reasoner::GameNetworks networks(*engine.compiled_game());
  reasoner::CompiledMachine general(networks);
  reasoner::CompiledMachine phased(networks, 0);
  for (int number = 0; number < matches; ++number) {
    reasoner::Machine* machine = number % 3 == 1 ? &general : &phased;
    reasoner::RandomWords random(1, number);
    Match expected(engine.game(), interpreter);
    Match actual(engine.game(), *machine);
    while (true) {
      ASSERT_EQ(report(actual, *machine), report(expected, interpreter)) << history(expected);
      if (expected.is_over() || expected.step() == most_steps) break;
      const games::JointMove moves = games::random_moves(expected, random);
      expected.make(moves);
      actual.make(moves);
    }
  }
}

void expect_playouts_agree(const games::Engine& engine, std::uint64_t matches, std::uint32_t step_limit) {
  const reasoner::PlayoutKernels kernels(*engine.compiled_game(), step_limit);
  reasoner::Playouts recorder(kernels, 1, 0, matches);
  reasoner::Interpreter interpreter(engine.game());
  reasoner::Tally tally;
  for (std::uint64_t number = 0; number < matches; ++number) {
    const reasoner::Playouts::Match recorded = recorder.next_match();
    Match match(engine.game(), interpreter);
    for (const games::JointMove& moves : recorded.moves) {
      ASSERT_FALSE(match.is_over()) << history(match);
      for (const games::RoleId role : moves.ids())
        ASSERT_EQ(std::ranges::count(match.legal(role), moves[role]), 1) << history(match);
      match.make(moves);
    }
    ASSERT_TRUE(match.is_over() || match.step() == step_limit) << history(match);
    ASSERT_EQ(recorded.faulty, !match.outcome()) << history(match);
    if (const auto& outcome = match.outcome()) tally.add(*outcome, match.step());
  }
  EXPECT_EQ(reasoner::Playouts(kernels, 1, 0, matches).tally(),
            tally.matches == matches ? std::optional(tally) : std::nullopt);
}

}  // namespace ruletick::testing
