#include <sstream>

#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include "games/match/random_play.hpp"
#include "games/trace/replay.hpp"
#include "games/trace/trace_writer.hpp"
#include "reasoner/interpreter/interpreter.hpp"
#include "support/fixtures.hpp"

namespace ruletick::testing {
namespace {

using games::Engine;

std::string trace_of(const Engine& engine, std::uint64_t matches) {
  std::string trace =
      games::trace_header(engine, 1, games::PerRole<std::string>(engine.game().roles.size(), "random"));
  games::play_random_matches(
      engine, {.matches = matches, .seed = 1, .trace = [&](std::string_view lines) { trace += lines; }});
  return trace;
}

/// The lines that a replay prints, then its error.
std::string replayed(const Engine& engine, const std::string& trace) {
  std::istringstream in(trace);
  std::string result;
  try {
    reasoner::TraceFile file(in, "trace");
    games::TraceReader reader(file, engine.game());
    games::replay(engine, reader, {.line = [&](std::string_view line) { result += line; }});
  } catch (const gdl::InputError& error) {
    result += error.what();
  }
  return result;
}

/// The same on the interpreter, with every line parsed and nothing foreseen.
std::string replayed_plainly(const games::Game& game, const std::string& trace) {
  std::istringstream in(trace);
  std::string result;
  reasoner::Interpreter machine(game);
  games::TraceWriter writer(game);
  try {
    reasoner::TraceFile file(in, "trace");
    games::TraceReader reader(file, game);
    while (const games::TraceLine* first = reader.next()) {
      games::Match match(game, machine);
      games::replay_match(reader, first, first->match, match, [&](const games::TraceLine& line) {
        writer.write_state(result, line.match, match, line.moves ? &*line.moves : nullptr);
      });
    }
  } catch (const gdl::InputError& error) {
    result += error.what();
  }
  return result;
}

TEST(Traces, LookingAheadHidesNoFault) {
  const games::Game game = bundled_game("tic_tac_toe");
  const Engine engine = Engine::compiled(game, reasoner::default_executor());
  const std::string trace = trace_of(engine, 20);
  const std::size_t body = trace.find('\n') + 1;
  reasoner::RandomWords random(0, 0);
  int faults = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::string damaged = trace;
    const std::size_t at = body + 400 + random.below(trace.size() - body - 400);
    const std::size_t line = trace.rfind('\n', at) + 1;
    const std::size_t length = trace.find('\n', line) + 1 - line;
    if (trial % 10 == 0) {
      damaged.resize(trial % 20 == 0 ? at : line);
    } else if (trial % 10 == 1) {
      damaged.erase(line, length);
    } else if (trial % 10 == 2) {
      damaged.insert(line, trace, line, length);
    } else if (const std::size_t digit = trace.find_first_of("123", at);
               trial % 10 < 7 && digit != std::string::npos) {
      damaged[digit] = static_cast<char>('1' + random.below(3));
    } else {
      damaged[at] = std::string_view("xo \n\"{},").at(random.below(8));
    }
    const std::string expected = replayed_plainly(game, damaged);
    faults += expected.find("error") != std::string::npos ? 1 : 0;
    ASSERT_EQ(replayed(engine, damaged), expected) << "trial " << trial;
  }
  EXPECT_GT(faults, 300);
}

TEST(Traces, OtherLayoutsReplayAlike) {
  const games::Game game = bundled_game("goofspiel");
  const Engine engine = Engine::compiled(game, reasoner::default_executor());
  const std::string trace = trace_of(engine, 300);
  const std::string lines = trace.substr(trace.find('\n') + 1);
  EXPECT_TRUE(replayed(engine, lines) == lines);
  EXPECT_TRUE(replayed(engine, trace + trace) == lines + lines);
  EXPECT_TRUE(replayed(engine, trace.substr(0, trace.size() - 1)) == lines);
  for (const auto& [from, to] :
       {std::pair("\n", "\r\n"), std::pair("\n", "\n\n"), std::pair("\":", "\": "),
        std::pair("\"state\"", "\"other\""), std::pair("}}\n", "},\"note\":\"moves\"}\n")})
    EXPECT_TRUE(replayed(engine, absl::StrReplaceAll(trace, {{from, to}})) == lines) << to;
}

TEST(Traces, NamesThatLookLikeJsonStayText) {
  const games::Game game = game_from(R"(
      (role moves) (role "step":{) (init (at a\"))
      (<= (legal ?r "moves":{) (role ?r)) (legal moves a_move_whose_name_is_longer_than_one_copied_block)
      (<= (next (did ?m)) (does moves ?m))
      (<= terminal (true (did "moves":{))) (<= (goal ?r 100) (role ?r)))");
  const Engine engine = Engine::compiled(game, reasoner::default_executor());
  const std::string trace = trace_of(engine, 40);
  const std::string lines = trace.substr(trace.find('\n') + 1);
  EXPECT_TRUE(lines.starts_with(
      R"x({"match":0,"step":0,"state":["(at a\\\")"],"terminal":false,"legal":{"moves":[)x"))
      << lines;
  EXPECT_EQ(replayed(engine, trace), lines);
  EXPECT_EQ(replayed_plainly(game, trace), lines);
}

/// Follows the script for so many steps, and then makes its own moves.
void expect_rehearsal_agrees(const games::Game& game, games::Rehearsal& rehearsal,
                             const games::Script& script, std::size_t steps) {
  reasoner::Interpreter machine(game);
  reasoner::RandomWords random(1, steps);
  games::Match expected(game, machine);
  games::Match actual(game, rehearsal);
  while (!expected.is_over()) {
    for (const games::RoleId role : game.roles.ids())
      ASSERT_TRUE(std::ranges::equal(actual.legal(role), expected.legal(role)));
    const games::JointMove moves = expected.step() < std::min(steps, script.size())
                                       ? script[expected.step()]
                                       : games::random_moves(expected, random);
    expected.make(moves);
    actual.make(moves);
    ASSERT_EQ(games::as_set(actual.state()), games::as_set(expected.state()));
    ASSERT_EQ(actual.outcome(), expected.outcome());
  }
}

TEST(Traces, RehearsalIsRightWhereverAMatchLeavesItsScript) {
  const games::Game game = bundled_game("tiger_dogs");
  const Engine engine = Engine::compiled(game, reasoner::default_executor());
  std::vector<games::Script> played;
  games::play_random_matches(engine, {.matches = games::Rehearsal::most_matches + 2,
                                      .moves = [&](const games::Script& moves) { played.push_back(moves); }});
  std::vector<games::Script> told = played;
  for (std::size_t i = 0; i < told.size(); i += 3) told[i].resize(told[i].size() / 2);
  for (std::size_t i = 0; i < told.size(); i += 5) told[i].push_back(game.roles);
  games::Rehearsal rehearsal(engine);
  rehearsal.rehearse(told);
  for (std::size_t i = 0; i < played.size(); ++i) {
    SCOPED_TRACE(i);
    rehearsal.cue(i);
    expect_rehearsal_agrees(game, rehearsal, played[i], i % 2 == 0 ? played[i].size() : i % 7);
  }
}

}  // namespace
}  // namespace ruletick::testing
