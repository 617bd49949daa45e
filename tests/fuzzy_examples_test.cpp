// What is known about the bundled controllers.

#include <gmock/gmock.h>

#include "reasoner/samples/sampler.hpp"
#include "sims/fuzzy/coverage.hpp"
#include "sims/fuzzy/probes.hpp"
#include "sims/fuzzy/search.hpp"
#include "support/controllers.hpp"
#include "support/simulations.hpp"

namespace ruletick::testing {
namespace {

std::vector<double> evenly(double low, double high, int steps) {
  std::vector<double> places;
  for (int i = 0; i <= steps; ++i) places.push_back(std::lerp(low, high, static_cast<double>(i) / steps));
  return places;
}

/// The last axis runs fastest.
std::vector<double> surface(sims::Controller& controller, const std::vector<std::vector<double>>& axes) {
  constexpr std::size_t room = 10'000'000;
  sims::Columns results(1, sims::probe_count(axes, room));
  controller.evaluate_columns(sims::probes(axes, room).to_read(), results.to_write());
  return results.numbers[0];
}

class ControllerContract : public ::testing::TestWithParam<std::string> {};

TEST_P(ControllerContract, CoversAllInputsAndIsAllKernel) {
  const sims::Controller controller = bundled_controller(GetParam());
  EXPECT_THAT(sims::check_coverage(controller.program()), ::testing::IsEmpty());
  ASSERT_NE(controller.sampler().kernel(), nullptr);
  EXPECT_THAT(controller.sampler().kernel()->calls(), ::testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Bundled, ControllerContract, ::testing::ValuesIn(bundled_names(true)),
                         [](const auto& test) { return test.param; });

TEST(WashingMachine, GivesTheKnownTimes) {
  sims::Controller washer = bundled_controller("washing_machine");
  EXPECT_NEAR(value_at(washer, {70, 50}), 33.1789, 5e-5);
  EXPECT_NEAR(value_at(washer, {0, 50}), 24, 1e-12);
  EXPECT_NEAR(value_at(washer, {100, 100}), 160.0 / 3, 1e-12);
  EXPECT_NEAR(value_at(bundled_controller("washing_machine", {.resolution = 101}), {100, 100}), 53.5307,
              5e-5);
}

TEST(WashingMachine, SearchFindsTheKnownExtremes) {
  sims::Controller washer = bundled_controller("washing_machine");
  const auto extreme = [&](std::vector<std::optional<double>> given, sims::Goal goal) {
    return value_at(washer, sims::find_extremum(washer, given, 0, goal).value_or(std::vector<double>()));
  };
  EXPECT_NEAR(extreme({{}, 100}, sims::Goal::minimum), 40, 1e-9);
  EXPECT_NEAR(extreme({100, {}}, sims::Goal::minimum), 24, 1e-9);
  EXPECT_NEAR(extreme({{}, {}}, sims::Goal::minimum), 20.0 / 3, 1e-9);
  EXPECT_NEAR(extreme({{}, {}}, sims::Goal::maximum), 160.0 / 3, 1e-9);
}

TEST(WashingMachine, WarmerWaterNeverTakesLonger) {
  sims::Controller washer = bundled_controller("washing_machine_temperature");
  constexpr int steps = 80;
  const std::vector<double> times =
      surface(washer, {evenly(0, 100, 200), evenly(0, 100, 200), evenly(20, 60, steps)});
  std::size_t rises = 0;
  for (std::size_t i = 0; i < times.size(); ++i)
    rises += i % (steps + 1) == 0 || times[i] <= times[i - 1] + 1e-12 ? 0 : 1;
  EXPECT_EQ(rises, 0);
  EXPECT_NEAR(value_at(washer, {100, 100, 20}), 160.0 / 3, 1e-12);
  EXPECT_NEAR(value_at(washer, {100, 100, 60}), ((14 * 24) + (10 * 160.0 / 3)) / 24, 1e-12);
}

/// A jump would stay as large however fine the grid.
TEST(WashingMachine, HasNoJumps) {
  sims::Controller washer = bundled_controller("washing_machine");
  constexpr int steps = 1000;
  const std::vector<double> times = surface(washer, {evenly(0, 100, steps), evenly(0, 100, steps)});
  double largest = 0;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (i % (steps + 1) != 0) largest = std::max(largest, std::abs(times[i] - times[i - 1]));
    if (i > steps) largest = std::max(largest, std::abs(times[i] - times[i - steps - 1]));
  }
  EXPECT_LT(largest, 0.25);
}

TEST(Pendulum, StaysUprightAndOnTheTrackOnlyWithItsController) {
  const auto after = [](const char* control, const char* relation) {
    const sims::World world = bundled_world("pendulum", {{"carts", "200"}, {"control", control}});
    reasoner::Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
    double worst = 0;
    for (int second = 0; second < 120; ++second) {
      simulation.advance(50);
      if (second >= 10) worst = std::max(worst, facts_of(simulation, relation).at(0).at(0).number());
    }
    return worst;
  };
  EXPECT_LT(after("1", "worst_angle"), 0.1);
  EXPECT_LT(after("1", "farthest"), 0.5);
  EXPECT_GT(after("0", "worst_angle"), 1.57);
}

}  // namespace
}  // namespace ruletick::testing
