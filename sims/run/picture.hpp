#pragma once

#include <string>

#include "sims/run/states.hpp"

namespace ruletick::sims {

/// A state for a terminal: the grid as characters if it is small enough, and the first few of each other
/// fluent.
std::string text_picture(const gdl::Program& program, const Snapshot& state);

}  // namespace ruletick::sims
