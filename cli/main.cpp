#include <iostream>

#include <unistd.h>

#include "cli/cli.hpp"

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  return ruletick::cli::run(
      {argv + 1, argv + argc},
      {.out = &std::cout, .err = &std::cerr, .interactive = isatty(STDERR_FILENO) != 0});
}
