#pragma once

#include <stdexcept>

namespace ruletick::viz {

/// No window can be opened, for the reason that `what()` gives.
struct NoDisplay : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace ruletick::viz
