#include <sstream>

#include "games/match/random_play.hpp"
#include "scratch.hpp"
#include "viz/live/match_player.hpp"

namespace ruletick::testing {
namespace {

using games::Player;
using ::testing::HasSubstr;

struct Played {
  std::string trace;
  std::vector<std::vector<games::JointMove>> matches;
};

Played play(const games::Game& game, std::uint64_t matches) {
  Played played;
  games::play_random_matches(games::Engine::interpreter(game),
                             {.matches = matches,
                              .seed = 7,
                              .trace = [&](std::string_view lines) { played.trace += lines; },
                              .moves = [&](const auto& moves) { played.matches.push_back(moves); }});
  return played;
}

std::vector<games::JointMove> moves_of(const games::Record& record) {
  std::vector<games::JointMove> moves;
  for (const games::Record::Step& step : record.steps | std::views::drop(1)) moves.push_back(step.arrival);
  return moves;
}

struct Browsed {
  Browsed(const games::Game& game, const std::string& trace)
      : text(trace), file(text, "t"), reader(file, game), browser(game, file, reader) {}

  std::istringstream text;
  reasoner::TraceFile file;
  games::TraceReader reader;
  games::TraceBrowser browser;
};

TEST(TraceBrowser, FindsEveryMatchFromEveryOther) {
  const games::Game game = bundled_game("tic_tac_toe");
  const Played played = play(game, 300);
  Browsed browsed(game, played.trace);
  games::TraceBrowser& browser = browsed.browser;
  EXPECT_EQ(browser.last_number(), 299);
  EXPECT_FALSE(browser.is_cut_short() || browser.previous() || browser.go_to(300));
  for (std::uint64_t i = 0, number = 0; i < 300; ++i, number = (number + 131) % 300) {
    ASSERT_TRUE(browser.go_to(number));
    EXPECT_EQ(moves_of(browser.record()), played.matches[number]);
    EXPECT_EQ(browser.next(), number < 299);
    ASSERT_TRUE(browser.previous());
    EXPECT_EQ(browser.record().number, std::min<std::uint64_t>(number, 298));
  }
}

TEST(TraceBrowser, GoesThroughTracesThatWereJoined) {
  const games::Game game = bundled_game("tic_tac_toe");
  Browsed browsed(
      game, play(game, 9).trace + "\r\n" + play(game, 2).trace + play(game, 3).trace + play(game, 4).trace);
  int matches = 1;
  while (browsed.browser.next()) ++matches;
  EXPECT_EQ(matches, 18);
  EXPECT_TRUE(browsed.browser.go_to(8));
}

TEST(TraceBrowser, KeepsTheGoodPartOfACutTraceAndNamesTheLine) {
  const games::Game game = bundled_game("tic_tac_toe");
  const Played played = play(game, 200);
  const std::string cut = played.trace.substr(0, played.trace.rfind("\"step\":3"));
  Browsed browsed(game, cut);
  EXPECT_TRUE(browsed.browser.is_cut_short());
  EXPECT_TRUE(browsed.browser.record().outcome);
  ASSERT_TRUE(browsed.browser.go_to(199));
  EXPECT_EQ(browsed.browser.record().last(), 2);
  const gdl::Diagnostic fault = browsed.browser.record().fault.value_or(gdl::Diagnostic{});
  EXPECT_THAT(fault.message, HasSubstr("cut short"));
  EXPECT_EQ(fault.place.line, std::ranges::count(cut, '\n') + 1);
}

TEST(LiveMatch, AmongRandomPlayersIsTheMatchOfPlay) {
  const games::Game game = bundled_game("tiger_dogs");
  games::LiveMatch live(game, {Player::random, Player::random}, 7);
  for (const std::vector<games::JointMove>& moves : play(game, 3).matches) {
    while (live.advance()) {
    }
    EXPECT_EQ(moves_of(live.record()), moves);
    live.restart();
  }
}

TEST(LiveMatch, WaitsForEachPersonAndUndoesToTheirChoice) {
  const games::Game game = bundled_game("goofspiel");
  games::LiveMatch live(game, {Player::human, Player::human}, 0);
  live.choose(term(game, "(bid 2)"));
  EXPECT_EQ(live.awaited(), games::RoleId{1});
  EXPECT_FALSE(live.advance());
  live.choose(term(game, "(bid 5)"));
  ASSERT_TRUE(live.advance());
  EXPECT_EQ(games::describe(game, live.record().steps[1].arrival), "north: (bid 2), south: (bid 5)");
  EXPECT_THAT(live.trace(), HasSubstr(R"("players":{"north":"human","south":"human"})"));
  EXPECT_EQ(moves_of(Browsed(game, live.trace()).browser.record()), moves_of(live.record()));
  EXPECT_TRUE(live.undo());
  EXPECT_EQ(live.awaited(), games::RoleId{0});
  EXPECT_FALSE(live.undo());
}

viz::MatchPlayer player_of(const std::filesystem::path& file, Player player) {
  auto game = std::make_unique<games::Game>(games::load_game(gdl::read_source(file)));
  auto look = std::make_unique<viz::GameLook>(*game, nullptr);
  auto live =
      std::make_unique<games::LiveMatch>(*game, games::PerRole<Player>(game->roles.size(), player), 1);
  return viz::MatchPlayer({.game = std::move(game), .look = std::move(look), .live = std::move(live)});
}

TEST(MatchPlayer, PlaysOnUnderEditedRulesAsFarAsTheyAllow) {
  const Scratch scratch;
  const std::string rules(gdl::read_source(source_path("games/tic_tac_toe.kif"))->text());
  viz::MatchPlayer player = player_of(scratch.file("t.kif", rules), Player::human);
  for (const char* move : {"(mark 1 1)", "(mark 2 2)", "(mark 3 3)"})
    player.choose(term(player.game(), move));
  const auto save = [&](const std::string& text) {
    scratch.write("t.kif", text);
    player.reload_if_saved();
    return player.reload_if_saved();
  };
  ASSERT_TRUE(save(rules + "(oops"));
  EXPECT_THAT(player.problem(), HasSubstr("t.kif:"));
  EXPECT_EQ(player.step(), 3);
  ASSERT_TRUE(save("(init (cell 3 3 o))" + rules));
  EXPECT_THAT(player.problem(), HasSubstr("do not allow step 3"));
  EXPECT_EQ(games::describe(player.game().terms(), player.record().steps.back().state),
            "(cell 1 1 x) (cell 2 2 o) (cell 3 3 o) (control x)");
}

TEST(MatchPlayer, UndoesANewMatch) {
  viz::MatchPlayer player = player_of(source_path("games/tic_tac_toe.kif"), Player::human);
  player.choose(term(player.game(), "(mark 2 2)"));
  player.next_match();
  EXPECT_EQ(player.step(), 0);
  player.undo();
  EXPECT_EQ(player.step(), 1);
  EXPECT_TRUE(player.has_unsaved_moves());
}

TEST(MatchPlayer, KeepsItsPaceWhateverTheFrameRate) {
  for (const int frames : {5, 50, 700}) {
    viz::MatchPlayer player = player_of(source_path("games/breakthrough.kif"), Player::random);
    for (int i = 0; i < frames; ++i) player.pass(9.5 / frames);
    EXPECT_EQ(player.step(), 10);
    player.go_to(3);
    EXPECT_EQ(player.pass(5), std::nullopt);
    EXPECT_EQ(player.step(), 3);
  }
}

TEST(MovePicker, NarrowsMovesDownClickByClick) {
  const std::array moves{gdl::Term(1.0), gdl::Term(2.0), gdl::Term(3.0), gdl::Term(4.0)};
  viz::MovePicker picker({{moves[0], {{0, 0}, {0, 1}}, 0.5},
                          {moves[1], {{0, 0}, {1, 1}}, 0.5},
                          {moves[2], {{0, 0}, {1, 1}}, 0.5},
                          {moves[3], {{5, 5}}, 0.5}});
  using ::testing::ElementsAre;
  EXPECT_THAT(picker.click({0, 1}), ElementsAre());
  EXPECT_THAT(picker.click({0.4, -0.4}), ElementsAre());
  EXPECT_FALSE(picker.continues_at({0, 0}));
  EXPECT_THAT(picker.click({0, 1}), ElementsAre(moves[0]));
  picker.click({0, 0});
  EXPECT_THAT(picker.click({1, 1}), ElementsAre(moves[1], moves[2]));
  picker.click({0, 0});
  EXPECT_THAT(picker.click({5, 5}), ElementsAre(moves[3]));
}

}  // namespace
}  // namespace ruletick::testing
