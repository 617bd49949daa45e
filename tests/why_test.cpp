#include <fmt/core.h>
#include <gtest/gtest.h>

#include "games/match/match.hpp"
#include "reasoner/explain/explainer.hpp"
#include "reasoner/interpreter/interpreter.hpp"
#include "support/fixtures.hpp"
#include "support/random_game.hpp"

namespace ruletick::testing {
namespace {

using reasoner::Reason;
using reasoner::Truth;

/// Checks an explanation against all the facts that hold, as the naive evaluator derives them.
class ExplanationCheck {
 public:
  explicit ExplanationCheck(const RandomGame::Facts& facts) : facts_(&facts) {}

  /// `proving` are the facts whose proofs this node is part of.
  void check_literal(Reason& literal, std::vector<std::string> proving, int depth) {
    SCOPED_TRACE(literal.text);
    const bool is_negated = literal.text.starts_with("(not ");
    const std::string fact = is_negated ? literal.text.substr(5, literal.text.size() - 6) : literal.text;
    const bool is_derived = (literal.truth == Truth::holds) != is_negated;
    const bool is_atom = !fact.starts_with("(or ") && !fact.starts_with("(distinct ");
    if (is_atom && fact.find('?') == std::string::npos && literal.truth != Truth::unknown) {
      EXPECT_EQ(facts_->contains(fact), is_derived);
      ++checked;
    }
    if (is_atom && is_derived) {
      ASSERT_EQ(std::ranges::count(proving, fact), 0) << "the proof is circular";
      proving.push_back(fact);
    }
    if (!literal.find_reasons || (depth <= 0 && !is_derived)) return;
    literal.open();
    ASSERT_FALSE(literal.reasons.empty());
    for (Reason& rule : literal.reasons) {
      check_rule(rule, is_derived);
      for (Reason& below : rule.reasons)
        check_literal(below, is_derived ? proving : std::vector<std::string>(), depth - 1);
    }
  }

  std::size_t checked = 0;

 private:
  static void check_rule(const Reason& rule, bool derives) {
    EXPECT_EQ(rule.truth == Truth::holds, derives);
    EXPECT_NE(rule.place.line, 0);
    const auto holding = std::ranges::count(rule.reasons, Truth::holds, &Reason::truth);
    EXPECT_EQ(holding == std::ssize(rule.reasons) && rule.remark.empty(), derives);
    // Each rule of a random game has a line to itself.
    for (const Reason& literal : rule.reasons) EXPECT_EQ(literal.place.line, rule.place.line);
  }

  const RandomGame::Facts* facts_;
};

/// Some random moves into the game, with the facts of each step.
std::vector<std::pair<reasoner::Situation, RandomGame::Facts>> random_steps(const RandomGame& rules,
                                                                            const games::Game& game) {
  std::vector<std::pair<reasoner::Situation, RandomGame::Facts>> steps;
  reasoner::Interpreter machine(game);
  reasoner::RandomWords random(0, 0);
  for (games::Match match(game, machine); !match.is_over() && match.step() < 3;) {
    const reasoner::Situation situation{match.state(), random_moves(match, random)};
    RandomGame::Facts given;
    for (const gdl::Term fluent : situation.state)
      given.insert(fmt::format("(true {})", game.terms().text(fluent)));
    for (const games::RoleId role : game.roles.ids()) {
      given.insert(fmt::format("(does {} {})", game.terms().text(game.roles[role]),
                               game.terms().text(situation.moves[role])));
    }
    steps.emplace_back(situation, rules.derive(given));
    match.make(situation.moves);
  }
  return steps;
}

TEST(Why, ProofsAndMissesAgreeWithNaiveEvaluation) {
  std::size_t checked = 0;
  for (std::uint64_t seed = 0; seed < 50 && !HasFailure(); ++seed) {
    const RandomGame rules(seed);
    SCOPED_TRACE(rules.text());
    const gdl::LoadResult loaded =
        gdl::load_program(std::make_shared<gdl::Source>("random.kif", rules.text()));
    if (!loaded.program) continue;
    const games::Game game(loaded.program);
    const auto steps = random_steps(rules, game);
    RandomGame::Facts questions{"terminal"};
    for (const auto& [situation, facts] : steps) questions.insert(facts.begin(), facts.end());
    for (const auto& [situation, facts] : steps) {
      reasoner::Explainer explainer(game, situation);
      ExplanationCheck check(facts);
      for (const std::string& question : questions) {
        Reason answer = explainer.explain("question", question);
        check.check_literal(answer, {}, 2);
      }
      checked += check.checked;
    }
  }
  EXPECT_GT(checked, 5000);
}

TEST(Why, TheNearestMissIsAtThePointThatTheTigerEntered) {
  const games::Game game = bundled_game("tiger_dogs");
  const gdl::Source board("state",
                          "(control tiger) (cell 3 4 tiger) (cell 2 3 dog) (cell 4 3 dog) (cell 5 3 dog)");
  reasoner::Explainer explainer(
      game, {games::read_state(board, game), {term(game, "(move 3 4 3 3)"), term(game, "noop")}});
  for (const char* question : {"(killed 2 3)", "(killed 4 3)"}) {
    Reason answer = explainer.explain("question", question);
    open_up(answer);
    EXPECT_EQ(answer.truth, Truth::fails);
    const Reason* cause = root_cause(answer);
    ASSERT_NE(cause, nullptr);
    EXPECT_EQ(cause->text, "(not (dog_towards east 4 3))");
    EXPECT_EQ(cause->reasons.at(0).reasons.at(1).text, "(true (cell 5 3 dog))");
  }
}

}  // namespace
}  // namespace ruletick::testing
