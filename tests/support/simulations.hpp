#pragma once

#include <set>
#include <string>

#include "reasoner/simulation/simulation.hpp"
#include "sims/run/set_up.hpp"

namespace ruletick::testing {

using Parameters = std::vector<std::pair<std::string, std::string>>;
using Texts = std::vector<std::string>;

std::string text_of(const std::string& source_file);
sims::World bundled_world(const std::string& name, Parameters parameters = {});
/// `(use extensions)` is added. Without a `state`, it starts from `init`.
sims::World world_from(const std::string& rules, const std::string& state = {});

/// The facts of the relation that rules define under this name, sorted.
std::vector<std::vector<gdl::Term>> facts_of(reasoner::Simulation& simulation, const std::string& name);
/// All fluents, sorted.
Texts fluents_of(reasoner::Simulation& simulation);
/// Of the `next` rules.
std::set<reasoner::Path> next_paths(const reasoner::Simulation& simulation);

/// Each tick of the compiled run must be the interpreter's tick from the same state. Every executor must give
/// the same bits, whether it takes the ticks one by one or all at once.
void expect_paths_agree(const sims::World& world, std::uint64_t ticks);

}  // namespace ruletick::testing
