#include <fmt/core.h>
#include <gtest/gtest.h>

#include "games/match/random_play.hpp"
#include "support/fixtures.hpp"
#include "support/statistics.hpp"

namespace ruletick::testing {
namespace {

/// A coin decides which of `options` moves are legal, so the compiler cannot know. Then two roles choose at
/// once, and the goals tell the coin and both choices.
games::Game choosing_game(int options) {
  std::string text = R"((role a) (role b) (role coin) (init first)
      (legal coin 0) (<= (legal coin 1) (true first))
      (<= (legal ?r wait) (true first) (role ?r) (distinct ?r coin))
      (<= (legal a (pick ?row ?n)) (true (side ?s)) (option ?s ?row ?n))
      (<= (legal b ?n) (true (side ?s)) (small ?n)) (small 0) (small 1) (small 2)
      (<= (next (side ?s)) (true first) (does coin ?s))
      (<= (next (got coin ?s)) (true (side ?s)))
      (<= (next (got a ?n)) (does a (pick ?row ?n)))
      (<= (next (got b ?n)) (does b ?n) (small ?n))
      (<= terminal (true (got coin ?s)))
      (<= (goal ?r ?n) (true (got ?r ?n))))";
  for (int n = 0; n < options; ++n) {
    if (n % 5 != 2) text += fmt::format("(option 0 r{} {})", n / 11, n);
    if (n % 3 != 1) text += fmt::format("(option 1 r{} {})", n / 11, n);
  }
  return game_from(text);
}

void expect_uniform_choices(const games::Engine& engine, int options, std::uint64_t matches) {
  const games::Tally tally = games::play_random_matches(engine, {.matches = matches, .seed = 11});
  std::array<std::vector<std::uint64_t>, 2> by_side;
  for (const auto& [outcome, count] : tally.outcomes) by_side.at(outcome.back()).push_back(count);
  const auto joint_moves = [&](int period, int gap) {
    return 3 * std::ranges::count_if(std::views::iota(0, options), [&](int n) { return n % period != gap; });
  };
  expect_uniform(by_side[0], joint_moves(5, 2));
  expect_uniform(by_side[1], joint_moves(3, 1));
}

TEST(MoveChoice, IsUniformAndIndependentInKernels) {
  for (const int options : {1, 2, 3, 7, 10, 33, 100, 257, 1500}) {
    const games::Game game = choosing_game(options);
    for (const reasoner::Executor& executor : reasoner::available_executors()) {
      SCOPED_TRACE(fmt::format("{} options on {}", options, executor.name));
      expect_uniform_choices(games::Engine::compiled(game, executor), options, 1'000'000);
    }
  }
}

TEST(MoveChoice, IsUniformAndIndependentOnTheInterpreter) {
  const games::Game game = choosing_game(10);
  expect_uniform_choices(games::Engine::interpreter(game), 10, 50'000);
}

}  // namespace
}  // namespace ruletick::testing
