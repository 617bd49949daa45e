// Corners of GDL that published games rely on.

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include "games/match/match.hpp"
#include "games/match/random_play.hpp"
#include "games/trace/trace_writer.hpp"
#include "gdl/parser.hpp"
#include "gdl/printer.hpp"
#include "gdl/stratification.hpp"
#include "reasoner/ground/grounder.hpp"
#include "support/fixtures.hpp"

namespace ruletick::testing {
namespace {

using games::Engine;

games::Game one_player(const std::string& rules) {
  return game_from(rules + "\n(role p) (<= terminal (true over)) (goal p 100)");
}

std::string first_moves(const Engine& engine) {
  const auto machine = engine.make_machine();
  const std::span<const gdl::Term> legal = games::Match(engine.game(), *machine).legal({});
  return games::describe(engine.game().terms(), {legal.begin(), legal.end()});
}

void expect_moves(const std::string& rules, const std::string& moves) {
  const games::Game game = one_player(rules);
  EXPECT_EQ(first_moves(Engine::interpreter(game)), moves);
  EXPECT_EQ(first_moves(Engine::compiled(game, reasoner::default_executor())), moves);
}

std::string first_error(const std::string& rules) {
  const gdl::LoadResult result = gdl::load_program(std::make_shared<gdl::Source>("test.kif", rules));
  return result.program ? "" : result.diagnostics.front().message;
}

TEST(Syntax, CaseIsIgnoredAndTheFirstSpellingKept) {
  expect_moves("(INIT (Lamp Red)) (<= (Legal P (Go ?X)) (TRUE (lamp ?x)) (NOT (DISTINCT ?x RED)))",
               "(Go Red)");
}

TEST(Syntax, SymbolsHoldPunctuation) {
  expect_moves(R"((++ 1 a"\b) (<= (legal p (< ?n++)) (++ 1 ?n++)))", R"((< a"\b))");
}

TEST(Syntax, ANameInParenthesesIsTheName) {
  expect_moves("(init (lit)) (on) (<= (legal p (go)) (true lit) on (on))", "go");
}

TEST(Syntax, ANameHasSeveralArities) {
  expect_moves("(f a) (f b c) (<= (legal p (f ?x)) (f ?x)) (<= (legal p (f ?x ?y)) (f ?x ?y))",
               "(f a) (f b c)");
}

TEST(Syntax, KeywordsAreOrdinaryFunctionSymbols) {
  expect_moves("(has (not 1)) (has 2) (<= (legal p (or ?x)) (has (not ?x)))", "(or 1)");
}

TEST(Syntax, AGameMayDefineItsOwnAnd) {
  expect_moves("(and 1 1 1) (and 1 0 0) (<= (legal p ?x) (and 1 ?x 0))", "0");
}

TEST(Syntax, FilesAsPeopleSaveThem) {
  for (const char* text :
       {"\xEF\xBB\xBF(legal p go)", "; a\r\n(legal p\r\n go)\r\n", "; old Mac\r(legal p go)",
        "; caf\xE9 \xC3\xA9\n(legal\tp\fgo)", "(legal\xC2\xA0p go;(\n)"}) {
    expect_moves(text, "go");
  }
}

TEST(Meaning, BodyOrderDoesNotMatter) {
  expect_moves(
      "(init (wall a)) (at a) (at b) (<= (legal p (go ?x ?y)) (distinct ?x ?y) (not (true (wall ?y))) (at "
      "?x) (at ?y))",
      "(go a b)");
}

TEST(Meaning, ACycleDoesNotSupportItself) {
  expect_moves(R"((init (wire a b)) (init (wire b a)) (init (wire c d)) (init (wire d c)) (init (power c))
                  (<= (live ?x) (true (power ?x)))
                  (<= (live ?y) (live ?x) (true (wire ?x ?y)))
                  (<= (legal p ?x) (live ?x)))",
               "c d");
}

TEST(Meaning, NegationIsStratifiedByConstantArguments) {
  expect_moves(
      "(init up) (<= (legal p a) (true up)) (<= (legal p b) (not (legal p a))) (<= (legal p c) (not (legal p "
      "b)))",
      "a c");
}

TEST(Meaning, BaseAndInputAreNeverTrusted) {
  expect_moves("(base (at ?x)) (input p stay) (init (at 1)) (<= (legal p (go ?x)) (true (at ?x)))", "(go 1)");
}

TEST(Meaning, ManyOrsDoNotMultiply) {
  std::string body;
  for (int i = 0; i < 60; ++i) body += fmt::format(" (or (true (a{} ?x)) (distinct ?x {}))", i, i);
  const std::string rules = "(n 1) (n 2) (n 99) (init (a2 2)) (<= (legal p ?x) (n ?x)" + body + ")";
  expect_moves(rules, "2 99");
  EXPECT_LT(one_player(rules).program->rules.size(), 200);
}

TEST(Meaning, AHugeRelationIsComputedOnDemand) {
  // `wide` has 40^8 facts.
  std::string rules = R"((init (at 1 2))
      (<= (wide ?a ?b ?c ?d ?e ?f ?g ?h) (n ?a) (n ?b) (n ?c) (n ?d) (n ?e) (n ?f) (n ?g) (n ?h) (distinct ?a ?h))
      (<= (legal p yes) (wide ?x ?x ?x ?x ?y ?y ?y ?y) (true (at ?x ?y)))
      (<= (legal p no) (true (at ?x ?y)) (not (wide ?x ?y ?y ?y ?y ?y ?y ?x))))";
  for (int i = 0; i < 40; ++i) rules += fmt::format("(n {})", i);
  expect_moves(rules, "no yes");
}

TEST(Limits, AGameWithoutEndOfFluentsPlaysOnTheInterpreter) {
  const games::Game game = game_from(R"((role p) (init (n zero)) (legal p go) (goal p 100)
      (<= (next (n (after ?n))) (true (n ?n)))
      (<= terminal (true (n (after (after (after ?n)))))))");
  EXPECT_FALSE(reasoner::ground(game, 1'000'000));
  const Engine engine = Engine::for_work(game, 1e6, reasoner::default_executor());
  EXPECT_STREQ(engine.name(), "interpreter");
  EXPECT_EQ(games::play_random_matches(engine, {.matches = 5}).steps, 15);
}

TEST(Limits, TheLongestChainOfRelationsRuns) {
#ifdef __SANITIZE_ADDRESS__
  // Its guard zones make each frame several times as large.
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::min<rlim_t>(stack.rlim_max, 64 << 20);
  setrlimit(RLIMIT_STACK, &stack);
#endif
  const auto chain = [](std::size_t length) {
    std::string rules = "(init (at a)) (<= (r0 ?x) (true (at ?x)))";
    for (std::size_t i = 0; i < length; ++i) rules += fmt::format("(<= (r{} ?x) (r{} ?x))", i + 1, i);
    return rules + fmt::format("(<= (legal p ?x) (r{} ?x))", length);
  };
  expect_moves(chain(gdl::max_dependency_depth - 2), "a");
  EXPECT_THROW(one_player(chain(gdl::max_dependency_depth)), gdl::InputError);
}

TEST(Limits, DeepNestingIsRefused) {
  EXPECT_EQ(first_error(std::string(1'000'000, '(')),
            fmt::format("parentheses nest deeper than the limit of {}", gdl::max_nesting));
}

TEST(Limits, Utf16IsNamed) {
  EXPECT_NE(first_error(std::string("\xFF\xFE(\0r\0", 6)).find("UTF-16"), std::string::npos);
}

TEST(Printer, ItsOutputIsTheSameGame) {
  const games::Game game = bundled_game("breakthrough");
  const games::Game printed = game_from(gdl::to_kif(*game.program));
  EXPECT_EQ(first_moves(Engine::interpreter(printed)), first_moves(Engine::interpreter(game)));
  EXPECT_EQ(printed.program->rules.size(), game.program->rules.size());
}

TEST(RulesHash, IgnoresLayoutButNotRules) {
  EXPECT_EQ(gdl::rules_hash(*one_player("(legal p go)").program),
            gdl::rules_hash(*one_player("; note\n( LEGAL p\n  Go )").program));
  EXPECT_NE(gdl::rules_hash(*one_player("(legal p go)").program),
            gdl::rules_hash(*one_player("(legal p stop)").program));
}

}  // namespace
}  // namespace ruletick::testing
