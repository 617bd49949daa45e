#include <fmt/core.h>
#include <gtest/gtest.h>

#include "games/match/match.hpp"
#include "games/match/perft.hpp"
#include "games/match/random_play.hpp"
#include "games/trace/replay.hpp"
#include "support/fixtures.hpp"

namespace ruletick::testing {
namespace {

using games::Engine;
using games::Outcome;
/// Rows from 5 down to 1.
using Picture = std::array<std::string, 5>;

std::vector<Engine> both_engines(const games::Game& game) {
  std::vector<Engine> engines;
  engines.push_back(Engine::interpreter(game));
  engines.push_back(Engine::compiled(game, reasoner::default_executor()));
  return engines;
}

struct Position {
  Picture picture;
  std::string control = "tiger";
  int kills = 0;
  int step = 10;

  [[nodiscard]] games::State state(const games::Game& game) const {
    std::string text = fmt::format("(control {}) (kills {}) (step {})", control, kills, step);
    for (std::size_t row = 0; row < picture.size(); ++row) {
      for (std::size_t column = 0; column < picture.size(); ++column) {
        const char piece = picture.at(row).at(column);
        if (piece != '.')
          text += fmt::format("(cell {} {} {})", column + 1, 5 - row, piece == 'T' ? "tiger" : "dog");
      }
    }
    return games::read_state(gdl::Source("position", text), game);
  }
};

void expect_move(const Position& before, const std::string& move, const Picture& after, int kills,
                 const std::optional<Outcome>& outcome = {}) {
  games::Game game = bundled_game("tiger_dogs");
  game.start = before.state(game);
  const bool tiger_moves = before.control == "tiger";
  const Position expected{after, tiger_moves ? "dog" : "tiger", kills, before.step + 1};
  for (const Engine& engine : both_engines(game)) {
    SCOPED_TRACE(engine.name());
    const auto machine = engine.make_machine();
    games::Match match(game, *machine);
    ASSERT_EQ(std::ranges::count(match.legal(games::RoleId{tiger_moves ? 0U : 1U}), term(game, move)), 1);
    match.make({term(game, tiger_moves ? move : "noop"), term(game, tiger_moves ? "noop" : move)});
    EXPECT_EQ(games::describe(game.terms(), match.state()),
              games::describe(game.terms(), expected.state(game)));
    EXPECT_EQ(match.outcome(), outcome);
  }
}

TEST(TigerDogs, CapturesAlongARow) {
  expect_move({{"D....", "..T..", ".D.D.", ".....", "....."}}, "(move 3 4 3 3)",
              {"D....", ".....", "..T..", ".....", "....."}, 2);
}

TEST(TigerDogs, CapturesAlongADiagonal) {
  expect_move({{"D....", "..TD.", ".....", ".D...", "....."}}, "(move 3 4 3 3)",
              {"D....", ".....", "..T..", ".....", "....."}, 2);
}

TEST(TigerDogs, DoesNotCaptureWhereNoDiagonalRuns) {
  expect_move({{".....", ".....", "..TD.", ".....", ".D..."}}, "(move 3 3 3 2)",
              {".....", ".....", "...D.", "..T..", ".D..."}, 0);
}

TEST(TigerDogs, ADogBehindSavesThePair) {
  expect_move({{".....", "..T..", ".D.DD", ".....", "....."}}, "(move 3 4 3 3)",
              {".....", ".....", ".DTDD", ".....", "....."}, 0);
}

TEST(TigerDogs, ADogStepsBesideTheTigerUnharmed) {
  expect_move({{".....", "...D.", ".DT..", ".....", "....."}, "dog"}, "(move 4 4 4 3)",
              {".....", ".....", ".DTD.", ".....", "....."}, 0);
}

TEST(TigerDogs, AllLinesCaptureAtOnce) {
  expect_move({{"..D..", ".DTD.", ".D.D.", ".D.D.", "....."}, "tiger", 4}, "(move 3 4 3 3)",
              {"..D..", ".....", "..T..", ".....", "....."}, 10, Outcome{100, 0});
}

TEST(TigerDogs, TheSurroundedTigerLoses) {
  expect_move({{".....", ".....", "..D..", "D....", "TD..."}, "dog", 4}, "(move 3 3 2 2)",
              {".....", ".....", ".....", "DD...", "TD..."}, 4, Outcome{0, 100});
}

TEST(TigerDogs, TheLastStepDrawsUnlessItWins) {
  expect_move({{".....", ".....", "..D..", "D....", "TD..."}, "dog", 4, 199}, "(move 3 3 3 4)",
              {".....", "..D..", ".....", "D....", "TD..."}, 4, Outcome{50, 50});
  expect_move({{".....", ".....", "..D..", "D....", "TD..."}, "dog", 4, 199}, "(move 3 3 2 2)",
              {".....", ".....", ".....", "DD...", "TD..."}, 4, Outcome{0, 100});
}

// This and the shares below come from a model of the game that was written without GDL.
TEST(TigerDogs, PerftMatchesAnIndependentModel) {
  const games::Game game = bundled_game("tiger_dogs");
  for (const Engine& engine : both_engines(game)) {
    EXPECT_EQ(games::perft(engine, 6), (std::vector<std::uint64_t>{8, 168, 616, 13632, 59032, 1347616}))
        << engine.name();
  }
}

TEST(TigerDogs, RandomPlayMatchesAnIndependentModel) {
  const games::Game game = bundled_game("tiger_dogs");
  const games::Tally tally = games::play_random_matches(Engine::compiled(game, reasoner::default_executor()),
                                                        {.matches = 4'000'000, .seed = 1});
  const auto percent = [&](const Outcome& outcome) {
    return static_cast<double>(tally.outcomes.at(outcome)) / 40'000;
  };
  EXPECT_NEAR(percent({100, 0}), 94.71, 0.06);
  EXPECT_NEAR(percent({0, 100}), 5.26, 0.06);
  EXPECT_NEAR(percent({50, 50}), 0.03, 0.01);
  EXPECT_NEAR(tally.mean_length(), 37.2, 0.1);
  EXPECT_EQ(tally.longest, 200);
}

TEST(TigerDogs, TheShippedMatchesAreWonByEachSide) {
  const games::Game game = bundled_game("tiger_dogs");
  for (const auto& [name, outcome] :
       {std::pair("tiger_wins", Outcome{100, 0}), std::pair("dogs_win", Outcome{0, 100})}) {
    std::ifstream file = gdl::open_input(source_path(fmt::format("games/records/tiger_dogs_{}.jsonl", name)));
    reasoner::TraceFile trace(file, name);
    games::TraceReader reader(trace, game);
    EXPECT_EQ(games::replay(Engine::interpreter(game), reader).tally.outcomes,
              (std::map<Outcome, std::uint64_t>{{outcome, 1}}));
  }
}

}  // namespace
}  // namespace ruletick::testing
