// Faults are planted in the bundled games, and `check` and `compare` must find them.

#include <regex>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "games/checking/comparison.hpp"
#include "gdl/lint/spelling.hpp"
#include "support/fixtures.hpp"

namespace ruletick::testing {
namespace {

using games::checking::Comparison;
using ::testing::HasSubstr;
using Edits = std::vector<std::pair<std::string, std::string>>;

std::string edited_game(const std::string& name, const Edits& edits) {
  std::string text(gdl::read_source(source_path("games/" + name + ".kif"))->text());
  for (const auto& edit : edits) EXPECT_GT(absl::StrReplaceAll(Edits{edit}, &text), 0) << edit.first;
  return text;
}

struct Checked {
  explicit Checked(const std::string& text) : game(game_from(text)) {
    const gdl::lint::Draft draft(game.program->sources.front());
    const gdl::lint::Warnings warnings = gdl::lint::find_warnings(draft);
    report = games::checking::check_by_playing(game, draft, warnings, {});
    for (const gdl::Diagnostic& warning : warnings.list()) messages += render(warning);
    for (const games::checking::Finding& finding : report.findings) messages += render(finding.diagnostic);
  }

  /// Of the first finding, played by the plain rules of a match.
  [[nodiscard]] std::size_t moves_to_fault() const {
    reasoner::Interpreter machine(game);
    games::Match match(game, machine);
    for (const games::JointMove& moves : report.findings.at(0).moves.value_or(games::checking::Moves())) {
      for (const games::RoleId role : moves.ids())
        EXPECT_THAT(std::vector(match.legal(role).begin(), match.legal(role).end()),
                    ::testing::Contains(moves[role]));
      match.make(moves);
    }
    EXPECT_TRUE(match.fault());
    return match.step();
  }

  games::Game game;
  games::checking::PlayReport report;
  std::string messages;
};

class CheckedGame : public ::testing::TestWithParam<std::string> {};

TEST_P(CheckedGame, IsClean) { EXPECT_EQ(Checked(edited_game(GetParam(), {})).messages, ""); }

INSTANTIATE_TEST_SUITE_P(Bundled, CheckedGame, ::testing::ValuesIn(files_in("games", ".kif")),
                         [](const auto& test) { return test.param; });

TEST(Check, TheBundledSimulationsAreClean) {
  for (const std::string& name : files_in("sims", ".kif")) {
    const gdl::lint::Draft draft(gdl::read_source(source_path("sims/" + name + ".kif")));
    EXPECT_EQ(gdl::lint::find_warnings(draft).list().size(), 0U) << name;
  }
}

TEST(Check, SearchesASmallGameWhole) {
  const Checked checked(edited_game("tic_tac_toe", {}));
  EXPECT_TRUE(checked.report.is_exhaustive);
  EXPECT_EQ(checked.report.states, 5478U);
}

TEST(Check, FindsADroppedFrameRule) {
  const Checked checked(
      edited_game("tiger_dogs", {{"(<= (next (cell ?x ?y ?role))", "(<= (unused ?x ?y ?role)"}}));
  EXPECT_THAT(checked.messages, HasSubstr("error: `dog` has no legal move"));
  EXPECT_THAT(checked.messages, HasSubstr(" dog)` is lost in move 1"));
  EXPECT_THAT(checked.messages, HasSubstr("(true (cell ?v1 ?v2 ?v3)) (not (changes ?v1 ?v2 ?v3)))`"));
  EXPECT_EQ(checked.moves_to_fault(), 1U);
}

TEST(Check, DoesNotAdviseFreezingTheTurn) {
  const Checked checked(edited_game("tiger_dogs", {{"(next (control ?other))", "(unused ?other)"}}));
  EXPECT_THAT(checked.messages,
              HasSubstr("help: no `next` rule makes `control`: add rules that say what it becomes\n"));
}

TEST(Check, DoesNotAdviseASecondNoop) {
  const Checked checked(edited_game("tiger_dogs", {{"(<= (next (kills ?n)) ", "(<= (unused ?n) "}}));
  EXPECT_THAT(checked.messages, HasSubstr("help: make a move legal in this state, or end the game"));
}

TEST(Check, FindsAMisspeltName) {
  const Checked checked(edited_game("tiger_dogs", {{"(not (vacated ?x ?y))", "(not (vacted ?x ?y))"}}));
  EXPECT_THAT(checked.messages, HasSubstr("warning: `vacted` is never defined"));
  EXPECT_THAT(checked.messages, HasSubstr("did you mean `vacated`?"));
}

TEST(Check, FindsAMissingNoop) {
  const Checked checked(edited_game("tiger_dogs", {{"(legal ?role noop)", "(waits ?role)"}}));
  EXPECT_THAT(checked.messages, HasSubstr("give `dog` a move such as `noop`"));
  EXPECT_EQ(checked.moves_to_fault(), 0U);
}

TEST(Check, FindsOverlappingGoalsAndShortensTheWay) {
  const Checked checked(edited_game("tiger_dogs", {{"(role ?role) (not tiger_wins)", "(role ?role)"}}));
  EXPECT_THAT(checked.messages, HasSubstr("error: `tiger` has 2 goal values (50 100)"));
  EXPECT_THAT(checked.messages, HasSubstr("this rule fires too"));
  EXPECT_LE(checked.moves_to_fault(), 9U);  // A random match lasts 37.
}

TEST(Check, FindsAGoalThatOneMatchInThousandsLacks) {
  const Checked checked(edited_game("tiger_dogs", {{"(<= (goal ?role 50)", "(<= (draws ?role)"}}));
  EXPECT_THAT(checked.messages, HasSubstr("error: `tiger` has no goal value"));
  EXPECT_EQ(checked.moves_to_fault(), 200U);
}

TEST(Check, FindsThatThereIsNoStepLimit) {
  const Checked checked(
      edited_game("tiger_dogs", {{"(init (step 0))", ""},
                                 {"(<= (next (step ?n1)) (true (step ?n)) (succ ?n ?n1))", ""},
                                 {"(<= terminal (true (step 200)))", ""}}));
  EXPECT_THAT(checked.messages, HasSubstr("warning: play need not end: move 4 returns to the initial state"));
  EXPECT_THAT(checked.messages, HasSubstr("(<= terminal (true (step 100)))"));
}

TEST(Check, FindsACounterThatNoRuleEndsTheGameAt) {
  const Checked checked(edited_game("tiger_dogs", {{"(<= terminal (true (step 200)))", ""}}));
  EXPECT_THAT(checked.messages,
              HasSubstr("warning: the counter `step` runs out: `succ` does not lead on from 200"));
}

TEST(Check, FindsARoleThatNeverWinsALargeGame) {
  // The tiger is only ever trapped on its own turn.
  const Checked checked(
      edited_game("tiger_dogs", {{"(<= terminal dogs_win)", "(<= terminal (not tiger_can_move))"},
                                 {"(<= dogs_win ", "(<= dogs_win (true (control dog)) "}}));
  EXPECT_THAT(checked.messages, HasSubstr("`dog` wins none of"));
}

TEST(Check, ProvesThatARuleOfALargeGameNeverFires) {
  const Checked checked(edited_game("connect_four", {{"(<= open ",
                                                      "(<= terminal (filled ?x ?y) (right 7 ?y))\n(<= "
                                                      "terminal (filled ?x ?y) (above ?y ?y))\n(<= open "}}));
  EXPECT_THAT(checked.messages, HasSubstr("this rule can never fire: `7` is never argument 1 of `right`"));
  EXPECT_THAT(checked.messages, HasSubstr("this rule never fires"));
}

TEST(Spelling, TellsSlipsFromNamesThatDifferOnPurpose) {
  for (const auto* slip : {"?plyer", "?palyer", "?playyer", "?plaier"})
    EXPECT_TRUE(gdl::lint::is_slip_for(slip, "?player")) << slip;
  for (const auto* other : {"?player2", "?players", "?xplayer", "?PLAYER", "?layer"})
    EXPECT_FALSE(gdl::lint::is_slip_for(other, "?player")) << other;
  EXPECT_FALSE(gdl::lint::is_slip_for("?oldx", "?oldy"));
  EXPECT_FALSE(gdl::lint::is_slip_for("?x1", "?x2"));
}

/// With another name for every symbol but the keywords and the goals, in another alphabetical order.
std::string with_other_names(const std::string& text) {
  const std::regex kept("<=|role|init|true|next|does|legal|goal|terminal|not|or|distinct|0|50|100");
  const std::regex word("[^\\s()]+");
  const std::string rules = std::regex_replace(text, std::regex(";.*"), "");
  std::string result;
  auto rest = rules.cbegin();
  for (std::sregex_iterator at(rules.begin(), rules.end(), word), end; at != end; ++at) {
    const std::string name = at->str();
    result += at->prefix().str();
    std::uint64_t hash = 0;
    for (const char letter : name) hash = gdl::scramble(hash + letter);
    result +=
        std::regex_match(name, kept) ? name : fmt::format("{}w{}", name.front() == '?' ? "?" : "", hash);
    rest = at->suffix().first;
  }
  return result.append(rest, rules.cend());
}

/// The points are first mentioned in an order that is no symmetry of the board.
const Edits shuffled_points{{"(role tiger)", "(points 2 5 1 4 3) (role tiger)"}};

Comparison compared(const std::string& name, const std::string& text) {
  return games::checking::compare_games(bundled_game(name), game_from(text), {});
}

TEST(Compare, AcceptsARenamedCopyWithAnotherStepLimit) {
  const Comparison result = compared(
      "tiger_dogs", with_other_names(edited_game("tiger_dogs", {{"(true (step 200))", "(true (step 60))"}})));
  EXPECT_EQ(result.verdict, Comparison::Verdict::alike) << result.reason;
  EXPECT_EQ(result.step_limits[0], 200U);
  EXPECT_EQ(result.step_limits[1], 60U);
  EXPECT_GE(result.depth, 4U);
  EXPECT_EQ(result.longest_match, 59U);
}

TEST(Compare, ObjectsToALimitThatCutsOffMostEndings) {
  for (const char* ending : {"(true (step 2))", "(true (step 12))", "(true (control dog))"}) {
    const Comparison result =
        compared("tiger_dogs", edited_game("tiger_dogs", {{"(true (step 200))", ending}}));
    EXPECT_EQ(result.verdict, Comparison::Verdict::suspect) << ending;
    EXPECT_THAT(result.reason, HasSubstr("cuts short"));
  }
}

TEST(Compare, ObjectsToALimitOnAGameThatNeedsNone) {
  const Comparison small =
      compared("tic_tac_toe", edited_game("tic_tac_toe", {}) + "(<= terminal (true (control o)))");
  EXPECT_EQ(small.verdict, Comparison::Verdict::different);
  EXPECT_EQ(small.moves[0].size(), 1U);

  // Few random matches of Connect Four last 30 moves.
  std::string counter =
      "(init (ply 0)) (<= (next (ply ?m)) (true (ply ?n)) (then ?n ?m)) (<= terminal (true (ply 30)))";
  for (int ply = 0; ply < 30; ++ply) counter += fmt::format("(then {} {})", ply, ply + 1);
  const Comparison large = compared("connect_four", edited_game("connect_four", {}) + counter);
  EXPECT_EQ(large.verdict, Comparison::Verdict::suspect);
  EXPECT_THAT(large.reason, HasSubstr("no limit seems to be needed"));
}

TEST(Compare, LearnsWhichMoveIsWhich) {
  const Comparison result =
      compared("tiger_dogs", with_other_names(edited_game("tiger_dogs", shuffled_points)));
  EXPECT_EQ(result.verdict, Comparison::Verdict::alike) << result.reason;
  EXPECT_GE(result.matches, 100U);
}

TEST(Compare, CatchesAWrongCaptureRuleNearTheStart) {
  const Comparison result =
      compared("tiger_dogs",
               with_other_names(edited_game("tiger_dogs", {{"(not (dog_towards ?direction ?x1 ?y1))", ""}})));
  EXPECT_EQ(result.verdict, Comparison::Verdict::different);
  EXPECT_EQ(result.moves[0].size(), 3U) << result.reason;
}

TEST(Compare, CatchesAWrongCaptureRuleInDeepPlay) {
  Edits edits = shuffled_points;
  edits.emplace_back("(reverse ?axis ?back)", "(reverse ?axis ?back) (not (true (step 20)))");
  const Comparison result = compared("tiger_dogs", with_other_names(edited_game("tiger_dogs", edits)));
  EXPECT_EQ(result.verdict, Comparison::Verdict::different);
  EXPECT_THAT(result.moves[0].size(),
              ::testing::AnyOf(21U, 22U));  // The dogs' moves show the kill, or the next does.
}

TEST(Compare, CatchesAMissingLineAlthoughAllMovesLookAlike) {
  const Comparison result = compared(
      "connect_four",
      with_other_names(edited_game("connect_four", {{"(<= (neighbour falling", "(<= (unused falling"}})));
  EXPECT_EQ(result.verdict, Comparison::Verdict::different);
  EXPECT_TRUE(result.parting);
}

TEST(Compare, DoesNotBlameAGameForAPairingThatNearlyWorks) {
  // With two outer columns swapped, most matches go alike if the moves are paired in order.
  const Comparison result = compared(
      "connect_four",
      with_other_names(edited_game("connect_four", {{"(role red)", "(columns 2 1 3 4 5 6 7) (role red)"}})));
  EXPECT_EQ(result.verdict, Comparison::Verdict::alike) << result.reason;
}

TEST(Compare, ProvesThatSmallGamesAreTheSame) {
  for (const char* name : {"tic_tac_toe", "goofspiel"})
    EXPECT_EQ(compared(name, with_other_names(edited_game(name, {}))).verdict, Comparison::Verdict::same)
        << name;
}

}  // namespace
}  // namespace ruletick::testing
