#pragma once

#include <string>

#include "reasoner/simulation/simulation.hpp"

namespace ruletick::sims {

std::string trace_header(const reasoner::Simulation& simulation);

/// The line of one state. Throws InputError if a reader would refuse it as too long.
std::string trace_line(const gdl::Program& program, std::uint64_t run, const reasoner::Snapshot& state,
                       bool is_terminal, bool is_last);

}  // namespace ruletick::sims
