#pragma once

#include "cli/commands.hpp"
#include "reasoner/simulation/simulation.hpp"
#include "sims/run/set_up.hpp"

namespace ruletick::cli {

sims::Request request_of(const SimulationOptions& options, std::uint64_t seed, const Console& console);
/// The rules and the first state. Prints the warnings.
sims::World open_world(const SimulationOptions& options, std::uint64_t seed, const Console& console);

/// Nothing for `--engine interpreter`.
std::optional<reasoner::Executor> executor_for(const std::string& engine);

/// Throws NotCompilable if no rule is compiled.
void require_compiled(const reasoner::Simulation& simulation);

}  // namespace ruletick::cli
