#pragma once

#include <functional>

namespace ruletick::games {

/// Told now and then what share of a job is done, from 0 to 1, by one thread at a time. May be empty.
using Progress = std::function<void(double)>;

}  // namespace ruletick::games
