#include "games/match/live_match.hpp"
#include "scratch.hpp"
#include "support/controllers.hpp"
#include "viz/live/live_run.hpp"
#include "viz/looks/game_look.hpp"

namespace ruletick::testing {
namespace {

using ::testing::ElementsAre;

/// It has its own `+` and `count`, and a `line`, which are all built into views.
constexpr const char* counting_game = R"(
  (role r) (init (at 1)) (+ 1 2) (+ 2 3) (count 7) (line 5)
  (<= (legal r (go ?b)) (true (at ?a)) (+ ?a ?b))
  (<= (next (at ?b)) (does r (go ?b)))
  (<= (left ?a) (true (at ?a)) (does r ?move))
  (<= terminal (true (at 3))) (goal r 100))";

/// The texts that a view draws at each step.
std::vector<std::string> texts_of(const std::string& view) {
  const games::Game game = game_from(counting_game);
  viz::GameLook look(
      game, std::make_unique<viz::ViewRules>(std::make_shared<gdl::Source>("v", view), *game.program));
  games::LiveMatch match(game, {games::Player::random}, 0);
  std::vector<std::string> steps;
  do {
    std::string& texts = steps.emplace_back();
    for (const viz::Scene::Item& item : look.draw(match.record(), match.record().last()).items)
      texts += std::get<viz::Shape>(item).text + ';';
  } while (match.advance());
  return steps;
}

std::string saying(const std::string& words, const std::string& body) {
  return fmt::format("(<= (text (vec 0 0) 1 red {}) {})", words, body);
}

TEST(ViewRules, ComputeWithAPlainGamesNumbers) {
  EXPECT_THAT(texts_of(saying("(+ ?a ?n 0.5) so_far", "(true (at ?a)) (line ?n)")),
              ElementsAre("6.5 so far;", "7.5 so far;", "8.5 so far;"));
}

TEST(ViewRules, SeeTheMoveThatLedHere) {
  EXPECT_THAT(texts_of(saying("?a ?move", "(left ?a) (does r ?move)")),
              ElementsAre("", "1 (go 2);", "2 (go 3);"));
  EXPECT_THAT(texts_of(saying("?a", "(was (at ?a))")), ElementsAre("1;", "1;", "2;"));
  EXPECT_THAT(texts_of(saying("?b", "(legal r (go ?b))") + saying("?n", "terminal (goal r ?n)")),
              ElementsAre("2;", "3;", "100;"));
}

TEST(ViewRules, PaintInTheOrderOfTheFileAndPreferTheirOwnRelations) {
  EXPECT_EQ(
      texts_of(saying("z", "") + saying("?n", "(left ?n)") + saying("a", "") + "(left 9) (left 8)").front(),
      "z;8;9;a;");
}

TEST(ViewRules, ACanvasMayFollowTheState) {
  EXPECT_EQ(
      texts_of("(<= (canvas (vec 0 0) (vec ?n ?n)) (sum ?n ?a (true (at ?a))))" + saying("fine", "")).back(),
      "fine;");
}

TEST(ViewRules, MirrorACanvasWhoseYRunsUpwards) {
  const games::Game game = game_from(counting_game);
  const auto view =
      std::make_shared<gdl::Source>("v",
                                    "(canvas (vec 0 4) (vec 4 0)) (disc (vec 1 3) 1 (vec 1 0 0 0.5)) (<= "
                                    "(click r (go ?b) (vec ?b 1) 0.5) (legal r (go ?b)))");
  viz::GameLook look(game, std::make_unique<viz::ViewRules>(view, *game.program));
  const games::LiveMatch match(game, {games::Player::human}, 0);
  const viz::Scene scene = look.draw(match.record(), 0);
  const viz::Camera camera = viz::Camera::fit(scene.bounds, {{}, {40, 40}});
  const auto& disc = std::get<viz::Shape>(scene.items.at(0));
  EXPECT_EQ(camera.to_screen(disc.points[0]), (viz::Point{10, 10}));
  EXPECT_EQ(disc.colour, (viz::Colour{255, 0, 0, 127}));
  const std::vector<viz::Gesture> gestures = look.gestures({}, match.record().steps[0].legal.front());
  EXPECT_EQ(gestures.at(0).move, term(game, "(go 2)"));
  EXPECT_EQ(camera.to_screen(gestures.at(0).points.at(0)), (viz::Point{20, 30}));
}

class EveryBundledGame : public ::testing::TestWithParam<std::string> {};

TEST_P(EveryBundledGame, HasAViewThatStaysOnItsCanvasAndOffersEachMove) {
  const games::Game game = bundled_game(GetParam());
  std::unique_ptr<viz::ViewRules> view = viz::ViewRules::open({}, *game.program);
  ASSERT_NE(view, nullptr);
  viz::GameLook look(game, std::move(view));
  games::LiveMatch match(game, games::PerRole<games::Player>(game.roles.size()), 1);
  do {
    const viz::Scene scene = look.draw(match.record(), match.record().last());
    EXPECT_EQ(scene.extent().with(scene.bounds.grown(0.2)), scene.bounds.grown(0.2));
    for (const games::RoleId role : game.roles.ids()) {
      const std::vector<gdl::Term>& legal = match.record().steps.back().legal[role];
      std::set<gdl::Term> offered;
      for (const viz::Gesture& gesture : look.gestures(role, legal)) offered.insert(gesture.move);
      EXPECT_EQ(offered.size(), std::ranges::count_if(legal, &gdl::Term::is_compound));
    }
  } while (match.advance());
}

INSTANTIATE_TEST_SUITE_P(Views, EveryBundledGame, ::testing::ValuesIn(files_in("games", ".kif")),
                         [](const auto& test) { return test.param; });

TEST(ViewRules, EveryBundledSimulationHasOne) {
  for (const std::string& name : bundled_names(false)) {
    const std::filesystem::path file = source_path("sims/" + name + ".kif");
    SCOPED_TRACE(name);
    viz::LiveRun run({.library = source_path("sims"), .file = file, .seed = 1}, {},
                     reasoner::default_executor());
    EXPECT_TRUE(exists(viz::view_file_of(run.program())));
    run.advance(20);
    EXPECT_FALSE(run.scene().extent().is_empty());
    run.update_plot();
    EXPECT_TRUE(run.plot());
    EXPECT_EQ(run.problem(), "");
  }
}

TEST(ViewRules, TheBoidsShowEachAct) {
  viz::LiveRun run({.library = source_path("sims"),
                    .file = source_path("sims/boids.kif"),
                    .settings = {{{"act_seconds", "1"}}}},
                   {}, reasoner::default_executor());
  std::vector<std::string> captions;
  for (run.advance(15); run.tick() < 150; run.advance(30)) captions.push_back(run.scene().caption);
  EXPECT_THAT(captions, ElementsAre("Act 1 - flocking", "Act 2 - wind", "Act 3 - perching", "Act 4 - goal",
                                    "Act 5 - predator"));
  EXPECT_EQ(run.problem(), "");
}

}  // namespace
}  // namespace ruletick::testing
