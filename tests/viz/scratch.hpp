#pragma once

#include <cstdio>
#include <fstream>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "support/fixtures.hpp"

namespace ruletick::testing {

/// A folder that lasts for one test.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(folder_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code is_gone;
    std::filesystem::remove_all(folder_, is_gone);
  }

  [[nodiscard]] std::string path(const std::string& name = {}) const { return folder_ / name; }
  [[nodiscard]] std::string read(const std::string& name) const {
    return std::string(gdl::read_source(path(name))->text());
  }
  void write(const std::string& name, std::string_view text) const { std::ofstream(path(name)) << text; }
  /// Returns the file's path.
  [[nodiscard]] std::string file(const std::string& name, std::string_view text) const {
    write(name, text);
    return path(name);
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("ruletick-viz-{}", getpid());
};

/// What a shell command prints.
inline std::string output_of(const std::string& command) {
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
  std::string text;
  for (int letter = 0; (letter = std::fgetc(pipe.get())) != EOF;) text += static_cast<char>(letter);
  return text;
}

}  // namespace ruletick::testing
