#include "reasoner/batch/batch_machine.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace ruletick::reasoner {
namespace {

void require_size(const char* name, std::size_t size, std::size_t states, std::size_t each) {
  if (size != states * each) {
    throw std::invalid_argument(
        fmt::format("`{}` has {} elements, but {} states need {} each", name, size, states, each));
  }
}

}  // namespace

BatchMachine::BatchMachine(const Game& game, const StepKernels& kernels)
    : game_(&game), ground_(&kernels.ground()), ranges_(move_ranges(*ground_)), batch_(kernels) {}

std::vector<BitWord> BatchMachine::start(std::size_t count) const {
  const std::vector<BitWord> row = pack(*ground_, game_->start);
  std::vector<BitWord> rows;
  rows.reserve(count * row.size());
  for (std::size_t i = 0; i < count; ++i) rows.insert(rows.end(), row.begin(), row.end());
  return rows;
}

std::size_t BatchMachine::count_states(std::span<const BitWord> states, const Observations& results) const {
  if (states.size() % state_words() != 0) {
    throw std::invalid_argument(
        fmt::format("`states` has {} words, but each state has {}", states.size(), state_words()));
  }
  const std::size_t count = states.size() / state_words();
  if (!results.legal.empty()) require_size("legal", results.legal.size(), count, move_words());
  if (!results.terminal.empty()) require_size("terminal", results.terminal.size(), count, 1);
  if (!results.goals.empty()) require_size("goals", results.goals.size(), count, roles());
  return count;
}

void BatchMachine::observe(std::span<const BitWord> states, const Observations& results) {
  const std::size_t count = count_states(states, results);
  for (std::size_t first = 0; first < count; first += lane_count) {
    const Part part{first, std::min(lane_count, count - first)};
    to_planes(part.of(states, state_words()), batch_.state());
    report(part, results);
  }
}

void BatchMachine::advance(std::span<const BitWord> states, std::span<const MoveId> moves,
                           std::span<BitWord> next, const Observations& results) {
  const std::size_t count = count_states(states, results);
  require_size("moves", moves.size(), count, roles());
  require_size("next", next.size(), count, state_words());
  const std::size_t fluents = ground_->fluents.size();
  checked_.clear();
  for (std::size_t first = 0; first < count; first += lane_count) {
    const Part part{first, std::min(lane_count, count - first)};
    to_planes(part.of(states, state_words()), batch_.state());
    check_moves(part, part.of(moves, roles()));
    checked_.insert(checked_.end(), batch_.state().begin(), batch_.state().end());
  }
  for (std::size_t first = 0; first < count; first += lane_count) {
    const Part part{first, std::min(lane_count, count - first)};
    std::ranges::copy(std::span(checked_).subspan(first / lane_count * fluents, fluents),
                      batch_.state().begin());
    step(part.of(moves, roles()));
    to_rows(batch_.state(), part.of(next, state_words()));
    report(part, results);
  }
}

void BatchMachine::check_moves(Part part, std::span<const MoveId> moves) {
  batch_.observe();
  const std::span<const Lanes> legal = batch_.legal();
  const Lanes terminal = batch_.terminal();
  for (std::size_t lane = 0; lane < part.size; ++lane) {
    const std::span<const MoveId> joint = moves.subspan(lane * roles(), roles());
    for (const RoleId role : ranges_.ids()) {
      const MoveId move = joint[index(role)];
      if (ranges_[role].contains(move) && legal[index(move)].test(lane) && !terminal.test(lane)) continue;
      if (std::ranges::count(joint, no_move) == std::ssize(joint)) break;
      reject(part.first + lane, role, move);
    }
  }
}

void BatchMachine::reject(std::size_t state, RoleId role, MoveId move) {
  const std::string name = game_->terms().text(game_->roles[role]);
  const MoveRange range = ranges_[role];
  std::string problem;
  if (batch_.terminal().test(state % lane_count)) {
    problem = "it is terminal, so each role's move must be `no_move`";
  } else if (move == no_move) {
    problem = fmt::format("`{}` has `no_move`, but another role moves", name);
  } else if (!range.contains(move)) {
    problem = fmt::format("move {} is not one of the {} moves of `{}`, which start at {}", index(move),
                          range.size, name, range.first);
  } else {
    problem = fmt::format("move {}, `{}`, is not legal for `{}`", index(move),
                          game_->terms().text(ground_->moves[move].term), name);
  }
  throw IllegalMove(fmt::format("state {} of the batch: {}", state, problem), state, role);
}

/// Replaces the loaded states by their successors.
void BatchMachine::step(std::span<const MoveId> moves) {
  const std::span<Lanes> made = batch_.moves();
  std::ranges::fill(made, Lanes{});
  Lanes resting;
  for (std::size_t lane = 0; lane * roles() < moves.size(); ++lane) {
    for (const MoveId move : moves.subspan(lane * roles(), roles()))
      (move == no_move ? resting : made[index(move)]).set(lane);
  }
  batch_.advance();
  const Lanes moving = ~resting;
  std::ranges::transform(
      batch_.state(), batch_.next(), batch_.state().begin(),
      [&](const Lanes& now, const Lanes& next) { return (now & resting) | (next & moving); });
}

void BatchMachine::report(Part part, const Observations& results) {
  if (!results.legal.empty() || !results.terminal.empty()) batch_.observe();
  if (!results.legal.empty()) {
    const std::span<BitWord> rows = part.of(results.legal, move_words());
    to_rows(batch_.legal(), rows);
    (batch_.terminal() & part.lanes()).for_each([&](std::size_t lane) {
      std::ranges::fill(rows.subspan(lane * move_words(), move_words()), 0);
    });
  }
  if (!results.terminal.empty()) {
    const std::span<std::uint8_t> flags = part.of(results.terminal, 1);
    std::ranges::fill(flags, 0);
    (batch_.terminal() & part.lanes()).for_each([&](std::size_t lane) { flags[lane] = 1; });
  }
  if (!results.goals.empty()) {
    batch_.score();
    read_goals(*ground_, batch_, part.of(results.goals, roles()));
  }
}

}  // namespace ruletick::reasoner
