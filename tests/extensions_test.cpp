// What the extensions mean. Their error messages are in golden/extension_errors.transcript.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "games/match/perft.hpp"
#include "support/fixtures.hpp"
#include "support/simulations.hpp"

namespace ruletick::testing {
namespace {

/// The values of `?v` for which the body holds, in order.
std::string values_of(const std::string& body, const std::string& rules = {}) {
  const sims::World world = world_from(fmt::format("{} (<= (init (v ?v)) {})", rules, body));
  reasoner::Simulation simulation(world.program, world.start, 1, std::nullopt);
  std::string values;
  for (const std::string& fluent : fluents_of(simulation))
    values.append(values.empty() ? "" : " ").append(fluent, 3, fluent.size() - 4);
  return values;
}

TEST(Extensions, Functions) {
  for (const auto& [term, value] : std::initializer_list<std::pair<const char*, const char*>>{
           {"(+ 1 2 3)", "6"},
           {"(- 5)", "-5"},
           {"(- 5 1 1)", "3"},
           {"(/ 1 4)", "0.25"},
           {"(* -1 0)", "0"},
           {"(mod -1 5)", "4"},
           {"(mod 1 -5)", "-4"},
           {"(round 2.5)", "3"},
           {"(round -2.5)", "-2"},
           {"(round 0.49999999999999994)", "0"},
           {"(ceil -0.5)", "0"},
           {"(clamp 7 1 3)", "3"},
           {"(pow 2 10)", "1024"},
           {"(atan 0 -1)", "3.141592653589793"},
           {"(length (vec 3 4))", "5"},
           {"(unit (vec 0 0))", "(vec 0 0)"},
           {"(unit (vec 0 -7))", "(vec 0 -1)"},
           {"(limit (vec 6 8) 5)", "(vec 3 4)"},
           {"(limit (vec 3 4) 9)", "(vec 3 4)"},
           {"(* 2 (vec 1 2 3))", "(vec 2 4 6)"},
           {"(dot (vec 1 2) (vec 3 4))", "11"},
           {"(if (< 1 2) yes (/ 1 0))", "yes"},
           {"(+ 9007199254740991 1)", "9007199254740992"}})
    EXPECT_EQ(values_of(fmt::format("(= ?v {})", term)), value) << term;
}

TEST(Extensions, ASpaceWrapsOrStopsEachAxis) {
  const std::string space = "(space (wrapped 10) (bounded 10))";
  EXPECT_EQ(values_of("(= ?v (offset (vec 1 1) (vec 9 9)))", space), "(vec -2 8)");
  EXPECT_EQ(values_of("(= ?v (confine (vec -1 -1)))", space), "(vec 9 0)");
}

TEST(Extensions, AggregatesRangeOverBindings) {
  const std::string ages = "(age ann 3) (age bob 3) (age cy 9)";
  EXPECT_EQ(values_of("(count ?v (age ?who ?a))", ages), "3");
  EXPECT_EQ(values_of("(sum ?v ?a (age ?who ?a))", ages), "15");
  EXPECT_EQ(values_of("(mean ?v (vec ?a 1) (age ?who ?a))", ages), "(vec 5 1)");
  EXPECT_EQ(values_of("(max ?v ?a (age ?who ?a))", ages), "9");
  EXPECT_EQ(values_of("(argmin ?v ?who ?a (age ?who ?a))", ages), "ann");
  EXPECT_EQ(values_of("(age ?v ?a) (count 2 (age ?other ?a))", ages), "ann bob");
  EXPECT_EQ(values_of("(count ?v (or (age ?who 3) (age ?who 3) (age ?who 9)))", ages), "3");
}

TEST(Extensions, OnlyCountAndSumHaveAResultForNothing) {
  EXPECT_EQ(values_of("(count ?v (range ?i 2 1))"), "0");
  EXPECT_EQ(values_of("(sum ?v ?i (range ?i 2 1))"), "0");
  EXPECT_EQ(values_of("(mean ?v ?i (range ?i 2 1))"), "");
  EXPECT_EQ(values_of("(min ?v ?i (range ?i 2 1))"), "");
}

TEST(Extensions, ATestGuardsADivisionWhereverItIsWritten) {
  EXPECT_EQ(values_of("(range ?n 0 2) (= ?v (/ 2 ?n)) (> ?n 0)"), "1 2");
}

TEST(Extensions, ADrawDependsOnlyOnSeedTickAndKeys) {
  const sims::World world = world_from("(init x) (<= (draw ?k (random ?k) (random ?k)) (range ?k 1 2000))");
  const auto draws = [&](std::uint64_t seed, std::uint64_t tick) {
    reasoner::Simulation simulation(world.program, world.start, seed, std::nullopt);
    simulation.advance(tick);
    return facts_of(simulation, "draw");
  };
  const auto first = draws(1, 0);
  EXPECT_TRUE(first == draws(1, 0));
  EXPECT_FALSE(first == draws(2, 0));
  EXPECT_FALSE(first == draws(1, 1));
  std::array<double, 10> tenths{};
  for (const auto& fact : first) {
    EXPECT_EQ(fact[1], fact[2]);
    tenths.at(static_cast<std::size_t>(fact[1].number() * 10)) += 1;
  }
  double chi_square = 0;
  for (const double count : tenths) chi_square += (count - 200) * (count - 200) / 200;
  EXPECT_LT(chi_square, 27.9);  // One in a thousand, at nine degrees of freedom.
}

TEST(Extensions, UpdatesAreSimultaneousAndTerminalEndsARun) {
  const sims::World world = world_from(R"(
      (init (a 0)) (init (b 1)) (init gone)
      (<= (next (a ?b)) (true (b ?b)))
      (<= (next (b (+ ?a ?b))) (true (a ?a)) (true (b ?b)))
      (<= terminal (true (a ?a)) (> ?a 50)))");
  reasoner::Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
  simulation.advance(1000);
  EXPECT_EQ(simulation.tick(), 10);
  EXPECT_EQ(fluents_of(simulation), (Texts{"(a 55)", "(b 89)"}));
}

TEST(Extensions, AFaultLeavesTheStateOfItsTick) {
  const sims::World world = world_from(R"(
      (space unbounded a) (init (a 1 2)) (init (a 2 9))
      (<= (next (a ?id (- ?n 1))) (true (a ?id ?n)) (< (/ 1 ?n) 5)))");
  for (const auto& executor :
       {std::optional(reasoner::default_executor()), std::optional<reasoner::Executor>()}) {
    reasoner::Simulation simulation(world.program, world.start, 1, executor);
    EXPECT_THAT([&] { simulation.advance(9); },
                ::testing::ThrowsMessage<gdl::InputError>(
                    ::testing::HasSubstr("test.kif:3:56: error: at tick 2: division by zero")));
    EXPECT_EQ(fluents_of(simulation), (Texts{"(a 1 0)", "(a 2 7)"}));
  }
}

TEST(Extensions, APointWrapsInAnyRelationThatIsAskedAboutOne) {
  const std::string ring = "(grid (wrapped 5) (bounded 1) car) (init (car 4 0)) ";
  for (const auto& [rules, wanted] : std::initializer_list<std::pair<const char*, Texts>>{
           {"(<= (ahead (+ ?x 1) ?y) (true (car ?x ?y))) (<= (next (car ?x ?y)) (cell ?x ?y) (ahead (- ?x 1) "
            "?y))",
            {"(car 1 0)"}},
           {"(<= (ahead (+ ?x 1) ?y) (true (car ?x ?y))) (<= (next (car ?x ?y)) (cell ?x ?y) (< ?x 2) (not "
            "(ahead ?x ?y)))",
            {"(car 1 0)"}},
           {"(wall 0 0) (<= (next (car ?x ?y)) (true (car ?x ?y)) (wall (+ ?x 1) ?y))", {"(car 4 0)"}},
           {"(<= (far (+ ?x 10) ?y) (true (car ?x ?y))) (<= (next (at ?x)) (far ?x ?y))", {"(at 14)"}}}) {
    const sims::World world = world_from(ring + rules);
    for (const auto& executor :
         {std::optional(reasoner::default_executor()), std::optional<reasoner::Executor>()}) {
      reasoner::Simulation simulation(world.program, world.start, 1, executor);
      simulation.advance();
      EXPECT_EQ(fluents_of(simulation), wanted) << rules;
    }
  }
}

TEST(Extensions, PlainGdlKeepsItsNames) {
  const games::Game game = game_from(R"(
      (role p) (init (n 1)) (+ 1 1 7) (count 7) (< 7 2)
      (<= (legal p (go ?z)) (true (n ?x)) (+ ?x ?x ?z) (count ?z) (< ?z 2))
      (<= (next (n ?z)) (does p (go ?z))) (<= terminal (true (n 7))) (goal p 100))");
  EXPECT_EQ(games::perft(games::Engine::interpreter(game), 2), (std::vector<std::uint64_t>{1, 0}));
}

TEST(Extensions, AGameWithArithmeticCompiles) {
  const games::Game game = game_from(R"(
      (use extensions) (parameter heap 6) (role p) (init (left heap))
      (<= (legal p (take ?n)) (true (left ?l)) (range ?n 1 (min 3 ?l)))
      (<= (next (left (- ?l ?n))) (true (left ?l)) (does p (take ?n)) (>= ?l ?n))
      (<= terminal (true (left 0))) (goal p (* 10 10)))");
  const std::vector<std::uint64_t> nodes{3, 9, 17, 15, 6, 1, 0};
  EXPECT_EQ(games::perft(games::Engine::interpreter(game), 7), nodes);
  EXPECT_EQ(games::perft(games::Engine::compiled(game, reasoner::default_executor()), 7), nodes);
}

}  // namespace
}  // namespace ruletick::testing
