#include "games/match/engine.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "games/match/match.hpp"
#include "reasoner/compiled/compiled_machine.hpp"
#include "reasoner/ground/grounder.hpp"
#include "reasoner/ground/reachability.hpp"
#include "reasoner/interpreter/interpreter.hpp"

namespace ruletick::games {
namespace {

// A unit of grounding budget takes about twice as long as one of the interpreter's work, kernels included.
constexpr double budget_per_work = 0.5;
// No game is worth compiling to save less work than this, which is a few milliseconds'.
constexpr double least_budget = 150'000;
constexpr std::size_t sample_steps = 100;
constexpr std::uint64_t sample_work = 5'000'000;

}  // namespace

Sample::Sample(const Game& game) {
  reasoner::Interpreter machine(game);
  reasoner::RandomWords random(0, 0);
  double log_branching = 0;
  for (Match match(game, machine);
       !match.is_over() && match.step() < sample_steps && machine.work() < sample_work;) {
    for (const RoleId role : game.roles.ids())
      log_branching += std::log(static_cast<double>(machine.legal(role).size()));
    match.make(random_moves(match, random));
    length += 1;
  }
  branching = std::exp(log_branching / std::max(length, 1.0));
  work_per_state = static_cast<double>(machine.work()) / (length + 1);
}

double Sample::work_of_tree(double depth) const { return std::pow(branching, depth - 1) * work_per_state; }

Engine Engine::within_budget(const Game& game, std::uint64_t budget, const reasoner::Executor& executor) {
  std::optional<reasoner::GroundGame> ground = reasoner::ground(game, budget);
  if (!ground) return interpreter(game);
  return {game, std::make_unique<Compiled>(reasoner::CompiledGame(std::move(*ground), executor))};
}

Engine Engine::compiled(const Game& game, const reasoner::Executor& executor) {
  Engine engine = within_budget(game, reasoner::max_grounding_budget, executor);
  if (engine.compiled_) return engine;
  if (const gdl::Literal* aggregate = reasoner::find_changing_aggregate(*game.program))
    throw NotCompilable(gdl::error_at(aggregate->atom.span,
                                      "the rules cannot be compiled: this aggregate depends on the state"));
  std::string reason =
      fmt::format("the rules cannot be compiled: grounding them passes the budget of {} million steps",
                  reasoner::max_grounding_budget / 1'000'000);
  if (game.terms().has_numbers())
    reason += fmt::format(", or of {} values for a number, which its `next` rule must bound",
                          reasoner::max_counter_values);
  throw NotCompilable(game.program->source().name(), reason);
}

Engine Engine::for_work(const Game& game, double work, const reasoner::Executor& executor) {
  const double budget = work * budget_per_work;
  if (budget < least_budget) return interpreter(game);
  return within_budget(
      game, static_cast<std::uint64_t>(std::min<double>(budget, reasoner::max_grounding_budget)), executor);
}

const reasoner::StepKernels* Engine::step_kernels() const {
  if (!compiled_) return nullptr;
  std::call_once(compiled_->once, [this] {
    compiled_->step_kernels = std::make_unique<reasoner::StepKernels>(compiled_->game);
  });
  return compiled_->step_kernels.get();
}

std::unique_ptr<reasoner::Machine> Engine::make_machine() const {
  if (compiled_) return std::make_unique<reasoner::CompiledMachine>(compiled_->networks);
  return std::make_unique<reasoner::Interpreter>(*game_);
}

}  // namespace ruletick::games
