#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/cli.hpp"

namespace ruletick::cli {

enum class Status : std::uint8_t { success = 0, bad_input = 1, wrong_usage = 2, not_compilable = 3 };

struct UsageError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// What every command that plays a game takes.
struct GameOptions {
  std::string file;
  std::string state;   ///< Empty for the initial state.
  std::string engine;  ///< Empty to choose by the size of the job.
  bool json = false;
};

struct CheckCommand {
  std::vector<std::string> files;
  bool json = false;

  [[nodiscard]] Status run(const Console& console) const;
};

struct PlayCommand {
  GameOptions game;
  std::vector<std::string> players;
  std::uint64_t matches = 1;
  std::optional<std::uint64_t> seed;
  std::uint32_t step_limit = 0;
  std::string trace;

  [[nodiscard]] Status run(const Console& console) const;
};

struct ReplayCommand {
  GameOptions game;
  std::string trace;

  [[nodiscard]] Status run(const Console& console) const;
};

struct PerftCommand {
  GameOptions game;
  std::size_t depth = 0;

  [[nodiscard]] Status run(const Console& console) const;
};

}  // namespace ruletick::cli
