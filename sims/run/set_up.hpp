#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "gdl/diagnostic.hpp"
#include "sims/patterns/rule_string.hpp"
#include "sims/run/states.hpp"

namespace ruletick::sims {

/// A rectangle of cells that are each in state 1 with some chance.
struct Soup {
  std::int64_t width = 0;
  std::int64_t height = 0;
  double density = 0.5;
};

struct Request {
  std::filesystem::path library;  ///< The folder of the bundled simulations.
  std::filesystem::path file;     ///< Rules, or a pattern for the bundled rules that it calls for.
  gdl::Settings settings;
  // At most one of these three.
  std::filesystem::path pattern;
  std::filesystem::path state;
  std::optional<Soup> soup;
  std::uint64_t seed = 0;
};

struct World {
  std::shared_ptr<const gdl::Program> program;
  Snapshot start;
  std::optional<std::uint64_t> generations;  ///< That the pattern file asks for.
  std::vector<std::string> files;            ///< All that were read.
  gdl::Diagnostics warnings;
};

/// Throws InputError, and std::invalid_argument for a request that contradicts itself.
World set_up(const Request& request);

/// A file that is neither named nor starts as rules are is read as a pattern.
bool is_pattern(const gdl::Source& source);

/// The rules of a file that may be a pattern. They may be a game's. Throws InputError.
std::shared_ptr<const gdl::Program> load_rules(const std::filesystem::path& file,
                                               const gdl::Settings& settings,
                                               const std::filesystem::path& library);

}  // namespace ruletick::sims
