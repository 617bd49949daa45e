#include <sstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/fixtures.hpp"
#include "viz/document/game_document.hpp"

namespace ruletick::testing {
namespace {

using games::description::Description;
using ::testing::HasSubstr;
using viz::Document;

TEST(Description, OfTigerVsDogsHasItsVariablesActionsAndClasses) {
  const games::Game game = bundled_game("tiger_dogs");
  const Description facts = games::description::describe_game(game, {});
  EXPECT_TRUE(facts.lists_all_terms);
  std::vector<std::map<std::size_t, std::size_t>> variables(facts.variables.size());
  std::ranges::transform(facts.variables, variables.begin(), &games::description::Variables::by_values);
  // 25 points of three values, the turn, the kills from 0 to 10 in twos, and the steps from 0 to 200.
  EXPECT_EQ(variables, (decltype(variables){{{3, 25}}, {{2, 1}}, {{6, 1}}, {{201, 1}}}));
  // Each of the 56 lines can be taken both ways.
  for (const auto& actions : facts.actions) EXPECT_EQ(actions.kinds.at(0).members.size(), 112U);

  std::uint64_t steps = 0;
  std::set<std::int64_t> pieces_lifted;
  for (const auto& transition : facts.transitions) {
    steps += transition.count;
    pieces_lifted.insert(transition.changes.begin()->second.lost.most);
  }
  EXPECT_EQ(steps, facts.steps);
  EXPECT_THAT(pieces_lifted, ::testing::IsSupersetOf({1, 3, 5}));
  EXPECT_NEAR(static_cast<double>(facts.terminals.at(0).count) / static_cast<double>(facts.tally.matches),
              0.947, 0.03);
  ASSERT_EQ(facts.matches.size(), 2U);
  EXPECT_NE(facts.matches[0].outcome, facts.matches[1].outcome);
}

TEST(Description, OfASmallGameIsExactAndIsWrittenInBothFormats) {
  const games::Game game = bundled_game("tic_tac_toe");
  const Description facts = games::description::describe_game(game, {});
  EXPECT_EQ(facts.exact_states, 5478U);
  viz::GameLook look(game, viz::ViewRules::open({}, *game.program));
  const Document document = viz::game_document(look, facts);

  std::set<std::string> names;
  std::ostringstream markdown;
  viz::write_markdown(markdown, document, [&](const std::string& name, const std::string& png) {
    EXPECT_TRUE(png.starts_with("\x89PNG"));
    EXPECT_TRUE(names.insert(name).second) << name;
    return "my (pictures)/" + name + ".png";
  });
  EXPECT_THAT(markdown.str(), HasSubstr("by 39,366. Exactly 5,478 are reachable"));
  EXPECT_THAT(markdown.str(), HasSubstr("![Before](my%20%28pictures%29/transition-2-before.png)"));

  std::ostringstream pdf;
  viz::write_pdf(pdf, document);
  EXPECT_THAT(pdf.str(), ::testing::AllOf(::testing::StartsWith("%PDF"), HasSubstr("%%EOF")));
}

TEST(Document, TextStaysTextInMarkdown) {
  const Document document{"<b>*x*</b>", {Document::Table{{"[a](b)"}, {Document::code("a|`b`")}}}};
  std::ostringstream out;
  viz::write_markdown(out, document, {});
  EXPECT_EQ(out.str(), "# \\<b\\>\\*x\\*\\</b\\>\n\n| \\[a\\](b) |\n|---|\n| `` a\\|`b` `` |\n");
}

}  // namespace
}  // namespace ruletick::testing
