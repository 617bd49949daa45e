#include "viz/live/live_run.hpp"

#include <sstream>

#include <absl/strings/str_replace.h>

#include "scratch.hpp"
#include "sims/run/fluents.hpp"
#include "sims/trace/trace_writer.hpp"
#include "viz/live/editing.hpp"
#include "viz/live/pacer.hpp"
#include "viz/paint/painter.hpp"

namespace ruletick::testing {
namespace {

using reasoner::Snapshot;
using ::testing::HasSubstr;

viz::LiveRun live(const std::filesystem::path& file, gdl::Settings settings = {}) {
  return {{.library = source_path("sims"), .file = file, .settings = std::move(settings), .seed = 1},
          {},
          reasoner::default_executor()};
}

std::string fluents_of(const viz::LiveRun& run) {
  std::string text;
  sims::for_each_fluent(run.program(), run.simulation().snapshot(),
                        [&](const std::string& fluent) { text += fluent; });
  return text;
}

std::string counter(const std::string& step) {
  return fmt::format(
      "(use extensions) (parameter from 0 0 99) (parameter by 1 0 9) (init (n from left)) "
      "(<= (next (n {} ?side)) (true (n ?n ?side)))",
      step);
}

void save_and_reload(viz::LiveRun& run, const Scratch& scratch, const std::string& name,
                     const std::string& text) {
  scratch.write(name, text);
  EXPECT_FALSE(run.reload_if_saved());
  EXPECT_TRUE(run.reload_if_saved());
}

TEST(LiveRun, GoesBackToEveryTickThatItJumpedOver) {
  viz::LiveRun run =
      live(source_path("sims/forest_fire.kif"), {{{"width", "30"}, {"height", "20"}, {"lightning", "0.01"}}});
  std::vector<Snapshot> states{run.simulation().snapshot()};
  while (run.tick() < 40 && run.advance(1)) states.push_back(run.simulation().snapshot());
  run.reset();
  run.advance(17);
  run.advance(23);
  for (const std::uint64_t tick : {39, 38, 3, 17, 18, 0, 40}) {
    run.seek(tick);
    EXPECT_EQ(run.simulation().snapshot(), states[tick]) << tick;
  }
}

TEST(LiveRun, CarriesOnWithANewParameterAndRestartsForOneOfTheStart) {
  const Scratch scratch;
  viz::LiveRun run = live(scratch.file("n.kif", counter("(+ ?n by)")));
  run.advance(3);
  run.set_parameter("by", "5");
  run.advance(1);
  EXPECT_EQ(fluents_of(run), "(n 8 left)");
  run.set_parameter("from", "50");
  run.advance(1);
  EXPECT_EQ(fluents_of(run), "(n 55 left)");
  run.set_parameter("by", "10");
  EXPECT_THAT(run.problem(), HasSubstr("must be a number from 0 to 9"));
  run.advance(1);
  EXPECT_EQ(fluents_of(run), "(n 60 left)");
}

TEST(LiveRun, KeepsTheLastGoodRules) {
  const Scratch scratch;
  viz::LiveRun run = live(scratch.file("n.kif", counter("(+ ?n 1)")));
  run.advance(2);
  EXPECT_FALSE(run.reload_if_saved());
  for (const auto& [step, error] :
       {std::pair("(+ ?n", "n.kif:1:"), {"(/ 1 (- ?n ?n))", "division by zero"}}) {
    save_and_reload(run, scratch, "n.kif", counter(step));
    EXPECT_THAT(run.problem(), HasSubstr(error));
    EXPECT_TRUE(run.advance(1));
  }
  save_and_reload(run, scratch, "n.kif", "(new_symbol first) " + counter("(* ?n 10)"));
  EXPECT_EQ(run.problem(), "");
  run.advance(1);
  EXPECT_EQ(fluents_of(run), "(n 40 left)");
  save_and_reload(run, scratch, "n.view.kif", "(<= (caption at ?n) (true (n ?n ?side)))");
  EXPECT_EQ(run.scene().caption, "at 40");
}

TEST(LiveRun, ASliderGivesWayToTheFile) {
  const Scratch scratch;
  viz::LiveRun run = live(scratch.file("n.kif", counter("(+ ?n by)")));
  run.set_parameter("by", "5");
  save_and_reload(run, scratch, "n.kif", counter("(+ ?n by 0)"));
  run.advance(1);
  EXPECT_EQ(fluents_of(run), "(n 5 left)");
  save_and_reload(run, scratch, "n.kif", absl::StrReplaceAll(counter("(+ ?n by)"), {{"by 1", "by 2"}}));
  run.advance(1);
  EXPECT_EQ(fluents_of(run), "(n 7 left)");
}

TEST(LiveRun, UndoBringsBackADrawingThatARestartReplaced) {
  viz::LiveRun run = live(source_path("sims/forest_fire.kif"), {{{"density", "0"}}});
  run.edit(
      [&](Snapshot& state) { viz::draw_stroke(run.program(), state, {1, 1}, {2, 1}, reasoner::Layer{}); });
  run.set_parameter("density", "0.5");
  EXPECT_GT(run.grid()->occupied(run.program()).population(), 1000);
  run.undo();
  EXPECT_EQ(fluents_of(run), "(tree 1 1)(tree 2 1)");
  run.advance(3);
  run.reset();
  run.undo();
  EXPECT_EQ(run.tick(), 3);
}

TEST(LiveRun, StopsAtAFaultAndAtTheEnd) {
  const Scratch scratch;
  viz::LiveRun faulty = live(scratch.file("n.kif", counter("(+ ?n 1 (* 0 (sqrt (- 2 ?n))))")));
  EXPECT_FALSE(faulty.advance(10));
  EXPECT_THAT(faulty.problem(), HasSubstr("at tick 3"));
  viz::LiveRun ending = live(scratch.file("e.kif", counter("(+ ?n 1)") + "(<= terminal (true (n 4 left)))"));
  EXPECT_FALSE(ending.advance(10));
  EXPECT_EQ(ending.tick(), 4);
}

TEST(LiveRun, DrawsErasesAndResetsToTheDrawing) {
  const gdl::Axis axis{gdl::Axis::Kind::wrapped, 8};
  const Scratch scratch;
  viz::LiveRun run({.library = source_path("sims"),
                    .file = source_path("sims/wireworld.kif"),
                    .settings = {.grid = {{axis, axis}}},
                    .state = scratch.file("s.kif", "(wire 5 5)")},
                   {}, reasoner::default_executor());
  const std::vector<reasoner::Layer> brushes = viz::brushes_of(run.program(), *run.grid());
  ASSERT_EQ(brushes.size(), 3);
  run.edit([&](Snapshot& state) {
    viz::draw_stroke(run.program(), state, {-1, 0}, {2, 0}, brushes[2]);
    viz::draw_stroke(run.program(), state, {0, 0}, {0, 0}, brushes[0]);
    viz::draw_stroke(run.program(), state, {2, 0}, {2, 0}, std::nullopt);
    state = viz::cropped(run.program(), state, {4, 4, 2, 2}, false);
  });
  const std::string drawing = "(head 0 0)(wire 1 0)(wire 7 0)";
  EXPECT_EQ(fluents_of(run), drawing);
  run.advance(1);
  EXPECT_EQ(fluents_of(run), "(head 1 0)(head 7 0)(tail 0 0)");
  run.reset();
  EXPECT_EQ(fluents_of(run), drawing);
}

TEST(LiveRun, OpensADroppedPatternUnderItsRules) {
  viz::LiveRun run = live(source_path("sims/life.kif"));
  run.advance(5);
  run.open(source_path("sims/patterns/library/glider.rle"));
  EXPECT_EQ(run.tick(), 0);
  EXPECT_EQ(run.grid()->occupied(run.program()).population(), 5);
  run.open(source_path("sims/patterns/library/wireworld_diodes.rle"));
  EXPECT_THAT(run.problem(), HasSubstr("state 3"));
  EXPECT_EQ(run.grid()->occupied(run.program()).population(), 5);
}

TEST(LiveRun, WithoutAViewPointsAreMarkersThatShowAtAnyZoom) {
  const Scratch scratch;
  viz::LiveRun run = live(scratch.file(
      "b.kif", "(use extensions) (init (ball (vec 0 0) (vec 1 0))) (init (ball (vec 0 9000) (vec 0 1)))"));
  viz::Image image(400, 400);
  viz::Painter().paint(image, run.scene(), viz::Camera::fit(run.scene().bounds, {{}, image.size()}));
  const auto is_marked = [](std::uint32_t pixel) { return viz::rgb(pixel) == viz::colours::sky; };
  EXPECT_GT(std::ranges::count_if(image.pixels(), is_marked), 15);
}

TEST(LiveRun, PlotsAMeasureOrACount) {
  viz::LiveRun run = live(source_path("sims/predator_prey.kif"));
  EXPECT_THAT(viz::Plot::choices(run.program()), ::testing::ElementsAre("census", "rabbit", "fox"));
  viz::Plot census(run.program(), "census");
  census.sample(run.simulation(), nullptr);
  EXPECT_THAT(census.labels(), ::testing::ElementsAre("rabbits", "foxes"));
  EXPECT_THAT(census.samples().back().values, ::testing::ElementsAre(1200, 60));
  viz::Plot foxes(run.program(), "fox");
  foxes.sample(run.simulation(), nullptr);
  EXPECT_THAT(foxes.samples().back().values, ::testing::ElementsAre(60));
}

TEST(LiveRun, FollowsARecordedRunAsFarAsItGoes) {
  viz::LiveRun recorded = live(source_path("sims/flocking.kif"), {{{"boids", "20"}}});
  std::string trace = sims::trace_header(recorded.simulation());
  std::vector<std::string> states;
  for (; recorded.tick() < 6; recorded.advance(1)) {
    trace += sims::trace_line(recorded.program(), 0, recorded.simulation().snapshot(), false, false);
    states.push_back(fluents_of(recorded));
  }
  std::istringstream text(trace);
  reasoner::TraceFile file(text, "t");
  viz::LiveRun run = live(source_path("sims/flocking.kif"), {{{"boids", "20"}}});
  run.follow(file);
  EXPECT_THAT(run.problem(), HasSubstr("cut short"));
  EXPECT_FALSE(run.advance(9));
  EXPECT_EQ(fluents_of(run), states[5]);
  run.seek(2);
  EXPECT_EQ(fluents_of(run), states[2]);
}

TEST(Pacer, GivesTheSameTicksWhateverTheFrameRate) {
  for (const int frames : {7, 60, 1444}) {
    viz::Pacer pacer;
    std::uint64_t ticks = 0;
    for (int i = 0; i < frames; ++i) {
      const std::uint64_t due = pacer.due_after(10.01 / frames, 30);
      pacer.pay(due);
      pacer.forgive(30);
      ticks += due;
    }
    EXPECT_EQ(ticks, 300);
  }
}

}  // namespace
}  // namespace ruletick::testing
