// Each optimisation of the game compiler, on rules that are made to trigger it or to trip it.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "reasoner/compiled/mutexes.hpp"
#include "reasoner/compiled/playouts.hpp"
#include "reasoner/compiled/stale_endings.hpp"
#include "reasoner/compiled/timeline.hpp"
#include "support/agreement.hpp"
#include "support/executors.hpp"
#include "support/fixtures.hpp"
#include "support/statistics.hpp"

namespace ruletick::testing {
namespace {

using games::Engine;
using reasoner::PlayoutKernels;

constexpr std::uint32_t long_enough = 1000;

std::string successors(int last) {
  std::string text;
  for (int i = 0; i < last; ++i) text += fmt::format("(succ {} {})", i, i + 1);
  return text;
}

void expect_agreement(const games::Game& game, std::uint64_t matches) {
  for (const reasoner::Executor& executor : tested_executors()) {
    SCOPED_TRACE(executor.name);
    expect_playouts_agree(Engine::compiled(game, executor), matches, long_enough);
  }
  expect_machines_agree(Engine::compiled(game, reasoner::default_executor()), 5, long_enough);
}

/// Random pieces slide or step in random directions on a board of five by five. If `stacks`, a piece that
/// lands on another stays with it, so a square's pieces are no mutex.
games::Game sliding_game(std::uint64_t seed, bool stacks) {
  reasoner::RandomWords random(seed, 0);
  std::string text =
      successors(30) + R"((role a) (role b) (other a b) (other b a) (init (control a)) (init (step 0))
      (<= (legal ?r wait) (role ?r) (not (true (control ?r))))
      (<= (legal ?r ?m) (true (control ?r)) (may ?r ?m))
      (<= (may ?r (go ?p ?s ?t)) (true (at ?s ?r ?p)) (slides ?p ?d) (ray ?s ?t ?d) (not (has ?r ?t)))
      (<= (may ?r (go ?p ?s ?t)) (true (at ?s ?r ?p)) (steps ?p ?d) (beside ?s ?t ?d) (not (has ?r ?t)))
      (<= (ray ?s ?t ?d) (beside ?s ?t ?d))
      (<= (ray ?s ?t ?d) (beside ?s ?u ?d) (not (taken ?u)) (ray ?u ?t ?d))
      (<= (has ?r ?s) (true (at ?s ?r ?p)))
      (<= (taken ?s) (true (at ?s ?r ?p)))
      (<= (left ?s) (does ?r (go ?p ?s ?t)))
      (<= (next (at ?t ?r ?p)) (does ?r (go ?p ?s ?t)))
      (<= (next (at ?s ?r ?p)) (true (at ?s ?r ?p)) (not (left ?s)))
      (<= (next (control ?o)) (true (control ?r)) (other ?r ?o))
      (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
      (<= (can_move ?r) (may ?r ?m))
      (<= terminal (true (control ?r)) (not (can_move ?r)))
      (<= terminal (true (step 30)))
      (<= (goal ?r 100) (has ?r 12))
      (<= (goal ?r 0) (role ?r) (not (has ?r 12))))";
  if (!stacks) text += "(<= (left ?t) (does ?r (go ?p ?s ?t)))";
  for (int direction = 0; direction < 9; ++direction) {
    for (int square = 0; square < 25 && direction != 4; ++square) {
      const int x = (square % 5) + (direction % 3) - 1;
      const int y = (square / 5) + (direction / 3) - 1;
      if (std::min(x, y) >= 0 && std::max(x, y) < 5)
        text += fmt::format("(beside {} {} d{})", square, x + (5 * y), direction);
    }
    for (int piece = 0; piece < 2; ++piece)
      text += fmt::format("({} p{} d{})", random.below(3) == 0 ? "steps" : "slides", piece, direction);
  }
  for (int square = 0; square < 4; ++square)
    text += fmt::format("(init (at {0} a p{2})) (init (at {1} b p{2}))", square, 24 - square, square % 2);
  return game_from(text);
}

TEST(Bundles, AgreeWithTheInterpreterWhetherPiecesCaptureOrStack) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    expect_agreement(sliding_game(seed, seed % 2 == 0), 30);
  }
}

TEST(Bundles, LeaveTheChoiceUniform) {
  const games::Game game = sliding_game(7, false);
  const Engine engine = Engine::compiled(game, reasoner::default_executor());
  const PlayoutKernels kernels(*engine.compiled_game(), long_enough);
  ASSERT_LT(2 * kernels.statistics.options, kernels.statistics.moves);

  constexpr std::uint64_t matches = 4000;
  reasoner::Playouts playouts(kernels, 3, 0, matches);
  const std::unique_ptr<reasoner::Machine> machine = engine.make_machine();
  std::map<std::size_t, std::vector<std::uint64_t>> positions;  // By the number of legal moves.
  for (std::uint64_t number = 0; number < matches; ++number) {
    games::State state = game.start;
    for (const games::JointMove& moves : playouts.next_match().moves) {
      machine->load(state);
      for (const games::RoleId role : moves.ids()) {
        const std::span<const gdl::Term> legal = machine->legal(role);
        positions[legal.size()].resize(legal.size());
        ++positions[legal.size()].at(std::ranges::find(legal, moves[role]) - legal.begin());
      }
      state = machine->next(moves);
    }
  }
  for (std::size_t moves = 8; moves <= 24; ++moves) expect_uniform(positions[moves], moves);
}

/// A token walks on a ring. With `splits`, it may leave a copy behind, but only after more steps than are
/// sampled.
games::Game ring_game(bool splits) {
  return game_from(successors(260) + R"((role r) (init (on 0)) (init (step 0))
      (<= (ring ?a ?b) (succ ?a ?b) (small ?b)) (ring 15 0) (small 15) (<= (small ?a) (succ ?a ?b) (small ?b))
      (<= (legal r (go ?a ?b)) (true (on ?a)) (or (ring ?a ?b) (ring ?b ?a)))
      (<= (next (on ?b)) (does r (go ?a ?b)))
      (<= (left ?a) (does r (go ?a ?b)))
      (<= (next (on ?a)) (true (on ?a)) (not (left ?a)))
      (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
      (<= terminal (true (step 260)))
      (<= (goal r 100) (true (on 0))) (<= (goal r 0) (not (true (on 0)))))" +
                   (splits ? "(<= (next (on ?a)) (true (on ?a)) (true (step 240)))" : ""));
}

TEST(Mutexes, AGuessThatPlayNeverRefutedStillNeedsAProof) {
  for (const bool splits : {false, true}) {
    const games::Game game = ring_game(splits);
    const Engine engine = Engine::compiled(game, reasoner::default_executor());
    reasoner::LazyMutexes mutexes(*engine.compiled_game());
    EXPECT_EQ(std::ranges::count(mutexes.guessed(), 16, &reasoner::Mutex::size), 1);
    EXPECT_EQ(std::ranges::count(mutexes.proved(), 16, &reasoner::Mutex::size), splits ? 0 : 1);
    expect_agreement(game, 10);
  }
}

std::ptrdiff_t count_stale_endings(const games::Game& game) {
  const Engine engine = Engine::compiled(game, reasoner::default_executor());
  const reasoner::CompiledGame& compiled = *engine.compiled_game();
  const reasoner::Timeline timeline = find_timeline(compiled.ground, compiled.order);
  return std::ranges::count(
      find_stale_endings(compiled.ground, compiled.order, timeline.phases.back(), timeline.phases.front()),
      true);
}

TEST(StaleEndings, AreThoseThatTheLastStepCannotHaveReached) {
  EXPECT_GE(count_stale_endings(bundled_game("tic_tac_toe")), 8);
  const std::string rules = R"((role r) (init fuel) (legal r drive) (legal r wait) (goal r 100)
      (<= (next fuel) (true fuel) (does r wait)) (<= (next rich) (true rich) (does r wait))
      (<= terminal (not (true fuel))) (<= terminal (true rich) (true fuel)))";
  // Riches can only be lost, but a match that starts with them is over at once.
  const games::Game rich = game_from(rules + "(init rich)");
  EXPECT_EQ(count_stale_endings(rich), 0);
  expect_agreement(rich, 20);
  expect_agreement(game_from(rules), 20);
}

TEST(DeferredScoring, KeepsEachMatchsFinalState) {
  // Counting the lamps takes more gates than the rest of the game.
  const games::Game game = game_from(successors(24) + R"((role r) (init (step 0)) (<= (lamp ?n) (succ ?m ?n))
      (<= (legal r (light ?n)) (lamp ?n)) (legal r stop)
      (<= (next (lit ?n)) (does r (light ?n))) (<= (next (lit ?n)) (true (lit ?n)))
      (<= (next stopped) (does r stop)) (<= terminal (true stopped)) (tally 0 0)
      (<= (tally ?n ?c) (tally ?m ?c) (succ ?m ?n) (not (true (lit ?n))))
      (<= (tally ?n ?d) (tally ?m ?c) (succ ?m ?n) (true (lit ?n)) (succ ?c ?d))
      (<= (goal r ?c) (tally 24 ?c)))");
  const Engine engine = Engine::compiled(game, reasoner::default_executor());
  ASSERT_NE(PlayoutKernels(*engine.compiled_game(), long_enough).deferred_score, nullptr);
  expect_playouts_agree(engine, 1200, long_enough);
  expect_playouts_agree(engine, 1200, 40);
}

TEST(Grounding, KeepsEqualDefinitionsOnce) {
  // `safe` has 40 times 40 instances, and for each post all but two are the same.
  const games::Game game = game_from(successors(40) + R"((role r) (<= (post ?n) (succ ?m ?n))
      (<= (legal r (guard ?n)) (post ?n) (not (true (guarded ?n))))
      (<= (next (guarded ?n)) (does r (guard ?n))) (<= (next (guarded ?n)) (true (guarded ?n)))
      (<= (safe ?n ?absent) (post ?absent) (or (succ ?m ?n) (succ ?n ?m)) (true (guarded ?m)) (distinct ?m ?absent))
      (<= (weak ?absent) (post ?absent) (post ?n) (not (safe ?n ?absent)))
      (<= terminal (post ?absent) (not (weak ?absent))) (goal r 100))");
  EXPECT_LT(Engine::compiled(game, reasoner::default_executor()).compiled_game()->ground.atoms.size(), 400);
  expect_agreement(game, 5);
}

TEST(Grounding, TakesFluentsThatNeverChangeForConstants) {
  const std::string rules = successors(9) + R"((role r) (init (on 0)) (init (wall 4))
      (<= (legal r (go ?b)) (true (on ?a)) (succ ?a ?b) (not (true (wall ?b)))) (legal r stop)
      (<= (next (on ?b)) (does r (go ?b))) (<= (next stopped) (does r stop))
      (<= terminal (true stopped)) (goal r 100))";
  for (const auto& [frame, moves] : {std::pair("(<= (next (wall ?n)) (true (wall ?n)))", 4),
                                     std::pair("(<= (next (wall 5)) (true (wall 5)))", 10),
                                     std::pair("(<= (next (wall ?n)) (true (wall ?n)) (true (on 0)))", 10)}) {
    const games::Game game = game_from(rules + frame);
    EXPECT_EQ(Engine::compiled(game, reasoner::default_executor()).compiled_game()->ground.moves.size(),
              moves);
    expect_agreement(game, 200);
  }
}

TEST(Grounding, FollowsCountersThatFeedEachOther) {
  expect_agreement(game_from(successors(60) + R"((role r) (init (a 0)) (init (b 0)) (legal r a) (legal r b)
      (<= (next (a ?n)) (does r a) (true (b ?m)) (succ ?m ?n)) (<= (next (a ?n)) (does r b) (true (a ?n)))
      (<= (next (b ?n)) (does r b) (true (a ?m)) (true (b ?k)) (succ ?m ?n)) (<= (next (b ?n)) (does r a) (true (b ?n)))
      (<= terminal (or (true (a 60)) (true (b 60)))) (<= (goal r ?n) (true (a ?n))))"),
                   10);
}

}  // namespace
}  // namespace ruletick::testing
