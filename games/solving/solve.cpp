#include "games/solving/solve.hpp"

#include <fmt/format.h>

#include "games/solving/retrograde.hpp"

namespace ruletick::games {
namespace {

Solution solve_within(const Engine& engine, MemoryBudget& budget, const SolveOptions& options,
                      SolveProgress& latest) {
  StateSpace space(engine, budget);
  std::mutex mutex;
  const auto report = [&](bool is_counting, std::size_t moves) {
    const std::unique_lock lock(mutex, std::try_to_lock);
    if (!lock) return;
    latest = {is_counting, moves, space.positions.size(), budget.used()};
    if (options.progress) options.progress(latest);
  };
  explore(engine, space, budget, [&] { report(true, space.depth); });
  report(false, 0);

  Solution solution{.positions = space.positions.size(),
                    .terminal = space.terminal,
                    .depth = space.depth,
                    .refusal = space.refusal};
  if (!solution.refusal && space.terminal == 0 && engine.game().roles.size() == 1)
    solution.refusal = {Refusal::Kind::no_ending, "no sequence of moves reaches a terminal state"};
  if (!solution.refusal)
    solution.play =
        find_perfect_play(engine, space, budget, [&](std::size_t moves) { report(false, moves); });
  return solution;
}

}  // namespace

const char* name_of(Refusal::Kind kind) {
  constexpr std::array names{"more than two roles", "simultaneous moves", "not constant-sum", "no ending",
                             "ill-formed"};
  return names.at(index(kind));
}

Solution solve(const Engine& engine, const SolveOptions& options) {
  if (engine.compiled_game() == nullptr) throw std::invalid_argument("solving needs a compiled engine");
  MemoryBudget budget(options.memory);
  SolveProgress latest;
  try {
    return solve_within(engine, budget, options, latest);
  } catch (const MemoryBudget::Exhausted&) {
    gdl::Diagnostic error{.place = {.file = engine.game().program->source().name()},
                          .message = fmt::format("solving this game passes the memory limit of {:.3g} GB",
                                                 static_cast<double>(options.memory) / 1e9)};
    if (!latest.is_counting) {
      error.notes = {
          {fmt::format("it has exactly {} positions, but its value needs more memory than their count",
                       fmt::group_digits(latest.positions))}};
    } else if (latest.moves > 0) {
      error.notes = {{fmt::format("it has at least {} positions within {} moves of the start",
                                  fmt::group_digits(latest.positions), latest.moves + 1)}};
    }
    throw TooLarge(std::move(error));
  }
}

}  // namespace ruletick::games
