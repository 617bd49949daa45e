#include "games/solving/solve.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "games/match/match.hpp"
#include "games/solving/counters.hpp"
#include "reasoner/interpreter/interpreter.hpp"
#include "support/fixtures.hpp"

namespace ruletick::testing {
namespace {

constexpr int for_ever = 1'000'000;

/// The game's graph, built on the interpreter, and minimax over it. It shares nothing with the solver.
class PlainMinimax {
 public:
  /// For the first role.
  struct Worth {
    double value = 0;
    int distance = for_ever;

    friend bool operator==(const Worth&, const Worth&) = default;
  };

  /// A fluent named `dropped` is struck from every state but keeps its first value for the rules.
  PlainMinimax(const games::Game& game, double draw, const std::string& dropped = "")
      : game_(&game), draw_(draw), dropped_(game.terms().find(dropped)), machine_(game) {
    number_of(game.start);
    for (std::size_t i = 0; i < nodes_.size(); ++i) expand(i);
    // Each round looks one move further ahead, and what it cannot see to the end is endless.
    for (std::vector<Worth> before; before != worths_;) {
      before = worths_;
      for (std::size_t i = 0; i < nodes_.size(); ++i) worths_[i] = back_up(i, before);
    }
  }

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::size_t terminal() const {
    return std::ranges::count_if(nodes_, [](const Node& node) { return node.successors.empty(); });
  }
  Worth worth(const games::State& state) { return worths_.at(number_of(state)); }
  games::State after(const games::State& state, const games::JointMove& moves) {
    return nodes_[nodes_[number_of(state)].successors.at(moves)].state;
  }

 private:
  struct Node {
    games::State state;
    std::map<games::JointMove, std::size_t> successors;
    bool is_first_roles = true;
  };

  std::size_t number_of(games::State state) {
    const auto is_dropped = [&](gdl::Term fluent) { return fluent.functor() == dropped_; };
    std::erase_if(state, is_dropped);
    std::ranges::copy_if(game_->start, std::back_inserter(state), is_dropped);
    const auto [entry, added] = numbers_.try_emplace(games::as_set(state), nodes_.size());
    if (added) nodes_.push_back({entry->first});
    return entry->second;
  }

  void expand(std::size_t i) {
    machine_.load(nodes_[i].state);
    const games::RoleId first{0};
    if (machine_.terminal()) {
      worths_.push_back({std::stod(game_->terms().text(machine_.goals(first).front())), 0});
      return;
    }
    worths_.push_back({draw_});
    const auto last = static_cast<games::RoleId>(game_->roles.size() - 1);
    nodes_[i].is_first_roles = first == last || machine_.legal(last).size() == 1;
    games::JointMove moves(game_->roles.size(), machine_.legal(first).front());
    moves[last] = machine_.legal(last).front();
    const games::RoleId mover = nodes_[i].is_first_roles ? first : last;
    for (const gdl::Term move : machine_.legal(mover)) {
      moves[mover] = move;
      const std::size_t successor = number_of(machine_.next(moves));
      nodes_[i].successors[moves] = successor;
    }
  }

  [[nodiscard]] Worth back_up(std::size_t i, const std::vector<Worth>& worths) const {
    if (nodes_[i].successors.empty()) return worths[i];
    const double sign = nodes_[i].is_first_roles ? 1 : -1;
    const auto appeal = [&](std::size_t node) {
      const double lead = sign * (worths[node].value - draw_);
      return std::pair(lead, lead < 0 ? worths[node].distance : -worths[node].distance);
    };
    const Worth best = worths[std::ranges::max(nodes_[i].successors | std::views::values, {}, appeal)];
    // Among draws, a distance longer than the graph comes from going round a loop.
    const bool is_endless = best.distance >= (best.value == draw_ ? std::ssize(nodes_) : for_ever);
    return {best.value, is_endless ? for_ever : best.distance + 1};
  }

  const games::Game* game_;
  double draw_;
  std::optional<gdl::SymbolId> dropped_;
  reasoner::Interpreter machine_;
  std::map<games::State, std::size_t> numbers_;
  std::vector<Node> nodes_;
  std::vector<Worth> worths_;
};

games::Solution solution_of(const games::Game& game, const std::vector<std::string>& ignored = {}) {
  const games::Game reduced = games::ignore_fluents(game, ignored).game;
  return games::solve(games::Engine::compiled(reduced, reasoner::default_executor()),
                      {.memory = 1'000'000'000});
}

/// Returns the solution, once each move of its line has been found to be a best one.
games::Solution expect_minimax_agrees(const games::Game& game, const std::string& ignored = "") {
  PlainMinimax minimax(game, game.roles.size() == 1 ? -1 : 50, ignored);
  games::Solution solution = ignored.empty() ? solution_of(game) : solution_of(game, {ignored});
  EXPECT_EQ(solution.positions, minimax.size());
  EXPECT_EQ(solution.terminal, minimax.terminal());
  EXPECT_EQ(solution.play.has_value(), game.roles.size() == 2 || minimax.terminal() > 0);
  if (!solution.play) return solution;
  const games::PerfectPlay& play = *solution.play;
  PlainMinimax::Worth expected{play.value.front(), static_cast<int>(play.distance.value_or(for_ever))};
  games::State state = game.start;
  EXPECT_EQ(minimax.worth(state), expected);
  for (const games::JointMove& moves : play.line) {
    state = minimax.after(state, moves);
    expected.distance -= play.distance ? 1 : 0;
    EXPECT_EQ(minimax.worth(state), expected);
  }
  EXPECT_EQ(expected.distance, play.distance ? 0 : for_ever);
  return solution;
}

/// Tokens wander over a random graph with cycles. Some roles move twice running, some moves lead to the same
/// position, and the endings have many values.
std::string wandering_game(std::uint64_t seed, bool is_puzzle) {
  reasoner::RandomWords random(seed, 0);
  const std::size_t places = 3 + random.below(seed % 4 == 0 ? 90 : 20);
  std::string rules = R"(
    (role a) (init (at p0)) (init (lamp off)) (init (step 0)) (flip on off) (flip off on) (succ 0 1) (succ 1 2)
    (<= (legal ?r (go ?way)) (role ?r) (true (at ?p)) (turn ?p ?r) (road ?p ?way ?q))
    (<= (legal ?r wait) (role ?r) (true (at ?p)) (not (turn ?p ?r)))
    (<= (next (at ?q)) (does ?r (go ?way)) (true (at ?p)) (road ?p ?way ?q))
    (<= switched (does ?r (go w0)))
    (<= (next (lamp ?t)) (true (lamp ?s)) (flip ?s ?t) switched)
    (<= (next (lamp ?s)) (true (lamp ?s)) (not switched))
    (<= (next (step ?m)) (true (step ?n)) (succ ?n ?m))
    (<= terminal (true (step 2)))
    (<= terminal (goal a ?v))
    (<= (goal a ?v) (true (at ?p)) (true (lamp ?s)) (ending ?p ?s ?v ?w))
    (<= (goal b ?w) (true (at ?p)) (true (lamp ?s)) (ending ?p ?s ?v ?w)))";
  if (!is_puzzle) rules += "(role b)";
  for (std::size_t place = 0; place < places; ++place) {
    rules += fmt::format("(turn p{} {})", place, is_puzzle || random.below(2) == 0 ? 'a' : 'b');
    for (std::size_t way = random.below(3); way < 3; ++way)
      rules += fmt::format("(road p{} w{} p{})", place, way, random.below(places));
    for (const char* lamp : {"on", "off"}) {
      const std::size_t value = 25 * random.below(5);
      if (random.below(5) == 0)
        rules += fmt::format("(ending p{} {} {} {})", place, lamp, value, 100 - value);
    }
  }
  return rules;
}

/// Tiger vs. Dogs from this board, where one capture wins.
games::Game small_tiger_game(const std::string& board) {
  std::string rules(gdl::read_source(source_path("games/tiger_dogs.kif"))->text());
  games::Game game = game_from(rules + "(enough_kills 2)");
  game.start = games::read_state(gdl::Source("state", "(control tiger) (kills 0) (step 0) " + board), game);
  return game;
}

TEST(Solve, TicTacToeIsADraw) {
  const games::Solution solution = expect_minimax_agrees(bundled_game("tic_tac_toe"));
  EXPECT_EQ(solution.positions, 5478);
  const games::PerfectPlay play = solution.play.value_or(games::PerfectPlay{});
  EXPECT_EQ(play.value, (games::PerRole<double>{50, 50}));
  EXPECT_EQ(play.distance, 9);
}

TEST(Solve, HanoiTakesFifteenMovesWithOrWithoutItsCounter) {
  const games::Game game = bundled_game("hanoi");
  for (const char* ignored : {"", "step"})
    EXPECT_EQ(expect_minimax_agrees(game, ignored).play.value_or(games::PerfectPlay{}).distance, 15);
  EXPECT_EQ(solution_of(game, {"STEP"}).positions, 81);
}

TEST(Solve, AgreesWithMinimaxOnGamesWithCycles) {
  std::set<std::pair<double, bool>> results;
  for (std::uint64_t seed = 0; seed < 250 && !HasFailure(); ++seed) {
    const std::string rules = wandering_game(seed, seed % 5 == 1);
    SCOPED_TRACE(rules);
    if (const auto play = expect_minimax_agrees(game_from(rules), "step").play)
      results.emplace(play->value.front(), play->distance.has_value());
  }
  EXPECT_EQ(results.size(), 6) << "five values, and endless play";
}

TEST(Solve, AgreesWithMinimaxOnTigerAgainstFewDogs) {
  expect_minimax_agrees(small_tiger_game("(cell 3 3 tiger) (cell 1 1 dog) (cell 5 2 dog)"), "step");
}

TEST(Solve, ThreadsChangeNothing) {
  const games::Game game =
      small_tiger_game("(cell 1 2 tiger) (cell 1 1 dog) (cell 2 2 dog) (cell 2 4 dog) (cell 5 5 dog)");
  const auto with_threads = [&](int threads) {
    const games::Solution solution =
        tbb::task_arena(threads).execute([&] { return solution_of(game, {"step"}); });
    const games::PerfectPlay play = solution.play.value_or(games::PerfectPlay{});
    return std::tuple(solution.positions, solution.terminal, solution.depth, play.value, play.distance,
                      play.line);
  };
  EXPECT_GT(std::get<0>(with_threads(1)), 500'000);
  EXPECT_TRUE(with_threads(1) == with_threads(tbb::task_arena::automatic));
}

TEST(Solve, FindsOnlyACounterThatMultipliesPositions) {
  const auto counter_of = [](const char* name) {
    const games::Game game = bundled_game(name);
    return games::find_multiplying_counter(games::Engine::compiled(game, reasoner::default_executor()));
  };
  EXPECT_EQ(counter_of("tiger_dogs"), "step");
  EXPECT_EQ(counter_of("hanoi"), "step");
  for (const char* name : {"connect_four", "breakthrough", "goofspiel"})
    EXPECT_EQ(counter_of(name), std::nullopt);
}

}  // namespace
}  // namespace ruletick::testing
