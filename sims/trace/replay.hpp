#pragma once

#include <functional>

#include "reasoner/simulation/simulation.hpp"
#include "reasoner/trace/trace_file.hpp"

namespace ruletick::sims {

/// Fast paths add in another order than the interpreter, so numbers agree only this closely.
inline constexpr double replay_tolerance = 1e-9;

struct ReplayedState {
  std::uint64_t run;
  const reasoner::Snapshot* state;
  bool is_last;
};

/// Checks that each recorded state is one tick on from the one before, and calls `observe` with it. A flock
/// is chaotic, so each tick starts from the recorded state. Returns the number of states. Throws InputError
/// at the first line that disagrees with the rules.
std::uint64_t replay(const std::shared_ptr<const gdl::Program>& program,
                     const std::optional<reasoner::Executor>& executor, reasoner::TraceFile& trace,
                     const std::function<void(reasoner::Simulation&, const ReplayedState&)>& observe);

}  // namespace ruletick::sims
