#pragma once

#include <memory>

#include "reasoner/agents/agent_rules.hpp"
#include "reasoner/kernel/executor.hpp"
#include "reasoner/simulation/store.hpp"

namespace ruletick::reasoner {

/// Keeps every family of agents. Adds the kernels' queries to the program.
std::unique_ptr<Store> make_agent_store(const AgentRules& rules, const Snapshot& state, gdl::Program& program,
                                        const Executor& executor);

}  // namespace ruletick::reasoner
