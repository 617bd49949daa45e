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
  std::vector<std::string> parameters;  ///< Each NAME=VALUE.
  std::string state;                    ///< Empty for the initial state.
  std::string engine;                   ///< Empty to choose by the size of the job.
  bool json = false;
};

/// What every command that starts a simulation takes.
struct SimulationOptions {
  std::string file;
  std::vector<std::string> parameters;  ///< Each NAME=VALUE.
  std::string pattern;
  std::string state;
  std::string grid;
  std::vector<std::int64_t> soup;  ///< Its side, or its width and height.
  double density = 0.5;
  std::string engine;
};

/// What every command that draws takes.
struct LookOptions {
  std::string view;  ///< Empty for the file beside the rules.
  std::string size;  ///< A picture's width, and perhaps its height.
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

struct ViewCommand {
  GameOptions game;
  LookOptions look;
  std::vector<std::string> operands;  ///< A trace, or a controller's inputs as NAME=VALUE.
  std::string chart;
  std::vector<std::string> axes;
  std::vector<std::string> players;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> match;
  std::string step;  ///< A number, `last`, or empty.
  std::string output;
  std::string format;

  [[nodiscard]] Status run(const Console& console) const;
};

struct RunCommand {
  SimulationOptions simulation;
  LookOptions look;
  std::optional<std::uint64_t> ticks;
  std::optional<std::uint64_t> seed;
  bool headless = false;
  bool json = false;
  std::string output;
  std::string format;
  std::vector<std::string> csv;  ///< Each RELATION or RELATION=FILE.
  std::string trace;

  [[nodiscard]] Status run(const Console& console) const;
};

struct InspectCommand {
  SimulationOptions simulation;
  bool json = false;

  [[nodiscard]] Status run(const Console& console) const;
};

}  // namespace ruletick::cli
