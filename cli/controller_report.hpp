#pragma once

#include "cli/json.hpp"
#include "sims/fuzzy/controller.hpp"

namespace ruletick::cli {

/// A line such as `wash_time = 33.1789`.
std::string value_line(const fuzzy::Variable& variable, std::optional<double> value);

/// The memberships, the rules' strengths and the defuzzification.
std::string explanation_text(const fuzzy::RuleBase& base, const sims::Explanation& told);
Json explanation_json(const fuzzy::RuleBase& base, const sims::Explanation& told);

/// For `inspect`: how the rule base runs.
std::vector<std::string> describe_paths(const sims::Controller& controller);

}  // namespace ruletick::cli
