#pragma once

#include <string_view>
#include <vector>

#include "gdl/extensions/emitter.hpp"

namespace ruletick::gdl {

/// A function of the language, and how to spell it in the few that `evaluate` knows.
struct Builtin {
  static constexpr std::size_t many = ~std::size_t{0};

  std::string_view name;
  std::size_t least_arguments;
  std::size_t most_arguments;
  Pattern (*lower)(const Emitter&, const std::vector<Pattern>&);
};

/// Null if no function has this name, in lower case.
const Builtin* find_builtin(std::string_view name);

Pattern negative(const Emitter& emit, const Pattern& value);

}  // namespace ruletick::gdl
