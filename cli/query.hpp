#pragma once

#include "cli/situation_options.hpp"

namespace ruletick::cli {

struct QueryCommand {
  GameOptions game;
  SituationOptions situation;
  std::string pattern;
  std::uint64_t ticks = 0;
  std::uint64_t seed = 0;
  bool count = false;

  [[nodiscard]] Status run(const Console& console) const;
};

}  // namespace ruletick::cli
