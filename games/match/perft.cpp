#include "games/match/perft.hpp"

#include <algorithm>
#include <mutex>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include "gdl/diagnostic.hpp"

namespace ruletick::games {
namespace {

using reasoner::Batch;
using reasoner::FluentId;
using reasoner::lane_count;
using reasoner::Lanes;
using reasoner::MoveId;

// The tree's top is expanded until it has this many states, which the threads then share in so many parts.
constexpr std::size_t least_frontier = 2048;
constexpr std::size_t parts = 256;
constexpr std::size_t most_frontier = 200'000;

/// The joint moves from the states at each depth.
class Counts {
 public:
  Counts(const Game& game, std::size_t depth) : game_(&game), nodes_(depth) {}

  [[nodiscard]] const std::vector<std::uint64_t>& nodes() const { return nodes_; }
  [[nodiscard]] bool is_last(std::size_t depth) const { return depth + 1 == nodes_.size(); }

  void add(std::size_t depth, std::uint64_t count) {
    if (__builtin_add_overflow(nodes_[depth], count, &nodes_[depth])) overflow();
  }

  template <class Move>
  [[nodiscard]] std::uint64_t joint_moves(std::span<const std::vector<Move>> legal) const {
    std::uint64_t product = 1;
    for (const std::vector<Move>& moves : legal) {
      if (__builtin_mul_overflow(product, moves.size(), &product)) overflow();
    }
    return product;
  }

 private:
  [[noreturn]] void overflow() const {
    throw gdl::InputError(game_->program->source().name(),
                          "a count of move sequences does not fit in 64 bits");
  }

  const Game* game_;
  std::vector<std::uint64_t> nodes_;
};

/// Calls `visit(role, move)` with each part of the joint move that has this number.
template <class Move, class Visit>
void decode(std::span<const std::vector<Move>> legal, std::uint64_t number, const Visit& visit) {
  for (std::size_t role = 0; role < legal.size(); ++role) {
    const std::vector<Move>& moves = legal[role];
    visit(static_cast<RoleId>(role), moves.size() == 1 ? moves.front() : moves[number % moves.size()]);
    if (moves.size() > 1) number /= moves.size();
  }
}

/// Walks the tree one state at a time.
class StateWalker {
 public:
  StateWalker(const Engine& engine, std::size_t depth)
      : counts(engine.game(), depth), game_(&engine.game()), machine_(engine.make_machine()) {}

  /// Loads the state, and lists its legal moves; none if it is terminal.
  PerRole<std::vector<Term>> options(const State& state) {
    machine_->load(state);
    PerRole<std::vector<Term>> legal(game_->roles.size());
    if (machine_->terminal()) return legal;
    for (const RoleId role : legal.ids())
      std::ranges::copy(machine_->legal(role), std::back_inserter(legal[role]));
    return legal;
  }

  /// Counts the state's joint moves, and unless that is the last depth, hands on each successor.
  void expand(const State& state, std::size_t depth, const std::function<void(State)>& visit) {
    const PerRole<std::vector<Term>> legal = options(state);
    const std::uint64_t count = counts.joint_moves<Term>(legal);
    counts.add(depth, count);
    JointMove moves(legal.size());
    std::vector<State> successors;
    for (std::uint64_t number = 0; number < count && !counts.is_last(depth); ++number) {
      decode<Term>(legal, number, [&](RoleId role, Term move) { moves[role] = move; });
      successors.push_back(machine_->next(moves));
      if (successors.size() < lane_count && number + 1 < count) continue;
      for (State& successor : std::exchange(successors, {})) visit(std::move(successor));
      if (number + 1 < count) machine_->load(state);
    }
  }

  void walk(std::span<const State> states, std::size_t depth) {
    for (const State& state : states)
      expand(state, depth, [&](const State& next) { walk({&next, 1}, depth + 1); });
  }

  Counts counts;

 private:
  const Game* game_;
  std::unique_ptr<reasoner::Machine> machine_;
};

/// Walks the tree 512 states at a time. Each depth fills its lanes with pairs of a state and a joint move,
/// and runs when they are full.
class LaneWalker {
 public:
  LaneWalker(const Engine& engine, std::size_t depth)
      : counts(engine.game(), depth),
        kernels_(engine.step_kernels()),
        roles_(engine.game().roles.size()),
        levels_(depth) {}

  void walk(std::span<const State> states, std::size_t depth) {
    for (; !states.empty(); states = states.subspan(std::min(states.size(), lane_count))) {
      Level& level = level_at(depth);
      for (const State& state : states.first(std::min(states.size(), lane_count))) {
        for (const Term fluent : state)
          level.batch.state()[index(kernels_->fluent(fluent))].set(level.filled);
        ++level.filled;
      }
      expand(depth);
    }
    for (std::size_t below = depth + 1; below < levels_.size() && levels_[below]; ++below) step_into(below);
  }

  Counts counts;

 private:
  struct Level {
    Batch batch;
    std::size_t filled = 0;
    std::vector<std::vector<MoveId>> legal;      ///< By lane, then by role.
    std::vector<std::vector<FluentId>> fluents;  ///< By lane.
  };

  Level& level_at(std::size_t depth) {
    if (!levels_[depth]) {
      levels_[depth] = std::make_unique<Level>(Level{.batch = Batch(*kernels_)});
      levels_[depth]->legal.resize(lane_count * roles_);
      levels_[depth]->fluents.resize(lane_count);
    }
    return *levels_[depth];
  }

  void step_into(std::size_t depth) {
    Batch& batch = levels_[depth]->batch;
    if (levels_[depth]->filled == 0) return;
    batch.advance();
    std::ranges::copy(batch.next(), batch.state().begin());
    std::ranges::fill(batch.moves(), Lanes{});
    expand(depth);
  }

  /// Counts the joint moves of a level's states, passes them on, and leaves the level empty.
  void expand(std::size_t depth) {
    Level& level = *levels_[depth];
    level.batch.observe();
    const Lanes open = Lanes::first(std::exchange(level.filled, 0)) & ~level.batch.terminal();
    const auto& moves = kernels_->ground().moves;
    for (auto& list : level.legal) list.clear();
    for (const MoveId move : moves.ids()) {
      (level.batch.legal()[index(move)] & open).for_each([&](std::size_t lane) {
        level.legal[(lane * roles_) + index(moves[move].role)].push_back(move);
      });
    }
    for (auto& list : level.fluents) list.clear();
    for (const FluentId fluent : kernels_->ground().fluents.ids()) {
      const Lanes holding = std::exchange(level.batch.state()[index(fluent)], {}) & open;
      if (!counts.is_last(depth))
        holding.for_each([&](std::size_t lane) { level.fluents[lane].push_back(fluent); });
    }
    open.for_each([&](std::size_t lane) {
      const std::span<const std::vector<MoveId>> legal(&level.legal[lane * roles_], roles_);
      const std::uint64_t count = counts.joint_moves(legal);
      counts.add(depth, count);
      if (!counts.is_last(depth)) add_successors(level.fluents[lane], legal, count, depth + 1);
    });
  }

  void add_successors(const std::vector<FluentId>& state, std::span<const std::vector<MoveId>> legal,
                      std::uint64_t count, std::size_t depth) {
    Level& level = level_at(depth);
    for (std::uint64_t number = 0; number < count;) {
      // The state goes into as many lanes of one word as it has moves for.
      const std::size_t word = level.filled / Lanes::word_bits;
      std::uint64_t lanes = 0;
      for (; number < count && level.filled / Lanes::word_bits == word; ++number, ++level.filled) {
        lanes |= std::uint64_t{1} << (level.filled % Lanes::word_bits);
        decode(legal, number,
               [&](RoleId /*role*/, MoveId move) { level.batch.moves()[index(move)].set(level.filled); });
      }
      for (const FluentId fluent : state) level.batch.state()[index(fluent)].words[word] |= lanes;
      if (level.filled == lane_count) step_into(depth);
    }
  }

  const reasoner::StepKernels* kernels_;
  std::size_t roles_;
  std::vector<std::unique_ptr<Level>> levels_;
};

template <class Walker>
void walk_in_parallel(const Engine& engine, std::span<const State> frontier, std::size_t depth,
                      Counts& counts, const Progress& progress) {
  tbb::enumerable_thread_specific<Walker> walkers(std::cref(engine), counts.nodes().size());
  std::mutex mutex;
  std::size_t done = 0;
  const tbb::blocked_range<std::size_t> all(0, frontier.size(), 1 + (frontier.size() / parts));
  const auto walk = [&](const tbb::blocked_range<std::size_t>& part) {
    walkers.local().walk(frontier.subspan(part.begin(), part.size()), depth);
    const std::scoped_lock lock(mutex);
    done += part.size();
    if (progress) progress(static_cast<double>(done) / static_cast<double>(frontier.size()));
  };
  tbb::parallel_for(all, walk, tbb::simple_partitioner());
  for (const Walker& walker : walkers) {
    for (std::size_t i = depth; i < counts.nodes().size(); ++i) counts.add(i, walker.counts.nodes()[i]);
  }
}

}  // namespace

std::vector<std::uint64_t> perft(const Engine& engine, std::size_t depth, const Progress& progress) {
  StateWalker top(engine, depth);
  std::vector<State> frontier{engine.game().start};
  std::size_t reached = 0;
  const auto next_is_too_wide = [&] {
    double width = 0;
    for (const State& state : frontier)
      width += static_cast<double>(top.counts.joint_moves<Term>(top.options(state)));
    return width > most_frontier;
  };
  for (; reached + 1 < depth && frontier.size() < least_frontier && !next_is_too_wide(); ++reached) {
    for (const State& state : std::exchange(frontier, {})) {
      top.expand(state, reached, [&](State next) { frontier.push_back(std::move(next)); });
    }
  }
  if (reached == depth) return top.counts.nodes();
  const auto walk =
      engine.compiled_game() != nullptr ? walk_in_parallel<LaneWalker> : walk_in_parallel<StateWalker>;
  walk(engine, frontier, reached, top.counts, progress);
  return top.counts.nodes();
}

}  // namespace ruletick::games
