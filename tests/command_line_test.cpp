// Each file golden/NAME.transcript is a transcript, and its commands must print what it shows.
//
//   $ ruletick ARGUMENTS     runs a command; its standard output, then its messages and exit status follow
//   $ write FILE             makes a file of the lines that follow, each after `> `
//   $ show FILE              prints a file
//
// The commands run in an empty folder beside a link to games/ and sims/. With RULETICK_UPDATE_GOLDEN set,
// the transcripts are rewritten instead; read the diff.

#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <regex>
#include <sstream>

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "cli/cli.hpp"
#include "support/fixtures.hpp"

namespace ruletick::testing {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) { return std::string(gdl::read_source(path)->text()); }

std::string run_command(const std::string& line) {
  std::istringstream words(line);
  std::vector<std::string> arguments;
  for (std::string word; words >> std::quoted(word, '\'');) arguments.push_back(word);
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run(arguments, {.out = &out, .err = &err, .library = "."});
  return out.str() + (err.view().empty() ? "" : "[stderr]\n") + err.str() +
         (status == 0 ? "" : fmt::format("[exit {}]\n", status));
}

/// Times and machine code differ between machines.
std::string without_machine_figures(const std::string& text) {
  static const std::regex figure(R"( +[\d.]+ ms (?: [\d,]+ instructions .*)?|"seconds":[-\d.e]+)");
  return std::regex_replace(text, figure, " ... ");
}

/// The transcript as it comes out now.
std::string perform(const std::string& transcript) {
  std::istringstream lines(transcript);
  std::string result;
  std::ofstream file;
  for (std::string line; std::getline(lines, line);) {
    const auto after = [&](std::string_view prefix) {
      return line.starts_with(prefix) ? std::optional(line.substr(prefix.size())) : std::nullopt;
    };
    if (line.starts_with("$ ")) {
      file.close();
      result += (result.empty() ? "" : "\n");
    }
    if (line.starts_with("$ ") || line.starts_with('>')) result += line + '\n';
    if (const auto path = after("$ write ")) file.open(*path);
    if (line.starts_with('>')) file << after("> ").value_or("") << '\n';
    if (const auto path = after("$ show ")) result += contents(*path);
    if (const auto arguments = after("$ ruletick")) result += run_command(*arguments);
    if (line.starts_with("$ ruletick inspect")) result = without_machine_figures(result);
  }
  return result;
}

class Golden : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    fs::create_directories(folder_);
    for (const char* name : {"games", "sims"})
      fs::create_directory_symlink(source_path(name), folder_ / name);
    fs::current_path(folder_);
  }
  void TearDown() override {
    fs::current_path(home_);
    fs::remove_all(folder_);
  }

 private:
  fs::path home_ = fs::current_path();
  fs::path folder_ = fs::temp_directory_path() / fmt::format("ruletick-test-{}", getpid());
};

TEST_P(Golden, Transcript) {
  const fs::path path = source_path("tests/golden/" + GetParam() + ".transcript");
  const std::string actual = perform(contents(path));
  if (std::getenv("RULETICK_UPDATE_GOLDEN") != nullptr) std::ofstream(path) << actual;
  EXPECT_EQ(actual, contents(path));
}

INSTANTIATE_TEST_SUITE_P(CommandLine, Golden, ::testing::ValuesIn(files_in("tests/golden", ".transcript")),
                         [](const auto& test) { return test.param; });

TEST(CommandLine, AFreshSeedIsPrintedAndRepeatsTheMatch) {
  const std::string command = "play " + source_path("games/connect_four.kif").string();
  const std::string first = run_command(command);
  const std::size_t at = first.find("seed ") + 5;
  EXPECT_EQ(run_command(command + " --seed " + first.substr(at, first.find(',', at) - at)), first);
  EXPECT_NE(run_command(command), first);
}

TEST(CommandLine, TheEnvironmentForcesAnExecutor) {
  const std::string command =
      "perft " + source_path("games/hanoi.kif").string() + " 2 --engine compiled --json";
  setenv("RULETICK_EXECUTOR", "portable", 1);
  EXPECT_EQ(run_command(command), "{\"nodes\":[2,6],\"engine\":\"compiled\"}\n");
  setenv("RULETICK_EXECUTOR", "abacus", 1);
  EXPECT_NE(run_command(command).find("RULETICK_EXECUTOR is `abacus`"), std::string::npos);
  unsetenv("RULETICK_EXECUTOR");
}

}  // namespace
}  // namespace ruletick::testing
