#pragma once

#include "cli/cli.hpp"
#include "sims/fuzzy/controller.hpp"

namespace ruletick::cli {

/// Prints the warnings. Throws InputError, and NotCompilable if `engine` asks for what cannot be had.
sims::Controller open_controller(const std::string& file, const gdl::Settings& settings,
                                 const std::string& engine, const Console& console);

/// For each input, the value that the user has given it.
using Given = std::vector<std::optional<double>>;

/// Reads words of the form NAME=VALUE.
Given read_given(const sims::Controller& controller, const std::vector<std::string>& assignments);

[[noreturn]] void reject_request(const sims::Controller& controller, std::string message,
                                 std::string help = {});
std::string names_of(const fuzzy::RuleBase& base, const std::vector<fuzzy::VariableId>& ids);

}  // namespace ruletick::cli
