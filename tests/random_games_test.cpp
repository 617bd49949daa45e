#include <fmt/core.h>
#include <gtest/gtest.h>

#include "games/match/match.hpp"
#include "games/match/perft.hpp"
#include "reasoner/interpreter/interpreter.hpp"
#include "support/agreement.hpp"
#include "support/executors.hpp"
#include "support/fixtures.hpp"
#include "support/random_game.hpp"

namespace ruletick::testing {
namespace {

constexpr std::uint64_t games_to_try = 200;
constexpr std::uint32_t step_limit = 6;

/// Runs a check on each random game that the static rules accept.
void for_random_games(const std::function<void(const RandomGame&, const games::Game&)>& check) {
  std::uint64_t accepted = 0;
  for (std::uint64_t seed = 0; seed < games_to_try && !::testing::Test::HasFailure(); ++seed) {
    const RandomGame rules(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, rules.text()));
    const gdl::LoadResult loaded =
        gdl::load_program(std::make_shared<gdl::Source>("random.kif", rules.text()));
    if (loaded.program) {
      check(rules, games::Game(loaded.program));
      ++accepted;
    } else {
      // The restriction goes by names, so `legal` resting on `legal` can break it.
      EXPECT_NE(loaded.diagnostics.front().message.find("recursion restriction"), std::string::npos)
          << render(loaded.diagnostics.front());
    }
  }
  EXPECT_GT(accepted, games_to_try / 3);
}

RandomGame::Facts only_keywords(RandomGame::Facts facts) {
  std::erase_if(facts, [](const std::string& fact) {
    return !fact.starts_with("(legal ") && !fact.starts_with("(goal ") && !fact.starts_with("(next ") &&
           fact != "terminal";
  });
  return facts;
}

void expect_naive_results(const RandomGame& rules, const games::Game& game, reasoner::Demand demand) {
  reasoner::Interpreter machine(game, demand);
  reasoner::RandomWords random(0, 0);
  const auto text = [&](gdl::Term term) { return game.terms().text(term); };
  games::State state = game.start;
  for (std::uint32_t step = 0; step < step_limit; ++step) {
    machine.load(state);
    RandomGame::Facts given;
    RandomGame::Facts derived;
    games::JointMove moves;
    for (const gdl::Term fluent : state) given.insert(fmt::format("(true {})", text(fluent)));
    if (machine.terminal()) derived.insert("terminal");
    for (const games::RoleId role : game.roles.ids()) {
      const std::string name = text(game.roles[role]);
      const std::span<const gdl::Term> legal = machine.legal(role);
      for (const gdl::Term move : legal) derived.insert(fmt::format("(legal {} {})", name, text(move)));
      for (const gdl::Term goal : machine.goals(role))
        derived.insert(fmt::format("(goal {} {})", name, text(goal)));
      moves.push_back(legal.empty() ? game.roles[role] : legal[random.below(legal.size())]);
      given.insert(fmt::format("(does {} {})", name, text(moves.back())));
    }
    machine.next(games::JointMove(game.roles));  // What one joint move derived must not leak into the next.
    state = machine.next(moves);
    for (const gdl::Term fluent : state) derived.insert(fmt::format("(next {})", text(fluent)));
    ASSERT_EQ(derived, only_keywords(rules.derive(given))) << "step " << step;
  }
}

TEST(RandomGames, InterpreterAgreesWithNaiveEvaluation) {
  for_random_games([](const RandomGame& rules, const games::Game& game) {
    expect_naive_results(rules, game, reasoner::Demand::where_it_pays);
  });
}

TEST(RandomGames, EvaluationOnDemandAgreesWithNaiveEvaluation) {
  for_random_games([](const RandomGame& rules, const games::Game& game) {
    expect_naive_results(rules, game, reasoner::Demand::wherever_possible);
  });
}

TEST(RandomGames, CompilerAgreesWithInterpreter) {
  for_random_games([](const RandomGame& /*rules*/, const games::Game& game) {
    const std::vector<std::uint64_t> nodes = games::perft(games::Engine::interpreter(game), 2);
    for (const reasoner::Executor& executor : tested_executors()) {
      SCOPED_TRACE(executor.name);
      const games::Engine engine = games::Engine::compiled(game, executor);
      expect_machines_agree(engine, 4, step_limit);
      expect_playouts_agree(engine, 30, step_limit);
      EXPECT_EQ(games::perft(engine, 2), nodes);
    }
  });
}

}  // namespace
}  // namespace ruletick::testing
