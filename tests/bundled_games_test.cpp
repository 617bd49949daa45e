#include <cmath>
#include <sstream>

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "games/match/perft.hpp"
#include "games/match/random_play.hpp"
#include "games/trace/replay.hpp"
#include "support/agreement.hpp"
#include "support/executors.hpp"
#include "support/fixtures.hpp"

namespace ruletick::testing {
namespace {

using games::Engine;
using games::play_random_matches;
using games::Tally;

/// What every game in games/ must do on every executor. A new file is tested by being there.
class Contract : public ::testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] const games::Game& game() const { return game_; }
  [[nodiscard]] Engine compiled() const { return Engine::compiled(game_, reasoner::default_executor()); }

 private:
  games::Game game_ = bundled_game(GetParam());
};

TEST_P(Contract, ChecksClean) {
  EXPECT_TRUE(gdl::load_program(game().program->sources.front()).diagnostics.empty());
}

TEST_P(Contract, EveryExecutorAgreesWithTheInterpreter) {
  const std::vector<std::uint64_t> nodes = games::perft(Engine::interpreter(game()), 4);
  for (const reasoner::Executor& executor : tested_executors()) {
    SCOPED_TRACE(executor.name);
    const Engine engine = Engine::compiled(game(), executor);
    expect_machines_agree(engine, 10, games::default_step_limit);
    expect_playouts_agree(engine, 600, games::default_step_limit);
    EXPECT_EQ(games::perft(engine, 4), nodes);
  }
}

TEST_P(Contract, ExecutorsPlayTheSameMatches) {
  const Tally expected = play_random_matches(compiled(), {.matches = 20'000, .seed = 7});
  EXPECT_EQ(expected.matches, 20'000);
  for (const reasoner::Executor& executor : tested_executors()) {
    EXPECT_EQ(play_random_matches(Engine::compiled(game(), executor), {.matches = 20'000, .seed = 7}),
              expected)
        << executor.name;
  }
}

/// Threads and recording change nothing, and the trace replays on the other engine.
void expect_repeatable(const Engine& engine, const Engine& other, std::uint64_t matches) {
  const auto play = [&](int threads, std::string* trace) {
    games::PlayOptions options{.matches = matches, .seed = 3};
    if (trace != nullptr) options.trace = [&](std::string_view lines) { *trace += lines; };
    return tbb::task_arena(threads).execute([&] { return play_random_matches(engine, options); });
  };
  std::string alone;
  std::string together;
  const Tally tally = play(1, nullptr);
  EXPECT_EQ(play(2, nullptr), tally);
  EXPECT_EQ(play(1, &alone), tally);
  EXPECT_EQ(play(2, &together), tally);
  EXPECT_TRUE(alone == together);

  std::istringstream in(alone);
  reasoner::TraceFile file(in, "trace");
  games::TraceReader reader(file, other.game());
  std::string replayed;
  EXPECT_EQ(games::replay(other, reader, {.line = [&](std::string_view line) { replayed += line; }}).tally,
            tally);
  EXPECT_TRUE(replayed == alone);
}

TEST_P(Contract, InterpretedPlayRepeats) { expect_repeatable(Engine::interpreter(game()), compiled(), 50); }
TEST_P(Contract, CompiledPlayRepeats) { expect_repeatable(compiled(), Engine::interpreter(game()), 700); }

INSTANTIATE_TEST_SUITE_P(Games, Contract, ::testing::ValuesIn(files_in("games", ".kif")),
                         [](const auto& test) { return test.param; });

TEST(Traces, SeveralBlocksRecordInOrder) {
  const games::Game game = bundled_game("tic_tac_toe");
  const Engine engine = Engine::compiled(game, reasoner::default_executor());
  expect_repeatable(engine, engine, 20'000);
}

void expect_exact_tic_tac_toe_shares(const Engine& engine, std::uint64_t matches) {
  const Tally tally = play_random_matches(engine, {.matches = matches, .seed = 1});
  const auto n = static_cast<double>(matches);
  const std::map<reasoner::Outcome, double> exact{
      {{100, 0}, 737.0 / 1260}, {{50, 50}, 8.0 / 63}, {{0, 100}, 121.0 / 420}};
  ASSERT_EQ(tally.outcomes.size(), exact.size());
  for (const auto& [outcome, share] : exact) {
    EXPECT_NEAR(static_cast<double>(tally.outcomes.at(outcome)) / n, share,
                4 * std::sqrt(share * (1 - share) / n));
  }
  EXPECT_EQ(tally.shortest, 5);
  EXPECT_EQ(tally.longest, 9);
}

TEST(TicTacToe, RandomPlayConvergesOnTheExactShares) {
  const games::Game game = bundled_game("tic_tac_toe");
  expect_exact_tic_tac_toe_shares(Engine::compiled(game, reasoner::default_executor()), 50'000'000);
  expect_exact_tic_tac_toe_shares(Engine::interpreter(game), 20'000);
}

TEST(KnownCounts, Perft) {
  const auto perft = [](const char* name, std::size_t depth) {
    const games::Game game = bundled_game(name);
    return games::perft(Engine::compiled(game, reasoner::default_executor()), depth);
  };
  using Counts = std::vector<std::uint64_t>;
  EXPECT_EQ(perft("tic_tac_toe", 10), (Counts{9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0}));
  // Seven sequences of six discs fill a column.
  EXPECT_EQ(perft("connect_four", 7), (Counts{7, 49, 343, 2401, 16807, 117649, 823543 - 7}));
  EXPECT_EQ(perft("goofspiel", 6), (Counts{25, 400, 3600, 14400, 14400, 0}));
  EXPECT_EQ(perft("breakthrough", 2), (Counts{22, 484}));
}

}  // namespace
}  // namespace ruletick::testing
