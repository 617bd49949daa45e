// The contract of every file in sims/, and what is known about each.

#include <regex>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "sims/run/automata.hpp"
#include "sims/run/fluents.hpp"
#include "sims/trace/replay.hpp"
#include "sims/trace/trace_writer.hpp"
#include "support/controllers.hpp"
#include "support/simulations.hpp"

namespace ruletick::testing {
namespace {

using reasoner::Simulation;

/// Small enough for the interpreter, and as crowded as the default.
sims::World small_world(const std::string& name) {
  const std::map<std::string, Parameters> smaller{
      {"boids", {{"boids", "40"}, {"act_seconds", "1"}, {"width", "400"}, {"height", "300"}}},
      {"flocking", {{"boids", "60"}, {"size", "58"}}},
      {"forest_fire", {{"width", "37"}, {"height", "21"}, {"lightning", "0.002"}, {"growth", "0.05"}}},
      {"larger_than_life", {{"side", "30"}}},
      {"pendulum", {{"carts", "11"}, {"start_angle", "1"}}},
      {"predator_prey", {{"rabbits", "60"}, {"foxes", "8"}, {"size", "50"}, {"well_fed", "50"}}}};
  return bundled_world(name, smaller.contains(name) ? smaller.at(name) : Parameters());
}

reasoner::Snapshot state_after(const sims::World& world, std::uint64_t ticks) {
  Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
  simulation.advance(ticks);
  return simulation.snapshot();
}

class SimContract : public ::testing::TestWithParam<std::string> {};

TEST_P(SimContract, AgreesWithTheInterpreter) {
  expect_paths_agree(small_world(GetParam()), GetParam() == "boids" ? 160 : 50);
}

TEST_P(SimContract, LeavesNoCellOrAgentToTheInterpreter) {
  const sims::World world = bundled_world(GetParam());
  EXPECT_TRUE(world.warnings.empty());
  const Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
  EXPECT_TRUE(simulation.is_compiled());
  for (const reasoner::RulePath& rule : simulation.paths())
    EXPECT_EQ(rule.cause.source, nullptr) << rule.head.text() << ": " << rule.reason;
}

TEST_P(SimContract, RenamingEverySymbolKeepsPathsAndResult) {
  const sims::World world = bundled_world(GetParam());
  const std::regex language(
      "use|extensions|parameter|define|grid|space|pattern|ticks_per_second|unbounded|bounded|wrapped|init|"
      "true|next|cell|not|or|distinct|"
      "count|sum|mean|argmin|range|member|list|vec|if|random|fresh|min|max|mod|clamp|floor|round|sin|cos|pi|["
      "xy]_of|length|unit|limit|offset|"
      "distance|confine|dot|abs|fuzzy|input|output|term|is|weight|value|clamped|ramp|triangle");
  std::string text = text_of("sims/" + GetParam() + ".kif");
  for (std::smatch file; std::regex_search(text, file, std::regex(R"(\(include (\S+)\))"));)
    text.replace(file.position(), file.length(), text_of("sims/" + file.str(1)));
  text = std::regex_replace(text, std::regex(";.*"), "");
  const std::regex word("[a-z_]+");
  std::string renamed;
  std::string rest;
  for (auto match = std::sregex_iterator(text.begin(), text.end(), word); match != std::sregex_iterator();
       ++match) {
    const std::string name = match->str();
    renamed.append(match->prefix())
        .append(std::regex_match(name, language) ? name : std::string(name.rbegin(), name.rend()) + "z");
    rest = match->suffix();
  }
  const sims::World other{gdl::require_program(std::make_shared<gdl::Source>("renamed.kif", renamed + rest)),
                          world.start};

  Simulation first(world.program, world.start, 1, reasoner::default_executor());
  Simulation second(other.program, other.start, 1, reasoner::default_executor());
  EXPECT_TRUE(std::ranges::equal(first.paths(), second.paths(), {}, &reasoner::RulePath::path,
                                 &reasoner::RulePath::path));
  first.advance(20);
  second.advance(20);
  EXPECT_TRUE(first.snapshot() == second.snapshot());
}

TEST_P(SimContract, ATraceReplaysOnTheOtherEngine) {
  constexpr std::uint64_t ticks = 6;
  const sims::World world = small_world(GetParam());
  Simulation simulation(world.program, world.start, 7, reasoner::default_executor());
  std::string lines;
  for (; simulation.tick() <= ticks; simulation.advance())
    lines += sims::trace_line(*world.program, 0, simulation.snapshot(), false, simulation.tick() == ticks);
  std::istringstream in(sims::trace_header(simulation) + lines);
  reasoner::TraceFile file(in, "trace");
  std::string replayed;
  sims::replay(world.program, std::nullopt, file, [&](Simulation&, const sims::ReplayedState& each) {
    replayed += sims::trace_line(*world.program, each.run, *each.state, false, each.is_last);
  });
  EXPECT_TRUE(replayed == lines);
}

INSTANTIATE_TEST_SUITE_P(Bundled, SimContract, ::testing::ValuesIn(bundled_names(false)),
                         [](const auto& test) { return test.param; });

sims::World life_soup(std::int64_t side, std::optional<gdl::GridAxes> grid) {
  return sims::set_up({.library = source_path("sims"),
                       .file = source_path("sims/life.kif"),
                       .settings = {.grid = grid},
                       .soup = sims::Soup{side, side}});
}

TEST(Simulations, ThreadsChangeNothing) {
  const gdl::Axis ring{gdl::Axis::Kind::wrapped, 1500};
  for (const sims::World& world : {life_soup(1500, gdl::GridAxes{ring, ring}), life_soup(1000, std::nullopt),
                                   bundled_world("flocking", {{"boids", "9000"}, {"size", "700"}}),
                                   bundled_world("predator_prey"), bundled_world("forest_fire")}) {
    const auto on = [&](int threads) {
      return tbb::task_arena(threads).execute([&] { return state_after(world, 40); });
    };
    EXPECT_TRUE(on(1) == on(2)) << world.program->source().name();
  }
}

// Too large for the interpreter: the dense sheet works in bands, and the sparse one in batches.
TEST(Life, BothSheetsAgreeOnALargeSoup) {
  const gdl::Axis axis{gdl::Axis::Kind::bounded, 2000};
  const sims::World dense = life_soup(1800, gdl::GridAxes{axis, axis});
  const sims::World sparse{life_soup(1, std::nullopt).program, dense.start};
  EXPECT_TRUE(state_after(dense, 99) == state_after(sparse, 99));
}

// Golly 3.3 gives these populations.
TEST(Life, ClassicPatternsSettleAsKnown) {
  for (const auto& [name, ticks, population] :
       {std::tuple("acorn", 5206, 633), std::tuple("r_pentomino", 1103, 116),
        std::tuple("gosper_glider_gun", 10'000, 1713)}) {
    const sims::World world =
        sims::set_up({.library = source_path("sims"),
                      .file = source_path(fmt::format("sims/patterns/library/{}.rle", name))});
    EXPECT_EQ(state_after(world, ticks).occupied(*world.program).population(), population) << name;
  }
}

TEST(Life, EditingACountGivesThatOtherAutomaton) {
  const auto automaton_of = [](const std::string& from, const std::string& to) {
    const sims::World world = world_from(absl::StrReplaceAll(text_of("sims/life.kif"), {{from, to}}));
    const std::optional<sims::Automaton> automaton = sims::identify(*world.program, source_path("sims"));
    return automaton ? to_string(*automaton) : "none";
  };
  EXPECT_EQ(automaton_of("Conway", "Conway"), "B3/S23");
  EXPECT_EQ(automaton_of("?y 2)", "?y 4)"), "B3/S34");
  EXPECT_EQ(automaton_of("?y 3)", "?y 5)"), "B5/S25");
  EXPECT_EQ(automaton_of("(range ?dx -1 1)", "(range ?dx -2 2)"), "none");
}

TEST(Life, EachBundledAutomatonIsIdentified) {
  for (const char* name :
       {"B36/S23", "345/2/4", "/2/3", "12/34/48", "B2/S34H", "B13/S012V", "WireWorld", "LifeHistory"}) {
    const sims::BundledRules rules =
        sims::bundled_rules(sims::parse_rule(name).value_or(sims::Automaton()), source_path("sims"));
    const auto program = gdl::require_program(gdl::read_source(rules.file), rules.settings);
    EXPECT_EQ(to_string(sims::identify(*program, source_path("sims")).value_or(sims::Automaton())), name);
  }
}

TEST(LangtonsAnt, BuildsAHighwayOfPeriod104) {
  const sims::World world = bundled_world("langtons_ant");
  const auto black = [&](std::uint64_t ticks) {
    return state_after(world, ticks).layers.begin()->second.population();
  };
  EXPECT_EQ(black(11'000 + (104 * 50)) - black(11'000), 12 * 50);
}

TEST(PredatorPrey, BothAreBornAndDieAndNeitherDiesOut) {
  const sims::World world = bundled_world("predator_prey");
  Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
  std::array<std::vector<double>, 2> counts;
  for (; simulation.tick() < 1000; simulation.advance(50)) {
    for (std::size_t kind = 0; kind < counts.size(); ++kind)
      counts.at(kind).push_back(facts_of(simulation, "census")[0][kind].number());
  }
  for (const std::vector<double>& series : counts) {
    const auto peak = std::ranges::max_element(series);
    EXPECT_GT(*peak, 1.5 * series.front());
    EXPECT_LT(*std::min_element(peak, series.end()), *peak / 2);
    EXPECT_GT(std::ranges::min(series), 0);
  }
}

TEST(Flocking, OneTickFollowsTheFormulaAcrossTheSeam) {
  const sims::World world = world_from(
      text_of("sims/flocking.kif"),
      "(boid 1 (vec 0.25 9) (vec 0 1)) (boid 2 (vec 149.75 9) (vec 1 0)) (boid 3 (vec 0.25 19) (vec 0 -1))"
      "(boid 4 (vec 70 70) (vec 1 0))");
  const double x = ((0.03 * -0.5) - (0.015 * -0.5) + 0.05) / 2;
  const double y = 1 + (((0.03 * 10) - 0.05) / 2);
  const reasoner::Snapshot next = state_after(world, 1);
  const std::span<const gdl::Term> boid = next.rows.front()[0];
  EXPECT_NEAR(boid[1].number(), 0.25 + (x / std::hypot(x, y)), 1e-12);
  EXPECT_NEAR(boid[4].number(), y / std::hypot(x, y), 1e-12);
  EXPECT_EQ(next.rows.front()[3][1].number(), 71);
}

}  // namespace
}  // namespace ruletick::testing
