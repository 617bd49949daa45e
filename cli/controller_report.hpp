#pragma once

#include "cli/cli.hpp"
#include "cli/json.hpp"
#include "sims/fuzzy/controller.hpp"

namespace ruletick::cli {

/// Prints the warnings. Throws InputError, and NotCompilable if `engine` asks for what cannot be had.
sims::Controller open_controller(const std::string& file, const gdl::Settings& settings,
                                 const std::string& engine, const Console& console);

/// A line such as `wash_time = 33.1789`.
std::string value_line(const fuzzy::Variable& variable, std::optional<double> value);

/// The memberships, the rules' strengths and the defuzzification.
std::string explanation_text(const fuzzy::RuleBase& base, const sims::Explanation& told);
Json explanation_json(const fuzzy::RuleBase& base, const sims::Explanation& told);

/// For `inspect`: how the rule base runs.
std::vector<std::string> describe_paths(const sims::Controller& controller);

}  // namespace ruletick::cli
