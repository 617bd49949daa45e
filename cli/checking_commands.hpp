#pragma once

#include "cli/commands.hpp"

namespace ruletick::cli {

struct CheckCommand {
  std::vector<std::string> files;
  std::vector<std::string> parameters;  ///< Each NAME=VALUE.
  bool json = false;
  bool strict = false;
  bool no_play = false;
  std::uint64_t seed = 0;
  std::uint64_t effort = 1;
  std::string trace;

  [[nodiscard]] Status run(const Console& console) const;
};

struct CompareCommand {
  std::string reference;
  std::vector<std::string> files;
  bool json = false;
  std::uint64_t seed = 0;
  std::uint64_t effort = 1;

  [[nodiscard]] Status run(const Console& console) const;
};

struct FmtCommand {
  std::vector<std::string> files;
  bool check = false;
  bool write = false;

  [[nodiscard]] Status run(const Console& console) const;
};

struct DescribeCommand {
  GameOptions game;
  std::string view;  ///< Empty for the file beside the rules.
  std::string output;
  std::string format;
  std::string pictures;  ///< A folder.
  std::uint64_t seed = 0;
  std::uint64_t effort = 1;

  [[nodiscard]] Status run(const Console& console) const;
};

}  // namespace ruletick::cli
