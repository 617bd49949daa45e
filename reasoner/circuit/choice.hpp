#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "reasoner/circuit/arithmetic.hpp"
#include "reasoner/circuit/factoring.hpp"

namespace ruletick::reasoner {

/// One of the available options in each lane. Where none is available, it is arbitrary.
struct Choice {
  struct Option {
    Signal row;  ///< The option is chosen where both hold.
    Signal column;
    std::uint64_t code = 0;
  };

  Signal any;  ///< Some option is available.
  std::vector<Option> options;
  Signals code;  ///< The bits of the chosen option's code.
};

/// Draws uniformly among options, each available where its cube holds.
///
/// The options are laid out in rows of the given lengths. Adders count each row; a random fraction of the
/// total picks a row, that row's options are gathered, and the remainder picks among them. Counting and
/// gathering cost about three gates an option, and what a row's cubes have in common is tested once.
Choice choose_uniformly(Circuit& circuit, const std::vector<Cube>& options,
                        const std::vector<std::size_t>& rows,
                        const std::function<Number(const Number&)>& rank_below);

/// The row length that makes choosing among so many options cheapest.
std::size_t best_row_length(std::size_t options);

}  // namespace ruletick::reasoner
