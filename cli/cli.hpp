#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

namespace ruletick::cli {

struct Console {
  std::ostream* out;              ///< Results.
  std::ostream* err;              ///< Messages and progress.
  bool interactive = false;       ///< Someone is watching `err`.
  std::filesystem::path library;  ///< Holds the bundled games/ and sims/.
};

/// Runs one command line, given without the program's name, and returns the exit status.
int run(std::vector<std::string> arguments, const Console& console);

}  // namespace ruletick::cli
