#include "sims/patterns/pattern.hpp"

#include <filesystem>
#include <map>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

namespace ruletick::sims {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

Pattern read(std::string text) { return read_pattern(gdl::Source("p", std::move(text))); }

/// Such as `1,0 2,1 | 0,0`: each state's cells in reading order.
std::string cells_of(const Pattern& pattern) {
  std::string text;
  for (const reasoner::Bitmap& cells : pattern.states) {
    if (&cells != pattern.states.data()) text += " |";
    cells.for_each([&](reasoner::Cell cell) { text += fmt::format(" {},{}", cell.x, cell.y); });
  }
  return text.empty() ? text : text.substr(1);
}

std::string rule_of(const Pattern& pattern) {
  const RuleHeader rule = pattern.rule.value_or(RuleHeader{});
  return (rule.automaton ? to_string(*rule.automaton) : rule.refusal) +
         grid_suffix(pattern.grid.value_or(gdl::GridAxes{}));
}

void expect_errors(const Pairs& cases) {
  for (const auto& [text, message] : cases) {
    try {
      read(text);
      ADD_FAILURE() << "accepted: " << text;
    } catch (const gdl::InputError& error) {
      EXPECT_PRED_FORMAT2(::testing::IsSubstring, message, error.what());
    }
  }
}

/// A tree whose nodes above the leaf have these children, `n` being the node before.
std::string macrocell(int levels, const char* children) {
  std::string text = "[M2]\n*$\n";
  for (int level = 4; level <= levels; ++level)
    text += fmt::format("{} {}\n", level, absl::StrReplaceAll(children, {{"n", std::to_string(level - 3)}}));
  return text;
}

TEST(Pattern, EveryFormatGivesTheSameGliderHoweverItIsSaved) {
  for (const char* text :
       {"#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\nprose\n", "x=3,y=3\n.A$2\n.A$\n#C comment\n3x\n",
        "bo$2bo$3o!\n", "!Name: Glider\n.O\n..O\nOOO\n", ".*.\n..*\n***\n",
        "#Life 1.05\n#D Glider\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***\n", "#Life 1.06\n2 2\n1 0\n2 1\n0 2\n1 2\n",
        "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n", "4\n010\n001\n111\n",
        "4\n\n0 1 0\n0\t0\t1\n\n 1 1 1\n"}) {
    for (const char* ending : {"\n", "\r\n", "\r", " \t\n"}) {
      const std::string saved = absl::StrReplaceAll(text, {{"\n", ending}});
      for (const char* start : {"", "\xEF\xBB\xBF", "\n\n"})
        EXPECT_EQ(cells_of(read(start + saved)), "1,0 2,1 0,2 1,2 2,2") << saved;
    }
  }
}

TEST(Pattern, BlankLinesAreRowsOnlyInPlaintext) {
  EXPECT_EQ(cells_of(read("!a\nO\n\n!b\nO\n")), "0,0 0,2");
  EXPECT_EQ(cells_of(read("#Life 1.05\n#P\n*\n\n*\n")), "0,0 0,1");
}

TEST(Pattern, ManyStates) {
  EXPECT_EQ(cells_of(read("x = 3, y = 3, rule = WireWorld\nAB2$.2C!")), "0,0 | 1,0 | 1,2 2,2");
  EXPECT_EQ(cells_of(read("[M2]\n#R /2/3\n1 1 0 0 2\n2 0 0 0 1\n")), "0,1 | 1,2");
  const Pattern pattern = read("x = 2, y = 1\npAy\nO!");
  ASSERT_EQ(pattern.states.size(), 255);
  EXPECT_TRUE(pattern.states[24].test({0, 0}));
  EXPECT_TRUE(pattern.states[254].test({1, 0}));
}

TEST(Pattern, FindsTheRule) {
  const Pairs cases{{"x = 1, y = 1\no!", ""},
                    {"x = 1, y = 1, rule = 23/36:t8, 6, zoom = 4\no!", "B36/S23:T8,6"},
                    {"#r 23/36\nx = 1, y = 1\no!", "B36/S23"},
                    {"#R B36/S23\nx = 1, y = 1\no!", "B36/S23"},
                    {"#R -5 6\nx = 1, y = 1\no!", ""},
                    {"#r 23/36\nx = 1, y = 1, rule = Life\no!", "B3/S23"},
                    {"#Life 1.05\n#R B234\n*", "B234/S"},
                    {"#Life 1.05\n#N\n*", "B3/S23"},
                    {"#Life 1.06\n#R 23/36\n0 0", "B36/S23"},
                    {"[M2]\n#R /2/3:P9,9\n", "/2/3:P9,9"},
                    {"x = 1, y = 1, rule = B2-a/S12:T4\no!",
                     "`B2-a/S12` is a non-totalistic rule, which is not supported:T4,4"}};
  for (const auto& [text, rule] : cases) EXPECT_EQ(rule_of(read(text)), rule) << text;
  const RuleHeader rule = read("#C\nx = 1, y = 1, rule = Codd:P5\no!").rule.value_or(RuleHeader{});
  EXPECT_EQ(fmt::format("{}:{} {}", rule.place.line, rule.place.column, rule.text), "2:22 Codd");
  EXPECT_FALSE(read("o!").grid);
}

// The positions are those that Golly 3.3 gives, moved by half of each finite side.
TEST(Pattern, IsPlacedInItsGridAsInGolly) {
  const Pairs cases{{"x = 3, y = 3, rule = Life:P7,8\no!", "2,3"},
                    {"x = 4, y = 5, rule = Life:P7,8\no!", "1,2"},
                    {"x = 4, y = 5, rule = Life:T0,8\no!", "-2,2"},
                    {"x = 0, y = 3, rule = Life:P7,8\no!", "0,0"},
                    {"x = 40, y = 3, rule = Life:P7,8\no!", "0,0"},
                    {"#CXRLE Pos=1,-2 Gen=5\nx = 3, y = 3, rule = Life:P7,8\no!", "4,2"},
                    {"#C\n#CXRLE Pos=1,1\nx = 3, y = 3, rule = Life:T8,8\no!", "3,3"},
                    {"#CXRLE Pos=-9,70\nx = 1, y = 1\no!", "-9,70"},
                    {"#r 23/3:T8,8\no!", "4,4"},
                    {"#Life 1.06\n#R 23/3:T7,8\n1 2", "4,6"},
                    {"[M2]\n#R Life:P8,8\n*$\n4 0 0 0 1", "4,5"}};
  for (const auto& [text, cells] : cases) EXPECT_EQ(cells_of(read(text)), cells) << text;
}

TEST(Pattern, ClassroomFormat) {
  const Pattern pattern = read(fmt::format("12\n{0}1\n1{0}\n", std::string(69, '0')));
  EXPECT_EQ(pattern.generations, 12);
  EXPECT_EQ(rule_of(pattern), ":P70,2");
  EXPECT_EQ(cells_of(pattern), "69,0 0,1");
  EXPECT_TRUE(pattern.warnings.empty());

  EXPECT_EQ(read("100\n010\n").generations, 100);
  EXPECT_EQ(read("100\n010\n").warnings.size(), 1);
  EXPECT_EQ(read("+110\n010\n").generations, 110);
  EXPECT_EQ(read("110\n0 1 0\n").generations, 110);
  expect_errors({{"3\n010\n01\n", "p:3:1: error: row 2 has a width of 2, but the first row has a width of 3"},
                 {"3\n010\n0!0\n", "p:3:2: error: unexpected `!`"},
                 {"3\n012\n", "p:2:3: error: unexpected `2`"},
                 {"-3\n010\n", "p:1:1: error: the number of generations is negative"},
                 {"2.5\n010\n", "not a whole number"},
                 {"99999999999999999999\n010\n", "too large"},
                 {"010\n010\n", "seems to be missing"},
                 {"110\n010\n", "write `+110`"},
                 {"0 1 0\n0 1 0\n", "is missing"},
                 {"0 1\n1 0\n", "#Life 1.06"},
                 {"-3 7\n", "#Life 1.06"},
                 {"3\n", "no rows follow"}});
}

TEST(Pattern, FaultsAreLocated) {
  expect_errors(
      {{" \n", "the file is empty"},
       {"#C one\n", "only comments"},
       {"hello\n", "any known format"},
       {"#MCell 2.0\n#L 3A\n", "MCell"},
       {"\x1F\x8B\x08", "gzip"},
       {"; Life\n(role a)", "holds rules"},
       {"x = 3, y = 3\n", "no cells follow"},
       {"x = 3, y = three\no!", "p:1:12: error: expected a whole number"},
       {"x = 3, y = 3, rule = Life 3o!", "on the header's line"},
       {"x = 3, y = 3\nbo$2z!", "p:2:5: error: unexpected `z`"},
       {"x = 3, y = 3\no$12", "p:2:3: error: the pattern ends inside a run"},
       {"x = 3, y = 3\n0o!", "length 0"},
       {"x = 3, y = 3, rule = Life\noB!", "p:2:2: error: a cell is in state 2"},
       {"yP!", "the highest is 255"},
       {"x = 1, y = 1, rule = Life:K4*,3\no!", "p:1:26: error: the grid `:K4*,3` is a Klein bottle"},
       {"x = 9, y = 1, rule = Life:T5,5\no$9o!", "p:2:3: error: a cell lies outside the grid `:T5,5`"},
       {"!a\n.O\n.#\n", "p:3:2: error: unexpected `#`"},
       {"!a\n O\n", "unexpected blank"},
       {"#Life 1.06\n1 2 3\n", "p:2:1: error: expected a position"},
       {"[M2]\n*$\n4 0 0 0 2\n", "p:3:9: error: node 2 is not defined"},
       {"[M2]\n*$\n5 0 0 0 1\n", "has the level 3"},
       {"[M2]\n*$\n4 0 0 1\n", "expected a macrocell node"},
       {"[M2]\n*********$\n", "larger than 8 by 8"},
       {"[M2]\n*$\n4 0 0 0 1\n.*$\n", "cut short"}});
}

TEST(Pattern, HugePatternsAreRefused) {
  std::string bands;
  for (int i = 0; i < 100; ++i) bands += "10000000o64$";
  expect_errors({{"1000000000o!", "limit of 1 GiB"},
                 {bands, "limit of 1 GiB"},
                 {macrocell(200, "n n n n"), "limit of 1 GiB"},
                 {"99999999999999999999999o!", "further from the origin"},
                 {"1099511627777$o!", "further from the origin"},
                 {"#Life 1.06\n1099511627777 0", "limit of 1099511627776"},
                 {macrocell(100, "n 0 0 0"), "further from the origin"}});
}

TEST(Pattern, FarCellsAndDeepTreesAreCheap) {
  EXPECT_EQ(cells_of(read("o1099511627776$1099511627776bo!")), "0,0 1099511627776,1099511627776");
  EXPECT_EQ(cells_of(read(macrocell(99, "n 0 0 0") + "100 0 0 0 97\n")), "0,1");
  EXPECT_EQ(read(macrocell(10, "n n n n")).states[0].population(), 128 * 128);
}

TEST(Pattern, TellsRulesFromPatterns) {
  for (const char* text : {"; Life", "\n  (role a)"}) EXPECT_TRUE(looks_like_rules(gdl::Source("p", text)));
  for (const char* text : {"", "#C (a)", "!(a)", "3\n010"})
    EXPECT_FALSE(looks_like_rules(gdl::Source("p", text)));
}

TEST(Pattern, LibraryFilesAreRead) {
  std::map<std::string, std::string> found;
  for (const auto& file : std::filesystem::directory_iterator(RULETICK_SOURCE_DIR "/sims/patterns/library")) {
    const Pattern pattern = read_pattern(*gdl::read_source(file.path()));
    std::uint64_t population = 0;
    for (const reasoner::Bitmap& cells : pattern.states) population += cells.population();
    found[file.path().stem().string()] = fmt::format("{} {}", rule_of(pattern), population);
  }
  const Pairs expected{{"acorn", "B3/S23 7"},
                       {"brians_brain", "/2/3 4"},
                       {"glider", "B3/S23 5"},
                       {"gosper_glider_gun", "B3/S23 36"},
                       {"highlife_replicator", "B36/S23 12"},
                       {"pulsar", "B3/S23 48"},
                       {"r_pentomino", "B3/S23 5"},
                       {"wireworld_diodes", "WireWorld 42"}};
  for (const auto& [name, summary] : expected) EXPECT_EQ(found[name], summary) << name;
}

}  // namespace
}  // namespace ruletick::sims
