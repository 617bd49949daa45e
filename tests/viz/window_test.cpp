// The window's title says what it shows, so these tests read its state there and in the files that it saves.

#include <csignal>

#include "desktop.hpp"
#include "scratch.hpp"

namespace ruletick::testing {
namespace {

using ::testing::HasSubstr;
using viz::Point;
using viz::Rect;
using viz::rgb;

constexpr viz::Colour wood = rgb(0xE7CD9C);
constexpr viz::Colour alarm = rgb(0x5A211C);
constexpr viz::Colour accent = rgb(0xF0B23C);
constexpr viz::Colour live_cell = rgb(0x8FE3C0);

class Windows : public ::testing::Test {
 protected:
  void open(const std::string& arguments) {
    for (const char* name : {"games", "sims"})
      std::filesystem::create_directory_symlink(source_path(name), scratch.path(name));
    desktop = std::make_unique<Desktop>(scratch.path(), arguments);
  }

  void expect_title(const std::string& text) const { EXPECT_EQ(desktop->await_title(text), text); }
  void press(const std::string& keys, const std::string& title) const {
    desktop->press(keys);
    expect_title(title);
  }

  /// Through the dialog.
  [[nodiscard]] std::string save(const std::string& name) const {
    desktop->act("key ctrl+s sleep 0.6 type --delay 30 " + name);
    desktop->act("sleep 0.2 key Return sleep 0.3");
    return eventually([&] { return std::filesystem::exists(scratch.path(name)); }) ? scratch.read(name) : "";
  }

  /// Of a board of five by five points, or of squares.
  [[nodiscard]] static Point on(const Rect& board, double side, double x, double y) {
    return {board.low.x + (board.size().x * (x - 0.5) / side),
            board.high.y - (board.size().y * (y - 0.5) / side)};
  }

  Scratch scratch;
  std::unique_ptr<Desktop> desktop;
};

TEST_F(Windows, StepScrubAndPlayThroughATrace) {
  open("view games/tiger_dogs.kif games/records/tiger_dogs_dogs_win.jsonl");
  expect_title("Tiger vs. Dogs · match 0 · step 0 · paused");
  const Rect board = desktop->extent_of(wood);
  const auto cheek = [&](double x, double y) { return on(board, 5, x + 0.17, y - 0.05); };
  EXPECT_TRUE(desktop->shows(cheek(3, 3), viz::colours::white));
  press("Right", "step 1 ");
  EXPECT_TRUE(desktop->shows(cheek(2, 2), viz::colours::white));
  EXPECT_TRUE(desktop->shows(on(board, 5, 1, 3), rgb(0xC2410C)));
  press("End", "step 28 · tiger: 0, dog: 100");
  press("Left Left", "step 26 ");
  desktop->drag({500, 730}, {10, 730});
  expect_title("step 0 ");
  press("Up Up Up Up space", "step 28 ");
  desktop->press("ctrl+q");
  EXPECT_EQ(desktop->program().exit_status(), 0);
}

TEST_F(Windows, SwitchMatchesAndShowACutTrace) {
  const std::string trace =
      output_of(fmt::format("'{}' play '{}' --matches 3 --seed 1 --trace /dev/stdout", RULETICK_PROGRAM,
                            source_path("games/tic_tac_toe.kif").string()));
  scratch.write("cut.jsonl", trace.substr(0, trace.rfind("\"step\":4")));
  open("view games/tic_tac_toe.kif cut.jsonl");
  EXPECT_TRUE(eventually([&] { return desktop->pixels_of(alarm) > 10'000; }));
  press("n", "match 1 ");
  EXPECT_TRUE(eventually([&] { return desktop->pixels_of(alarm) == 0; }));
  press("n End", "match 2 · step 3 · paused");
  EXPECT_TRUE(eventually([&] { return desktop->pixels_of(alarm) > 10'000; }));
  press("p p", "match 0 ");
}

TEST_F(Windows, APersonMovesUndoesAndSavesTheTrace) {
  open("view games/tiger_dogs.kif --players human,random --seed 1");
  expect_title("step 0 · tiger to move");
  const Rect board = desktop->extent_of(wood);
  desktop->click(on(board, 5, 3, 3));
  desktop->click(on(board, 5, 3, 4));
  expect_title("step 2 · tiger to move");
  press("ctrl+z", "step 0 · tiger to move");
  desktop->drag(on(board, 5, 3, 3), on(board, 5, 2, 2));
  expect_title("step 2 · tiger to move");
  desktop->click({1000, 487});  // The first of the legal moves.
  expect_title("step 4 · tiger to move");
  EXPECT_THAT(save("mine.jsonl"), HasSubstr(R"x("moves":{"tiger":"(move 3 3 2 2)","dog":"noop"})x"));
  EXPECT_THAT(output_of(fmt::format("cd '{}'; '{}' replay games/tiger_dogs.kif mine.jsonl", scratch.path(),
                                    RULETICK_PROGRAM)),
              HasSubstr("5 states in 1 match agree"));
}

TEST_F(Windows, ExplainAClickedMoveOrFluentAndATypedFact) {
  open("view games/tiger_dogs.kif games/records/tiger_dogs_dogs_win.jsonl");
  expect_title("step 0 · paused");
  desktop->click({1000, 487});  // The first of the legal moves.
  expect_title("step 0 · paused · (legal tiger (move 3 3 3 2)) holds");
  press("Right", "step 1 · paused · (legal tiger (move 3 3 3 2)) does not hold");
  desktop->click({1005, 453});  // State.
  desktop->click({1000, 487});
  expect_title("(true (cell 1 1 dog)) holds");
  desktop->act("key Home w sleep 0.6 type --delay 30 'killed 1 3'");
  press("Return", "step 0 · paused · (killed 1 3) holds");
  EXPECT_LT(desktop->extent_of(wood).size().y, 400) << "the pane takes half of the stage";
  desktop->press("Escape");
  EXPECT_TRUE(eventually([&] { return desktop->extent_of(wood).size().y > 400; }));
}

TEST_F(Windows, AGameWithoutAViewIsPlayedOnItsBoard) {
  std::filesystem::copy(source_path("games/tic_tac_toe.kif"), scratch.path("plain.kif"));
  open("view plain.kif --players human,human");
  const Rect board = desktop->extent_of(rgb(0xE2D8C3));
  desktop->click(on(board, 3, 3, 1));
  expect_title("step 1 · o to move");
  EXPECT_TRUE(desktop->shows(on(board, 3, 3, 1), viz::colours::blue));
}

TEST_F(Windows, RunStepBackDrawCopyAndPaste) {
  scratch.write("blinker.kif", "(alive 4 5) (alive 5 5) (alive 6 5)");
  open("run sims/life.kif --grid P16,16 --state blinker.kif --ticks 5");
  expect_title("tick 5 · paused");
  press("Left", "tick 4 ");
  const Rect row = desktop->extent_of(live_cell);
  EXPECT_NEAR(row.size().x / row.size().y, 3, 0.2);
  const auto cell = [&](double x, double y) {
    return row.centre() + ((row.size().x / 3) * Point{x - 5, y - 5});
  };
  desktop->drag(cell(4, 5), cell(5, 5));
  desktop->drag(cell(1, 1), cell(2, 1));
  EXPECT_EQ(save("drawn.kif"), "(alive 1 1)\n(alive 2 1)\n(alive 6 5)\n");

  desktop->press("s");
  desktop->drag(cell(0, 0), cell(3, 2));
  desktop->press("ctrl+c");
  EXPECT_TRUE(eventually(
      [&] { return desktop->run("xclip -selection clipboard -o").ends_with("rule = B3/S23:P16,16\n2o!"); }));
  desktop->press("Escape Delete");
  EXPECT_EQ(desktop->run("printf 'x = 1, y = 3\\no$o$o!' | xclip -selection clipboard >/dev/null 2>&1"), "");
  desktop->press("ctrl+v");
  desktop->click(cell(10, 10));
  press("Right", "tick 5 ");
  EXPECT_EQ(save("pasted.kif"), "(alive 9 10)\n(alive 10 10)\n(alive 11 10)\n");
}

TEST_F(Windows, PanZoomFitAndResize) {
  open("run sims/life.kif --ticks 0");
  const Rect fitted = desktop->extent_of(live_cell);
  const auto awaits = [&](const std::function<bool(const Rect&)>& holds) {
    return eventually([&] { return holds(desktop->extent_of(live_cell)); });
  };
  desktop->drag({300, 100}, {340, 130}, 3);
  EXPECT_TRUE(awaits([&](const Rect& now) { return (now.low - fitted.low - Point{40, 30}).length() < 2; }));
  desktop->act("click 5");
  EXPECT_TRUE(
      awaits([&](const Rect& now) { return std::abs((now.size().x / fitted.size().x) - 0.8) < 0.01; }));
  desktop->press("f");
  EXPECT_TRUE(awaits([&](const Rect& now) { return now == fitted; }));

  // The play button is the lowest thing in the accent's colour, and grows with the text.
  const std::size_t lit = desktop->pixels_of(accent);
  desktop->act("windowmove @ 0 0 windowsize @ 1560 988");
  EXPECT_TRUE(
      awaits([&](const Rect& now) { return std::abs((now.size().x / fitted.size().x) - 1.3) < 0.05; }));
  EXPECT_GT(desktop->pixels_of(accent), lit * 3 / 2);

  const viz::Colour behind = desktop->pixel({780, 330});
  desktop->press("question");
  EXPECT_TRUE(
      eventually([&] { return desktop->pixels_of(live_cell) == 0 || desktop->pixel({780, 330}) != behind; }));
}

TEST_F(Windows, ASliderSetsItsParameterAndSavedRulesAreReloaded) {
  const auto rules = [](const std::string& next) {
    return fmt::format(
        "(use extensions) (parameter by 0 0 20) (ticks_per_second 50) (init (n 0)) (<= (next (n {})) (true "
        "(n ?n)))",
        next);
  };
  scratch.write("n.kif", rules("by"));
  open("run n.kif --ticks 0");
  // The topmost thing in the accent's colour is the slider's knob, at its left end.
  const Rect lit = desktop->extent_of(accent);
  desktop->drag({900, lit.low.y + 6}, {1199, lit.low.y + 6});
  press("Right", "tick 1 ");
  EXPECT_EQ(save("a.kif"), "(n 20)\n");

  scratch.write("n.kif", rules("(+ by"));
  expect_title("error");
  EXPECT_GT(desktop->pixels_of(alarm), 10'000);
  press("Right", "tick 2 ");
  scratch.write("n.kif", rules("(+ by ?n 0.5)"));
  EXPECT_TRUE(eventually([&] { return desktop->pixels_of(alarm) == 0; }));
  press("Right", "tick 3 ");
  EXPECT_EQ(save("b.kif"), "(n 40.5)\n");
  press("space", "running");
}

TEST_F(Windows, SavingReplacesNothingUnaskedAndNeverTheRules) {
  const std::string rules = "(use extensions) (init (n 0)) (<= (next (n ?n)) (true (n ?n)))";
  scratch.write("n.kif", rules);
  scratch.write("old.kif", "precious");
  open("run n.kif --ticks 0");
  EXPECT_EQ(save("old.kif"), "precious");
  desktop->press("Return");
  EXPECT_TRUE(eventually([&] { return scratch.read("old.kif") == "(n 0)\n"; }));
  EXPECT_EQ(save("n.kif"), rules);
  desktop->act("key Return sleep 0.5");
  EXPECT_EQ(scratch.read("n.kif"), rules);
}

TEST_F(Windows, ADragAndANameThatComeAllAtOnceAreNotLost) {
  scratch.write("one.kif", "(alive 0 0)");
  open("run sims/life.kif --grid P4,4 --state one.kif --ticks 0");
  const Rect first = desktop->extent_of(live_cell);
  const Point from = first.centre() + Point{0, first.size().y};
  const pid_t program = desktop->program().id();
  kill(program, SIGSTOP);
  desktop->drag(from, from + Point{2 * first.size().x, 0});
  desktop->act("key ctrl+s type a.kif");
  desktop->press("Return");
  kill(program, SIGCONT);
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(scratch.path("a.kif")); }));
  EXPECT_EQ(scratch.read("a.kif"), "(alive 0 0)\n(alive 0 1)\n(alive 1 1)\n(alive 2 1)\n");
}

TEST_F(Windows, QuittingAsksAboutADrawing) {
  open("run sims/life.kif --ticks 0");
  const std::size_t gun = desktop->pixels_of(live_cell);
  desktop->press("Delete");
  EXPECT_TRUE(eventually([&] { return desktop->pixels_of(live_cell) == 0; }));
  desktop->press("ctrl+q Escape ctrl+z");
  EXPECT_TRUE(eventually([&] { return desktop->pixels_of(live_cell) == gun; }));
  desktop->press("ctrl+q ctrl+q");
  EXPECT_EQ(desktop->program().exit_status(), 0);
}

TEST_F(Windows, AControllersInputsFollowSlidersAndCharts) {
  std::filesystem::copy(source_path("sims/washing_machine.kif"), scratch.path("w.kif"));
  open("view w.kif dirtiness=70 dirt_type=50");
  expect_title("surface · wash_time 33.1789");
  const Rect marked = desktop->extent_of(viz::colours::red);
  desktop->drag({300, 400}, {400, 400});
  EXPECT_TRUE(eventually([&] { return desktop->extent_of(viz::colours::red) != marked; }));

  press("2", "heat");
  desktop->drag({400, 400}, {860, 5});
  expect_title("wash_time 53.3333");
  press("3", "rules");
  desktop->drag({1100, 243}, {700, 243});  // The first slider.
  expect_title("rules · wash_time 40");

  scratch.write("w.kif", scratch.read("w.kif") + "(<= (is wash_time eternal) (is dirtiness small))");
  expect_title("wash_time 40 · error");
  EXPECT_THAT(save("chart.svg"), HasSubstr(">wash_time = 40</text>"));
}

TEST(NoDisplay, TheMessageNamesTheWaysOut) {
  for (const char* arguments : {"view games/hanoi.kif", "run sims/life.kif"}) {
    EXPECT_THAT(output_of(fmt::format(
                    "cd '{}'; env -u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER '{}' {} 2>&1; echo $?",
                    source_path("").string(), RULETICK_PROGRAM, arguments)),
                ::testing::AllOf(HasSubstr("there is no display"), HasSubstr("--output"),
                                 HasSubstr("--headless"), ::testing::EndsWith("\n1\n")));
  }
}

}  // namespace
}  // namespace ruletick::testing
