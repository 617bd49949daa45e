#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/simulations.hpp"

namespace ruletick::testing {
namespace {

using reasoner::Simulation;
using Direction = std::pair<int, int>;

constexpr int act_ticks = 300;

/// The signs of the push that one rule gives boid 1.
Direction push(const std::string& rule, const std::string& state, int tick = 0) {
  const sims::World world = world_from(text_of("sims/boids.kif"), fmt::format("(clock {}) {}", tick, state));
  Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
  const auto sign = [](gdl::Term term) {
    return term.number() == 0 ? 0 : static_cast<int>(std::copysign(1, term.number()));
  };
  for (const auto& fact : facts_of(simulation, "steer")) {
    if (fact[0] == gdl::Term(1.0) && world.program->terms->text(fact[1]) == rule)
      return {sign(fact[2]), sign(fact[3])};
  }
  return {};
}

std::string boid(int identity, int x, int y, int dx = 2, int dy = 0) {
  return fmt::format("(boid {} (vec {} {}) (vec {} {}) 0)", identity, x, y, dx, dy);
}

TEST(Boids, CohesionDrawsToThoseInSight) {
  EXPECT_EQ(push("cohesion", boid(1, 480, 100) + boid(2, 510, 90) + boid(3, 510, 110) + boid(4, 480, 160)),
            Direction(1, 0));
  EXPECT_EQ(push("cohesion", boid(1, 480, 100) + boid(2, 540, 100)), Direction());
}

TEST(Boids, SeparationRepelsOnlyTheNear) {
  EXPECT_EQ(push("separation", boid(1, 480, 100) + boid(2, 480, 105) + boid(3, 510, 100)), Direction(0, -1));
}

TEST(Boids, AlignmentMatchesVelocity) {
  EXPECT_EQ(push("alignment", boid(1, 480, 100, 2, 0) + boid(2, 500, 100, 0, 2)), Direction(-1, 1));
}

TEST(Boids, ObstaclesAndBoundsRepelOnlyNearby) {
  EXPECT_EQ(push("obstacles", boid(1, 210, 200)), Direction(-1, -1));
  EXPECT_EQ(push("bounds", boid(1, 10, 590)), Direction(1, -1));
  EXPECT_EQ(push("obstacles", boid(1, 480, 100)), Direction());
  EXPECT_EQ(push("bounds", boid(1, 480, 100)), Direction());
}

TEST(Boids, EachActHasItsOwnPush) {
  const std::string state = boid(1, 300, 400);
  for (int act = 0; act < 10; ++act) {
    const int middle = (act * act_ticks) + (act_ticks / 2);
    EXPECT_EQ(push("wind", state, middle), act % 5 == 1 ? Direction(1, -1) : Direction()) << act;
    EXPECT_EQ(push("perching", state, middle), act % 5 == 2 ? Direction(0, 1) : Direction()) << act;
    EXPECT_EQ(push("goal", state, middle), act % 5 == 3 ? Direction(-1, -1) : Direction()) << act;
  }
  EXPECT_EQ(push("predator", state + "(hawk (vec 280 420) (vec 1 0))"), Direction(1, -1));
}

TEST(Boids, TheFirstActIsAParameter) {
  const sims::World world = bundled_world("boids", {{"first_act", "goal"}, {"boids", "5"}});
  Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
  for (const char* act : {"goal", "predator", "flocking", "wind", "perching", "goal"}) {
    EXPECT_EQ(world.program->terms->text(facts_of(simulation, "act").at(0).at(0)), act);
    simulation.advance(act_ticks - 1);
    EXPECT_EQ(world.program->terms->text(facts_of(simulation, "act").at(0).at(0)), act);
    simulation.advance();
  }
}

TEST(Boids, TheShowKeepsTheSpeedLimitAndTheBoundsAndBoidsPerchOnlyInTheirAct) {
  const sims::World world = bundled_world("boids");
  Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
  std::array<double, 5> most_perched{};
  for (simulation.advance(25); simulation.tick() < most_perched.size() * act_ticks; simulation.advance(50)) {
    double& most = most_perched.at(simulation.tick() / act_ticks);
    most = std::max(most, facts_of(simulation, "perched")[0][0].number());
    const reasoner::Rows boids = simulation.snapshot().rows.front();
    for (std::size_t i = 0; i < boids.size; ++i) {
      const auto column = [&](std::size_t k) { return boids[i][k].number(); };
      ASSERT_TRUE(std::hypot(column(3), column(4)) <= 4.5 + 1e-9);
      ASSERT_TRUE(std::abs(column(1) - 480) < 480 + 150 && std::abs(column(2) - 300) < 300 + 150);
    }
  }
  EXPECT_GT(most_perched[2], 20);
  EXPECT_EQ(most_perched[0] + most_perched[1] + most_perched[3] + most_perched[4], 0);
}

/// Without alignment, the same flock stays in disorder.
TEST(Boids, OrderEmerges) {
  const auto order = [](const char* alignment) {
    const sims::World world =
        bundled_world("boids", {{"act_seconds", "600"}, {"alignment_weight", alignment}});
    Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
    EXPECT_LT(facts_of(simulation, "local_order")[0][0].number(), 0.2);
    double total = 0;
    for (simulation.advance(600); simulation.tick() < 1600; simulation.advance(50))
      total += facts_of(simulation, "local_order")[0][0].number();
    return total / 20;
  };
  EXPECT_GT(order("0.08"), 0.8);
  EXPECT_LT(order("0"), 0.3);
}

}  // namespace
}  // namespace ruletick::testing
