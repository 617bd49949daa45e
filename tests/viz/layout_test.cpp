#include <absl/strings/str_replace.h>

#include "games/board/board_text.hpp"
#include "games/match/record.hpp"
#include "scratch.hpp"
#include "viz/looks/marks.hpp"

namespace ruletick::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

/// The layout of some states, each a list of fluents. `more` are other terms that the rules name.
struct Sampled {
  explicit Sampled(const std::vector<std::string>& texts, const std::string& more = "",
                   const std::string& facts = "")
      : game(game_from(fmt::format(
            "(role white) (role black) (legal white go) terminal (goal white 0) (named {} {} {}) {}",
            texts.front(), texts.back(), more, facts))),
        states(read(texts)),
        layout(game, states) {}

  [[nodiscard]] std::vector<games::State> read(const std::vector<std::string>& texts) const {
    std::vector<games::State> all;
    for (const std::string& text : texts) {
      games::State state;
      for (const auto& [fluent, span] : gdl::read_terms(gdl::Source("state", text), game.terms()))
        state.push_back(fluent);
      all.push_back(games::as_set(state));
    }
    return all;
  }

  [[nodiscard]] std::string text() const { return board_text(game, layout, states.back(), ""); }

  /// Each way to point at the move, like `0,1 2,1`.
  [[nodiscard]] std::vector<std::string> ways(const std::string& move) const {
    std::vector<std::string> result;
    for (const std::vector<games::Square>& squares : layout.squares_of(term(game, move))) {
      std::string& way = result.emplace_back();
      for (const games::Square square : squares)
        way += fmt::format("{}{},{}", way.empty() ? "" : " ", square.column, square.row);
    }
    return result;
  }

  [[nodiscard]] viz::Mark mark(const std::string& fluent) const {
    return viz::choose_marks(game,
                             layout)[layout.place(term(game, fluent)).value_or(games::Placement{}).piece];
  }

  games::Game game;
  std::vector<games::State> states;
  games::Layout layout;
};

TEST(Layout, ReadsLettersNumbersAndBlanks) {
  const Sampled sampled(
      {"(cell a 1 b) (cell a 2 b) (cell b 1 b) (cell b 2 b) (cell c 1 b) (cell c 2 b) (control white)",
       "(cell a 1 x) (cell a 2 b) (cell b 1 b) (cell b 2 b) (cell c 1 b) (cell c 2 o) (control black)"});
  EXPECT_EQ(sampled.text(), "\n2  . . o\n1  x . .\n   a b c\n");
  EXPECT_FALSE(sampled.layout.place(term(sampled.game, "(control white)")));
  EXPECT_EQ(sampled.mark("(cell a 1 x)").style, viz::Mark::Style::cross);
}

TEST(Layout, FillsInRowsThatNoPieceHasReached) {
  const Sampled sampled(
      {"(at wp 1 1) (at wp 2 1) (at bp 1 4) (at bp 2 4)", "(at wp 1 1) (at wp 2 1) (at bp 1 4) (at bk 2 4)"});
  EXPECT_EQ(sampled.text(), "\n4  bp bk\n3  .  .\n2  .  .\n1  wp wp\n   1  2\n");
  EXPECT_EQ(sampled.mark("(at wp 1 1)").colour, viz::colours::white);
  EXPECT_EQ(sampled.mark("(at bk 2 4)").colour, viz::colours::ink);
  EXPECT_EQ(sampled.mark("(at bk 2 4)").label, "K");
}

TEST(Layout, TakesRowsFirstWhereTheCoordinatesSaySo) {
  const Sampled sampled({"(cell r1 c1 x) (cell r1 c2 x) (cell r1 c3 x) (cell r2 c1 o)"});
  EXPECT_EQ(sampled.text(), "\nr2  o  .  .\nr1  x  x  x\n    c1 c2 c3\n");
}

TEST(Layout, SplitsAThirdCoordinateIntoBoards) {
  std::string cube;
  for (int i = 0; i < 27; ++i)
    cube +=
        fmt::format("(cell {} {} level_a{} {})", 1 + (i % 3), 1 + (i / 3 % 3), i / 9, i == 26 ? "x" : "b");
  const Sampled sampled({cube});
  EXPECT_EQ(sampled.layout.boards().size(), 3);
  EXPECT_EQ(
      sampled.layout.place(term(sampled.game, "(cell 3 3 level_a2 x)")).value_or(games::Placement{}).square,
      (games::Square{games::BoardId{2}, 2, 2}));
}

TEST(Layout, NestsSmallBoardsInALargeOne) {
  std::string cells;
  for (int i = 0; i < 16; ++i)
    cells += fmt::format("(cell {} {} {} {} {})", 1 + (i & 1), 1 + (i >> 1 & 1), 1 + (i >> 2 & 1),
                         1 + (i >> 3), i == 9 ? "7" : "b");
  const Sampled sampled({cells}, "(put 2 1 1 2 7)");
  EXPECT_THAT(sampled.layout.boards().front().block, ElementsAre(2, 2));
  EXPECT_THAT(sampled.ways("(put 2 1 1 2 7)"), ElementsAre("2,1"));
}

TEST(Layout, FindsSquaresWithOneName) {
  const Sampled sampled({"(peg a1 white) (peg c1 black)", "(peg b1 white) (peg b2 black)"}, "(hop a1 b2)");
  EXPECT_TRUE(sampled.layout.boards().front().is_staggered);
  EXPECT_EQ(sampled.layout.boards().front().gaps.size(), 2);
  EXPECT_THAT(sampled.ways("(hop a1 b2)"), ElementsAre("0,0 1,1"));
}

TEST(Layout, LaysWallsOverTheBoardOfTheWalkers) {
  const std::string walls =
      "(wall 1 1 north) (wall 3 3 west) (wall 2 1 west) (wall 1 3 north) (wall 1 1 west)";
  const Sampled sampled({walls + "(at white 1 1) (at black 2 2)", walls + "(at white 1 2) (at black 2 1)"});
  ASSERT_EQ(sampled.layout.boards().size(), 1);
  EXPECT_EQ(sampled.layout.boards().front().columns.size(), 3);
  EXPECT_EQ(sampled.mark("(wall 3 3 west)").style, viz::Mark::Style::wall);
}

TEST(Layout, SeesNoBoardInATableOfAmounts) {
  const Sampled sampled({"(heap a 1) (heap b 2) (heap c 3) (score white 1)",
                         "(heap a 0) (heap b 1) (heap c 3) (score white 2)"});
  EXPECT_THAT(sampled.layout.boards(), IsEmpty());
}

TEST(Layout, SeesNoBoardInAStackOfBlocks) {
  EXPECT_THAT(Sampled({"(on a b) (on b c)", "(on c a) (on b a)"}).layout.boards(), IsEmpty());
}

TEST(Layout, OrdersWordsAsTheRulesDo) {
  const Sampled sampled({"(cell one 1 x) (cell two 2 o) (cell three 1 o) (cell three 2 x)"}, "",
                        "(after two three) (after one two)");
  EXPECT_EQ(sampled.text(), "\n2  . o x\n1  x . o\n   1 2 3\n");
}

TEST(Layout, AMoveThatNamesAColumnIsAnySquareOfIt) {
  const Sampled sampled({"(cell 1 1 white) (cell 2 1 black) (cell 1 2 black) (cell 2 2 white)"}, "(drop 2)");
  EXPECT_THAT(sampled.ways("(drop 2)"), UnorderedElementsAre("1,0", "1,1"));
  EXPECT_THAT(sampled.ways("go"), IsEmpty());
}

TEST(Marks, NeverDifferByHueAlone) {
  const std::vector<std::string> pieces{"red",     "green",     "king",  "knight",
                                        "redking", "greenking", "white", "black"};
  std::string cells;
  for (std::size_t i = 0; i < pieces.size(); ++i)
    cells += fmt::format("(cell {} {} {})", i % 3, i / 3, pieces[i]);
  const Sampled sampled({"", cells});
  std::set<std::string> looks;
  for (const viz::Mark& mark : viz::choose_marks(sampled.game, sampled.layout)) {
    const bool is_grey = mark.colour == viz::colours::white || mark.colour == viz::colours::ink;
    looks.insert(mark.label + (is_grey ? std::to_string(mark.colour.red) : ""));
  }
  EXPECT_EQ(looks.size(), pieces.size());
}

TEST(Layout, RenamingTheFluentsChangesNothing) {
  const std::string rules(gdl::read_source(source_path("games/breakthrough.kif"))->text());
  const auto start_of = [](const games::Game& game) {
    return board_text(game, games::Layout(game, games::sample_states(game)), games::as_set(game.start), "");
  };
  EXPECT_THAT(start_of(game_from(rules)), ::testing::HasSubstr("7  black black"));
  EXPECT_EQ(start_of(game_from(absl::StrReplaceAll(rules, {{"cell", "zq"}, {"move", "m"}}))),
            start_of(game_from(rules)));
}

}  // namespace
}  // namespace ruletick::testing
