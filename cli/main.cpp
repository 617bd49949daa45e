#include <iostream>

#include <unistd.h>

#include "cli/cli.hpp"

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  std::error_code unknown;  // Then only a command that needs a bundled file fails.
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", unknown);
  return ruletick::cli::run({argv + 1, argv + argc},
                            {.out = &std::cout,
                             .err = &std::cerr,
                             .interactive = isatty(STDERR_FILENO) != 0,
                             .library = program.parent_path() / "share" / "ruletick"});
}
