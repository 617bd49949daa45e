#include "simulations.hpp"

#include <gtest/gtest.h>

#include "executors.hpp"
#include "fixtures.hpp"
#include "sims/run/fluents.hpp"

namespace ruletick::testing {

std::string text_of(const std::string& source_file) {
  return std::string(gdl::read_source(source_path(source_file))->text());
}

sims::World bundled_world(const std::string& name, Parameters parameters) {
  return sims::set_up({.library = source_path("sims"),
                       .file = source_path("sims/" + name + ".kif"),
                       .settings = {std::move(parameters)},
                       .seed = 1});
}

sims::World world_from(const std::string& rules, const std::string& state) {
  const auto program =
      gdl::require_program(std::make_shared<gdl::Source>("test.kif", "(use extensions) " + rules));
  return {program, state.empty() ? reasoner::initial_snapshot(*program, 1)
                                 : sims::read_state(gdl::Source("state", state), *program)};
}

std::vector<std::vector<gdl::Term>> facts_of(reasoner::Simulation& simulation, const std::string& name) {
  const auto& relations = simulation.program().relations;
  const auto found = std::ranges::find(relations, name, &gdl::Relation::name);
  if (found == relations.end()) throw std::invalid_argument("no relation " + name);
  const reasoner::Table& table = simulation.facts(static_cast<gdl::RelationId>(found - relations.begin()));
  std::vector<std::vector<gdl::Term>> facts;
  facts.reserve(table.size());
  for (reasoner::Row row = 0; row < table.size(); ++row)
    facts.emplace_back(table.tuple(row).begin(), table.tuple(row).end());
  std::ranges::sort(facts);
  return facts;
}

Texts fluents_of(reasoner::Simulation& simulation) {
  Texts fluents;
  sims::for_each_fluent(simulation.program(), simulation.snapshot(),
                        [&](const std::string& text) { fluents.push_back(text); });
  std::ranges::sort(fluents);
  return fluents;
}

std::set<reasoner::Path> next_paths(const reasoner::Simulation& simulation) {
  std::set<reasoner::Path> paths;
  for (const reasoner::RulePath& rule : simulation.paths()) {
    if (rule.head.text().starts_with("(next ")) paths.insert(rule.path);
  }
  return paths;
}

void expect_paths_agree(const sims::World& world, std::uint64_t ticks) {
  constexpr double tolerance = 1e-11;
  const std::vector<reasoner::Executor> executors = tested_executors();
  reasoner::Simulation interpreted(world.program, world.start, 1, std::nullopt);
  reasoner::Simulation compiled(world.program, world.start, 1, executors.front());
  reasoner::Snapshot state = world.start;
  for (std::uint64_t tick = 1; tick <= ticks; ++tick) {
    interpreted.advance();
    compiled.advance();
    state = compiled.snapshot();
    const reasoner::Snapshot truth = interpreted.snapshot();
    ASSERT_EQ(state.tick, truth.tick);
    if (state == truth) continue;
    ASSERT_EQ(sims::difference(*world.program, state, truth, tolerance), std::nullopt) << "at tick " << tick;
    interpreted.restore(state);
  }
  for (const reasoner::Executor& executor : executors) {
    reasoner::Simulation at_once(world.program, world.start, 1, executor);
    at_once.advance(ticks);
    EXPECT_EQ(sims::difference(*world.program, at_once.snapshot(), state, 0), std::nullopt)
        << "at once on " << executor.name;
  }
}

}  // namespace ruletick::testing
