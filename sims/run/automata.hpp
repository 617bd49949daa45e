#pragma once

#include <filesystem>
#include <optional>

#include "gdl/program.hpp"
#include "sims/patterns/rule_string.hpp"

namespace ruletick::sims {

/// A rule file, and the parameters that make it some automaton.
struct BundledRules {
  std::filesystem::path file;
  gdl::Settings settings;
};

/// `library` is the folder of the bundled simulations.
BundledRules bundled_rules(const Automaton& automaton, const std::filesystem::path& library);

/// Whether the rules take a test pattern, which has every kind of neighbourhood, where the automaton's
/// bundled file takes it. That compares what the two do, however they are written.
bool behaves_as(const gdl::Program& program, const Automaton& automaton,
                const std::filesystem::path& library);

/// The automaton that the rules behave as, if a rule string can name it.
std::optional<Automaton> identify(const gdl::Program& program, const std::filesystem::path& library);

}  // namespace ruletick::sims
