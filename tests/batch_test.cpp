#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "games/match/match.hpp"
#include "games/match/perft.hpp"
#include "reasoner/batch/batch_machine.hpp"
#include "reasoner/interpreter/interpreter.hpp"
#include "support/executors.hpp"
#include "support/fixtures.hpp"
#include "support/random_game.hpp"

namespace ruletick::testing {
namespace {

using reasoner::BatchMachine;
using reasoner::BitWord;

std::vector<BitWord> random_bit_rows(reasoner::RandomWords& random, std::size_t count, std::size_t bits,
                                     std::size_t flips) {
  std::vector<BitWord> row(reasoner::words_for(bits));
  std::vector<BitWord> rows;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t flip = 0; flip < (i == 0 ? bits : flips) && bits > 0; ++flip) {
      const std::size_t bit = random.below(bits);
      row[bit / 64] ^= BitWord{1} << (bit % 64);
    }
    rows.insert(rows.end(), row.begin(), row.end());
  }
  return rows;
}

/// Bit by bit.
std::vector<reasoner::Lanes> planes_of_rows(std::span<const BitWord> rows, std::size_t bits) {
  std::vector<reasoner::Lanes> planes(bits);
  const std::size_t width = reasoner::words_for(bits);
  for (std::size_t lane = 0; lane * width < rows.size(); ++lane)
    reasoner::for_each_bit(rows.subspan(lane * width, width),
                           [&](std::size_t bit) { planes[bit].set(lane); });
  return planes;
}

TEST(BitRows, TransposeBothWays) {
  reasoner::RandomWords random(1, 0);
  for (const std::size_t bits : {0, 1, 63, 64, 65, 200}) {
    for (const std::size_t count : {0, 1, 64, 129, 511, 512}) {
      const std::vector<BitWord> rows = random_bit_rows(random, count, bits, bits);
      std::vector<reasoner::Lanes> planes(bits, ~reasoner::Lanes{});
      reasoner::to_planes(rows, planes);
      EXPECT_TRUE(planes == planes_of_rows(rows, bits)) << count << " rows of " << bits;
      std::vector<BitWord> back(rows.size(), ~BitWord{0});
      reasoner::to_rows(planes, back);
      EXPECT_EQ(back, rows);
    }
  }
}

TEST(BitRows, SpreadRowsThatDifferLittleOrMuch) {
  reasoner::RandomWords random(2, 0);
  constexpr std::size_t bits = 150;
  for (const std::size_t flips : {0, 2, 100}) {
    for (const std::size_t longest_run : {1, 7, 90, 2000}) {
      std::vector<std::uint16_t> starts;
      for (std::size_t lane = 0; lane < reasoner::lane_count; lane += 1 + random.below(longest_run))
        starts.push_back(static_cast<std::uint16_t>(lane));
      const std::vector<BitWord> rows = random_bit_rows(random, starts.size(), bits, flips);
      std::vector<BitWord> repeated;
      for (std::size_t lane = 0; lane < reasoner::lane_count; ++lane) {
        const auto row = rows.begin() + (3 * (std::ranges::upper_bound(starts, lane) - starts.begin() - 1));
        repeated.insert(repeated.end(), row, row + 3);
      }
      std::vector<reasoner::Lanes> planes(bits);
      reasoner::spread_to_planes(rows, starts, planes);
      EXPECT_TRUE(planes == planes_of_rows(repeated, bits)) << flips << " flips, runs to " << longest_run;
    }
  }
}

TEST(BitRows, CountInEachLane) {
  reasoner::RandomWords random(3, 0);
  for (const std::size_t bits : {1, 3, 7, 8, 9, 127, 300}) {
    std::vector<reasoner::Lanes> planes = planes_of_rows(random_bit_rows(random, 512, bits, bits), bits);
    for (reasoner::Lanes& plane : planes) plane.set(77);
    std::vector<reasoner::Lanes> digits(std::bit_width(bits));
    reasoner::count_in_lanes(planes, digits);
    std::vector<BitWord> counts(reasoner::lane_count);
    reasoner::to_rows(digits, counts);
    for (std::size_t lane = 0; lane < counts.size(); ++lane)
      ASSERT_EQ(counts[lane],
                std::ranges::count_if(planes, [&](const auto& plane) { return plane.test(lane); }));
  }
}

/// Random matches in a batch, of which some rest at each step so that the states are at different depths.
class BatchCheck {
 public:
  BatchCheck(const games::Engine& engine, std::size_t count)
      : game_(&engine.game()),
        machine_(*game_, *engine.step_kernels()),
        interpreter_(*game_),
        states_(machine_.start(count)),
        expected_(count, games::as_set(game_->start)),
        legal_(count * machine_.move_words()),
        terminal_(count),
        goals_(count * machine_.roles()),
        moves_(goals_.size()) {}

  void play(int steps) {
    machine_.observe(states_, {legal_, terminal_, goals_});
    for (int step = 0; step < steps && !::testing::Test::HasFailure(); ++step) {
      for (std::size_t i = 0; i < expected_.size(); ++i) compare_and_choose(i);
      machine_.advance(states_, moves_, states_, {legal_, terminal_, goals_});
    }
  }

 private:
  void compare_and_choose(std::size_t i) {
    const reasoner::GroundGame& ground = machine_.ground();
    ASSERT_EQ(unpack(ground, std::span(states_).subspan(i * machine_.state_words())), expected_[i]);
    interpreter_.load(expected_[i]);
    EXPECT_EQ(terminal_[i] != 0, interpreter_.terminal());
    games::PerRole<std::vector<reasoner::MoveId>> options(machine_.roles());
    reasoner::for_each_bit(std::span(legal_).subspan(i * machine_.move_words(), machine_.move_words()),
                           [&](std::size_t bit) {
                             const auto move = static_cast<reasoner::MoveId>(bit);
                             options[ground.moves[move].role].push_back(move);
                           });
    for (const games::RoleId role : options.ids()) compare_role(i, role, options[role]);
    const bool rests =
        random_.below(4) == 0 || std::ranges::any_of(options, [](auto& o) { return o.empty(); });
    games::JointMove joint;
    for (const games::RoleId role : options.ids()) {
      const reasoner::MoveId move =
          rests ? reasoner::no_move : options[role][random_.below(options[role].size())];
      moves_[(i * options.size()) + index(role)] = move;
      if (!rests) joint.push_back(ground.moves[move].term);
    }
    if (!rests) expected_[i] = games::as_set(interpreter_.next(joint));
  }

  void compare_role(std::size_t i, games::RoleId role, const std::vector<reasoner::MoveId>& options) {
    std::vector<gdl::Term> terms(options.size());
    std::ranges::transform(options, terms.begin(),
                           [&](auto move) { return machine_.ground().moves[move].term; });
    const auto legal = interpreter_.terminal() ? std::span<const gdl::Term>() : interpreter_.legal(role);
    EXPECT_TRUE(std::ranges::equal(terms, legal));
    const std::span<const gdl::Term> goals = interpreter_.goals(role);
    const std::optional<int> goal = goals.size() == 1 ? game_->terms().integer(goals.front()) : std::nullopt;
    EXPECT_EQ(goals_[(i * machine_.roles()) + index(role)], goal.value_or(reasoner::no_goal));
  }

  const games::Game* game_;
  BatchMachine machine_;
  reasoner::Interpreter interpreter_;
  reasoner::RandomWords random_{4, 0};
  std::vector<BitWord> states_;
  std::vector<games::State> expected_;
  std::vector<BitWord> legal_;
  std::vector<std::uint8_t> terminal_;
  std::vector<int> goals_;
  std::vector<reasoner::MoveId> moves_;
};

TEST(BatchMachine, AgreesWithTheInterpreterOnBundledGames) {
  for (const std::string& name : files_in("games", ".kif")) {
    SCOPED_TRACE(name);
    const games::Game game = bundled_game(name);
    const games::Engine engine = games::Engine::compiled(game, reasoner::default_executor());
    BatchCheck(engine, 530).play(3);
    BatchCheck(engine, 20).play(60);
  }
}

TEST(BatchMachine, AgreesWithTheInterpreterOnRandomGames) {
  const std::vector<reasoner::Executor> executors = tested_executors();
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    const gdl::LoadResult loaded =
        gdl::load_program(std::make_shared<gdl::Source>("random.kif", RandomGame(seed).text()));
    if (!loaded.program) continue;
    const games::Game game(loaded.program);
    const games::Engine engine = games::Engine::compiled(game, executors[seed % executors.size()]);
    BatchCheck(engine, 9).play(6);
    EXPECT_EQ(games::perft(engine, 3), games::perft(games::Engine::interpreter(game), 3));
  }
}

TEST(BatchMachine, RejectsBadMovesAndWritesNothing) {
  const games::Game game = game_from(R"(
    (role a) (role b) (init fresh)
    (<= (legal a go) (true fresh)) (<= (legal a stop) (true gone)) (legal b wait)
    (<= (next gone) (does a go)) (<= (next over) (does a stop)) (<= terminal (true over))
    (goal a 1) (goal b 2))");
  const games::Engine engine = games::Engine::compiled(game, reasoner::default_executor());
  BatchMachine machine(game, *engine.step_kernels());
  constexpr reasoner::MoveId go{0};
  constexpr reasoner::MoveId stop{1};
  constexpr reasoner::MoveId wait{2};
  const auto complaint = [&](const char* fluent, reasoner::MoveId first,
                             reasoner::MoveId second) -> std::string {
    std::vector<BitWord> states = machine.start(600);
    states.back() = pack(machine.ground(), std::array{term(game, fluent)}).front();
    const std::vector<BitWord> before = states;
    std::vector<reasoner::MoveId> moves;
    for (int i = 0; i < 599; ++i) moves.insert(moves.end(), {go, wait});
    moves.insert(moves.end(), {first, second});
    try {
      machine.advance(states, moves, states);
    } catch (const reasoner::IllegalMove& error) {
      EXPECT_EQ(states, before);
      EXPECT_EQ(error.state, 599);
      return error.what();
    }
    return "";
  };
  using ::testing::EndsWith;
  EXPECT_EQ(complaint("gone", stop, wait), "");
  EXPECT_EQ(complaint("over", reasoner::no_move, reasoner::no_move), "");
  EXPECT_EQ(complaint("fresh", stop, wait), "state 599 of the batch: move 1, `stop`, is not legal for `a`");
  EXPECT_THAT(complaint("fresh", wait, wait),
              EndsWith("move 2 is not one of the 2 moves of `a`, which start at 0"));
  EXPECT_THAT(complaint("fresh", go, reasoner::MoveId{900}), EndsWith("of `b`, which start at 2"));
  EXPECT_THAT(complaint("fresh", reasoner::no_move, wait), EndsWith("but another role moves"));
  EXPECT_THAT(complaint("over", go, wait), EndsWith("it is terminal, so each role's move must be `no_move`"));

  std::vector<int> too_few(3);
  EXPECT_THROW(machine.observe(machine.start(2), {.goals = too_few}), std::invalid_argument);
  EXPECT_THROW(pack(machine.ground(), std::array{term(game, "wait")}), std::invalid_argument);
}

TEST(Perft, SweptMovesAgreeWithTheInterpreter) {
  for (const auto& [name, depth] : {std::pair("tic_tac_toe", 9), {"connect_four", 6}, {"tiger_dogs", 6}}) {
    const games::Game game = bundled_game(name);
    EXPECT_EQ(games::perft(games::Engine::compiled(game, reasoner::default_executor()), depth),
              games::perft(games::Engine::interpreter(game), depth));
  }
}

TEST(Perft, MultipliesTheChoicesOfManyRoles) {
  // Each role may pick a number up to the one that it picked last.
  const games::Game game = game_from(R"(
    (role a) (role b) (role c) (<= (init (last ?r 3)) (role ?r))
    (upto 1 1) (upto 2 1) (upto 2 2) (upto 3 1) (upto 3 2) (upto 3 3)
    (<= (legal ?r ?n) (true (last ?r ?m)) (upto ?m ?n)) (<= (next (last ?r ?n)) (does ?r ?n))
    (<= terminal (true (last a 0))) (<= (goal ?r 0) (role ?r)))");
  const std::vector<std::uint64_t> nodes =
      games::perft(games::Engine::compiled(game, reasoner::default_executor()), 12);
  for (std::uint64_t depth = 1; depth <= nodes.size(); ++depth) {
    const std::uint64_t each = (depth + 1) * (depth + 2) / 2;
    EXPECT_EQ(nodes[depth - 1], each * each * each);
  }
}

}  // namespace
}  // namespace ruletick::testing
