#pragma once

#include "cli/commands.hpp"

namespace ruletick::cli {

struct SolveCommand {
  GameOptions game;
  std::vector<std::string> ignored;
  std::string memory;  ///< In gigabytes; empty for most of the machine's.
  std::string trace;

  [[nodiscard]] Status run(const Console& console) const;
};

}  // namespace ruletick::cli
