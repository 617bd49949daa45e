#include <chrono>
#include <filesystem>

#include <fmt/core.h>

#include "benchmark.hpp"
#include "games/match/engine.hpp"
#include "reasoner/batch/batch_machine.hpp"

namespace ruletick::bench {
namespace {

using reasoner::BitWord;

constexpr std::size_t batch_steps = 200;

/// The arrays of a learner that plays many matches side by side.
struct Environments {
  Environments(reasoner::BatchMachine& batch_machine, std::size_t count)
      : machine(&batch_machine),
        start(machine->start(1)),
        states(machine->start(count)),
        legal(count * machine->move_words()),
        terminal(count),
        goals(count * machine->roles()),
        moves(goals.size()) {}

  /// Random moves. A match that is over starts again, and rests for this step.
  void choose() {
    std::vector<reasoner::MoveId> options;
    for (std::size_t i = 0; i < terminal.size(); ++i) {
      if (terminal[i] != 0) std::ranges::copy(start, &states[i * start.size()]);
      const auto row = std::span(legal).subspan(i * machine->move_words(), machine->move_words());
      for (std::size_t role = 0; role < machine->roles(); ++role) {
        const reasoner::MoveRange range = machine->moves_of(static_cast<reasoner::RoleId>(role));
        options.clear();
        reasoner::for_each_bit(row, [&](std::size_t bit) {
          if (const auto move = static_cast<reasoner::MoveId>(bit); range.contains(move))
            options.push_back(move);
        });
        moves[(i * machine->roles()) + role] =
            options.empty() ? reasoner::no_move : options[random.below(options.size())];
      }
    }
  }

  reasoner::BatchMachine* machine;
  reasoner::RandomWords random{1, 0};
  std::vector<BitWord> start;
  std::vector<BitWord> states;
  std::vector<BitWord> legal;
  std::vector<std::uint8_t> terminal;
  std::vector<int> goals;
  std::vector<reasoner::MoveId> moves;
};

/// Only `advance` is timed: checking the moves, and the next states with their legal moves, ends and goals.
Measurement time_batches(const std::string& name, std::size_t count) {
  const games::Game game = games::load_game(
      gdl::read_source(std::filesystem::path(RULETICK_SOURCE_DIR) / "games" / (name + ".kif")));
  const games::Engine engine = games::Engine::compiled(game, reasoner::default_executor());
  reasoner::BatchMachine machine(game, *engine.step_kernels());
  Environments all(machine, count);
  const reasoner::Observations results{all.legal, all.terminal, all.goals};
  machine.observe(all.states, results);
  std::chrono::duration<double> elapsed{};
  std::uint64_t ends = 0;
  std::int64_t points = 0;
  for (std::size_t step = 0; step < batch_steps; ++step) {
    all.choose();
    const auto begin = std::chrono::steady_clock::now();
    machine.advance(all.states, all.moves, all.states, results);
    elapsed += std::chrono::steady_clock::now() - begin;
    for (std::size_t i = 0; i < count; ++i) {
      ends += all.terminal[i];
      points += all.terminal[i] != 0 ? all.goals[i * machine.roles()] : 0;
    }
  }
  return {elapsed.count(), fmt::format("{} ends, {} points", ends, points)};
}

}  // namespace

std::vector<Benchmark> batch_benchmarks() {
  std::vector<Benchmark> benchmarks;
  for (const char* name : {"tic_tac_toe", "connect_four", "breakthrough", "tiger_dogs"}) {
    for (const std::size_t count : {32, 4096}) {
      benchmarks.push_back({.name = fmt::format("batch of {} {}", count, name),
                            .work = static_cast<double>(count * batch_steps),
                            .unit = "states",
                            .run = [=] { return time_batches(name, count); }});
    }
  }
  return benchmarks;
}

}  // namespace ruletick::bench
