#pragma once

#include "cli/commands.hpp"

namespace ruletick::cli {

struct EvalCommand {
  std::string file;
  std::vector<std::string> inputs;      ///< Each NAME=VALUE.
  std::vector<std::string> parameters;  ///< Each NAME=VALUE.
  std::string csv;
  std::string decimal;
  std::optional<std::size_t> resolution;
  std::optional<std::string> minimize;  ///< The output's name, which may be empty.
  std::optional<std::string> maximize;
  std::string engine;
  bool explain = false;
  bool json = false;

  [[nodiscard]] Status run(const Console& console) const;
};

struct ConvertCommand {
  std::string file;
  std::vector<std::string> parameters;  ///< Each NAME=VALUE.
  std::string output;
  std::string format;

  [[nodiscard]] Status run(const Console& console) const;
};

}  // namespace ruletick::cli
