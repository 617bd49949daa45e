#pragma once

#include <string>

#include "gdl/diagnostic.hpp"
#include "gdl/fuzzy/rule_base.hpp"

namespace ruletick::sims {

/// The rule base in MATLAB's format. Throws InputError at the first thing that the format cannot say. What
/// matters only outside the ranges, or where no rule fires, is left out with a warning.
std::string to_fis(const fuzzy::RuleBase& base, const std::string& name, gdl::Diagnostics& warnings);

}  // namespace ruletick::sims
