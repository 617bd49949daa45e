#pragma once

#include "gdl/diagnostic.hpp"
#include "gdl/program.hpp"

namespace ruletick::sims {

/// Warns of inputs at which no rule for an output fires, with an example, and of variables and terms that
/// can play no part. The program must have a rule base.
gdl::Diagnostics check_coverage(const gdl::Program& program);

}  // namespace ruletick::sims
