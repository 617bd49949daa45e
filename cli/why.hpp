#pragma once

#include "cli/situation_options.hpp"

namespace ruletick::cli {

inline constexpr std::size_t max_why_depth = 1000;

struct WhyCommand {
  GameOptions game;
  SituationOptions situation;
  std::vector<std::string> fact;  ///< Several words are a fact without its parentheses.
  std::optional<std::size_t> depth;
  bool all = false;

  [[nodiscard]] Status run(const Console& console) const;
};

}  // namespace ruletick::cli
