#include <array>
#include <stdexcept>

#include <absl/strings/numbers.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "benchmark.hpp"

namespace ruletick::bench {

std::optional<std::string> output_of(const std::string& program, const std::vector<std::string>& arguments) {
  std::vector<std::string> words{program};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("cannot make a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const bool is_started = posix_spawnp(&child, program.c_str(), &actions, nullptr, argv.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output;
  for (char letter = 0; read(ends[0], &letter, 1) == 1;) output += letter;
  close(ends[0]);

  int status = 0;
  if (!is_started || waitpid(child, &status, 0) != child || status != 0) return std::nullopt;
  return output;
}

double time_peer(const std::string& program, const std::vector<std::string>& arguments) {
  double seconds = 0;
  if (!absl::SimpleAtod(output_of(program, arguments).value_or(""), &seconds))
    throw std::runtime_error(fmt::format("the peer {} did not print a number of seconds", program));
  return seconds;
}

}  // namespace ruletick::bench
