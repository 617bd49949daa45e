#include "scratch.hpp"
#include "support/controllers.hpp"
#include "viz/charts/controller_look.hpp"

namespace ruletick::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

std::vector<std::string> words_in(const viz::Scene& scene) {
  std::vector<std::string> words;
  for (const viz::Scene::Item& item : scene.items) {
    if (const auto* shape = std::get_if<viz::Shape>(&item); shape != nullptr && !shape->text.empty())
      words.push_back(shape->text);
  }
  return words;
}

TEST(Charts, TicksAreRoundNumbers) {
  EXPECT_THAT((viz::Range{0, 100}.ticks()), ElementsAre(0, 20, 40, 60, 80, 100));
  EXPECT_THAT((viz::Range{-7, 16}.ticks()), ElementsAre(-5, 0, 5, 10, 15));
  EXPECT_THAT((viz::Range{0, 1}.ticks(2)), ElementsAre(0, 0.5, 1));
}

TEST(Charts, SamplesVaryTheChosenInputsAndFixTheOthers) {
  sims::Controller controller = bundled_controller("washing_machine_temperature");
  const viz::Samples samples(controller, {.point = {0, 80, 0}, .across = 2, .up = 0}, 5);
  for (int i = 0; i < 25; ++i) {
    const int row = i / 5;
    EXPECT_EQ(samples.at(i % 5, row), value_at(controller, {25.0 * row, 80, 20.0 + (10 * (i % 5))})) << i;
  }
}

TEST(Charts, TheHeatMapHasItsHighestInputsAtTheTopRight) {
  viz::ControllerLook look(bundled_controller("washing_machine"));
  viz::ChartChoice choice(look.controller());
  choice.kind = viz::ChartKind::heat;
  const viz::Scene scene = look.draw(choice).scene;
  const auto& map = std::get<viz::Raster>(*std::ranges::find_if(
      scene.items, [](const auto& item) { return std::holds_alternative<viz::Raster>(item); }));
  EXPECT_EQ(map.pixels[map.columns - 1], viz::heat_colour(1));
  EXPECT_EQ(map.pixels[map.pixels.size() - map.columns], viz::heat_colour(0));
}

TEST(Charts, TheRuleViewShowsStrengthsAndTheAnswer) {
  viz::ControllerLook look(bundled_controller("washing_machine"));
  viz::ChartChoice choice(look.controller());
  choice.kind = viz::ChartKind::rules;
  choice.slice.point = {70, 50};
  const viz::Chart chart = look.draw(choice);
  EXPECT_THAT(words_in(chart.scene),
              IsSupersetOf({"dirtiness = 70", "0.6", "0.4", "wash_time = 33.1789", "very_long"}));
  EXPECT_EQ(chart.handles.size(), 2);
}

TEST(Charts, WhereNoRuleFiresThereIsNoSurface) {
  const Scratch scratch;
  viz::ControllerLook look(sims::Controller::load(scratch.file("gap.kif", R"(
    (use fuzzy) (input a 0 10 (term low (ramp 4 0))) (input b 0 10 (term any (rectangle 0 10)))
    (output y 0 1 (term one (value 1))) (<= (is y one) (is a low) (is b any)))")));
  viz::ChartChoice choice(look.controller());
  choice.marks_point = true;
  for (const viz::ChartKind kind : first_ids<viz::ChartKind>(3)) {
    choice.kind = kind;
    const viz::Scene scene = look.draw(choice).scene;
    EXPECT_THAT(words_in(scene), Contains("y has no value"));
    EXPECT_TRUE(std::isfinite(scene.extent().size().length()));
  }
}

TEST(Charts, EveryChartOfEveryBundledControllerStaysInItsBounds) {
  for (const std::string& name : bundled_names(true)) {
    viz::ControllerLook look(bundled_controller(name));
    viz::ChartChoice choice(look.controller());
    for (int turn = 0; turn < 8; ++turn) {
      choice.kind = static_cast<viz::ChartKind>(std::max(0, turn - 4));
      choice.viewpoint.turn += 1.3;
      const viz::Scene scene = look.draw(choice).scene;
      EXPECT_EQ(scene.extent().with(scene.bounds), scene.bounds) << name << ' ' << turn;
    }
  }
}

}  // namespace
}  // namespace ruletick::testing
