#include "sims/patterns/rule_string.hpp"

#include <gtest/gtest.h>

namespace ruletick::sims {
namespace {

using Spellings = std::vector<std::pair<const char*, const char*>>;

TEST(RuleString, EachSpellingHasItsCanonicalForm) {
  const Spellings spellings{{"B3/S23", "B3/S23"},
                            {"b3s23", "B3/S23"},
                            {"s23b3", "B3/S23"},
                            {"23/3", "B3/S23"},
                            {"B3/23", "B3/S23"},
                            {"23/B3", "B3/S23"},
                            {"3/S23", "B3/S23"},
                            {"S23/3", "B3/S23"},
                            {"B33_S32", "B3/S23"},
                            {"23/3/2", "B3/S23"},
                            {"LIFE", "B3/S23"},
                            {"S245/B368", "B368/S245"},
                            {"B234", "B234/S"},
                            {"S23", "B/S23"},
                            {"/", "B/S"},
                            {"/2", "B2/S"},
                            {"B0/S8", "B0/S8"},
                            {"3458/37/4", "3458/37/4"},
                            {"B2/S/C3", "/2/3"},
                            {"B2/S/G3", "/2/3"},
                            {"B2/S/3", "/2/3"},
                            {"g3b2s", "/2/3"},
                            {"/2/256v", "/2/256V"},
                            {"b13/s012v", "B13/S012V"},
                            {"B2/S34H", "B2/S34H"},
                            {"lifehistory", "LifeHistory"},
                            {"Wireworld", "WireWorld"}};
  for (const auto& [text, canonical] : spellings) {
    const std::optional<Automaton> automaton = parse_rule(text);
    EXPECT_EQ(automaton ? to_string(*automaton) : "nothing", canonical) << text;
  }
  EXPECT_EQ(parse_rule("3458/37/4"), (Automaton{.birth = {3, 7}, .survival = {3, 4, 5, 8}, .states = 4}));
}

TEST(RuleString, OtherRulesAreRefusedByKind) {
  const Spellings refusals{{"B37/S2-i34q", "non-totalistic"},
                           {"B2c3/S23", "non-totalistic"},
                           {"B3/S2c3", "non-totalistic"},
                           {"B2c/S", "non-totalistic"},
                           {"B3/S4c", "non-totalistic"},
                           {"R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"},
                           {"W110", "Wolfram"},
                           {"MAPARYXfh", "MAP rule"},
                           {"Langtons-Loops", "is not Life-like"},
                           {"23", "is not Life-like"},
                           {"B3/B3", "is not Life-like"},
                           {"B9/S2", "8 neighbours"},
                           {"B5/S2V", "4 neighbours"},
                           {"B2/S7H", "6 neighbours"},
                           {"23/3/1", "from 2 to 256"},
                           {"23/3/257", "from 2 to 256"}};
  for (const auto& [text, kind] : refusals) {
    EXPECT_EQ(parse_rule(text), std::nullopt) << text;
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, kind, refusal_of(text));
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, text, refusal_of(text));
  }
}

TEST(RuleString, GridSuffixes) {
  using Kind = gdl::Axis::Kind;
  EXPECT_EQ(parse_grid(":P30,20"), (gdl::GridAxes{{{Kind::bounded, 30}, {Kind::bounded, 20}}}));
  EXPECT_EQ(parse_grid(":T0,68"), (gdl::GridAxes{{{}, {Kind::wrapped, 68}}}));
  const Spellings spellings{{":T20", ":T20,20"},      {"t72,48", ":T72,48"}, {":T,20", ":T0,20"},
                            {":T30+0,20", ":T30,20"}, {":P0,0", ""},         {":", ""}};
  for (const auto& [text, canonical] : spellings) EXPECT_EQ(grid_suffix(parse_grid(text)), canonical);
  for (const char* text :
       {":K30*,20", ":C3,3", ":S30", ":T30+5,20", ":T20x20", ":P5,5,5", ":Q5", ":T-5", ":T3000000000"})
    EXPECT_THROW(parse_grid(text), std::invalid_argument) << text;
  EXPECT_THROW(grid_suffix({{{Kind::bounded, 3}, {Kind::wrapped, 3}}}), std::invalid_argument);
}

}  // namespace
}  // namespace ruletick::sims
