#include "games/match/perft.hpp"

#include <algorithm>
#include <mutex>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_for_each.h>

#include "gdl/diagnostic.hpp"
#include "reasoner/batch/expander.hpp"
#include "reasoner/batch/move_sweep.hpp"

namespace ruletick::games {
namespace {

using reasoner::Batch;
using reasoner::BitWord;
using reasoner::Expander;
using reasoner::lane_count;
using reasoner::Lanes;

// The tree's top is expanded until it has enough states, which the threads then share in so many parts. Lanes
// need more, so that the batch that waits at each depth is a small share of the work.
constexpr std::size_t parts = 256;
constexpr std::size_t least_states = 2048;
constexpr std::size_t most_states = 200'000;
constexpr std::size_t least_rows = 32'768;
constexpr std::size_t most_words = 4'000'000;

/// The joint moves from the states at each depth.
class Counts {
 public:
  Counts(const Game& game, std::size_t depth) : game_(&game), nodes_(depth) {}

  [[nodiscard]] const std::vector<std::uint64_t>& nodes() const { return nodes_; }
  [[nodiscard]] bool is_last(std::size_t depth) const { return depth + 1 == nodes_.size(); }

  void add(std::size_t depth, std::uint64_t count) {
    if (__builtin_add_overflow(nodes_[depth], count, &nodes_[depth])) overflow();
  }

  [[noreturn]] void overflow() const {
    throw gdl::InputError(game_->program->source().name(),
                          "a count of move sequences does not fit in 64 bits");
  }

 private:
  const Game* game_;
  std::vector<std::uint64_t> nodes_;
};

/// The joint move that has this number.
JointMove decode(const PerRole<std::vector<Term>>& legal, std::uint64_t number) {
  JointMove moves;
  moves.reserve(legal.size());
  for (const std::vector<Term>& options : legal) {
    moves.push_back(options[number % options.size()]);
    number /= options.size();
  }
  return moves;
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

  [[nodiscard]] std::uint64_t joint_moves(const PerRole<std::vector<Term>>& legal) const {
    std::uint64_t product = 1;
    for (const std::vector<Term>& moves : legal) {
      if (__builtin_mul_overflow(product, moves.size(), &product)) counts.overflow();
    }
    return product;
  }

  /// Counts the state's joint moves, and unless that is the last depth, hands on each successor.
  void expand(const State& state, std::size_t depth, const std::function<void(State)>& visit) {
    const PerRole<std::vector<Term>> legal = options(state);
    const std::uint64_t count = joint_moves(legal);
    counts.add(depth, count);
    std::vector<State> successors;
    for (std::uint64_t number = 0; number < count && !counts.is_last(depth); ++number) {
      successors.push_back(machine_->next(decode(legal, number)));
      if (successors.size() < lane_count && number + 1 < count) continue;
      for (State& successor : std::exchange(successors, {})) visit(std::move(successor));
      if (number + 1 < count) machine_->load(state);
    }
  }

  void walk(std::span<const State> states, std::size_t depth) {
    for (const State& state : states)
      expand(state, depth, [&](const State& next) { walk({&next, 1}, depth + 1); });
  }
  static void finish() {}

  Counts counts;

 private:
  const Game* game_;
  std::unique_ptr<reasoner::Machine> machine_;
};

/// Walks the tree 512 states at a time. Each depth has an expander, which runs when its lanes are full. The
/// last moves are only counted, and those before them are swept if that suits.
class LaneWalker {
 public:
  LaneWalker(const Engine& engine, std::size_t depth)
      : counts(engine.game(), depth),
        kernels_(engine.step_kernels()),
        width_(reasoner::words_for(kernels_->ground().fluents.size())),
        roots_(*kernels_),
        leaves_(*kernels_),
        moves_(kernels_->ground()),
        sweep_(kernels_->ground()),
        levels_(depth) {}
  LaneWalker(const LaneWalker&) = delete;
  LaneWalker& operator=(const LaneWalker&) = delete;
  ~LaneWalker() = default;

  /// Calls `visit(rows, open)` with each batch of the states, once `roots_` has observed it.
  template <class Visit>
  void observe(std::span<const BitWord> states, const Visit& visit) {
    for (std::size_t first = 0; first < states.size(); first += lane_count * width_) {
      const std::span<const BitWord> rows =
          states.subspan(first, std::min(lane_count * width_, states.size() - first));
      reasoner::to_planes(rows, roots_.state());
      visit(rows, open_lanes(roots_, Lanes::first(rows.size() / width_)));
    }
  }

  /// Replaces the states by their successors and counts those, unless they would fill more than `most` words.
  bool widen(std::vector<BitWord>& states, std::size_t depth, std::size_t most) {
    double width = 0;
    observe(states,
            [&](auto /*rows*/, const Lanes& open) { width += static_cast<double>(joint_moves(open)); });
    if (width * static_cast<double>(width_) > static_cast<double>(most)) return false;
    std::vector<BitWord> successors;
    Expander expander(*kernels_, [&](const Expander::Brood& brood) {
      successors.resize(successors.size() + (brood.size * width_));
      reasoner::to_rows(brood.batch->next(), std::span(successors).last(brood.size * width_));
    });
    observe(states,
            [&](std::span<const BitWord> rows, const Lanes& open) { expander.expand(rows, roots_, open); });
    expander.flush();
    counts.add(depth, successors.size() / width_);
    states = std::move(successors);
    return true;
  }

  void walk(std::span<const BitWord> states, std::size_t depth) {
    observe(states, [&](std::span<const BitWord> rows, const Lanes& open) {
      counts.add(depth, joint_moves(open));
      if (!counts.is_last(depth)) level_at(depth + 1).expander.expand(rows, roots_, open);
    });
  }

  void finish() {
    for (const std::unique_ptr<Level>& level : levels_) {
      if (level) level->expander.flush();
    }
  }

  Counts counts;

 private:
  struct Level {
    Expander expander;  ///< Makes this depth's states.
    std::vector<BitWord> rows;
  };

  /// Observes the batch, and counts its moves.
  Lanes open_lanes(Batch& batch, const Lanes& live) {
    batch.observe();
    moves_.count(batch);
    return live & ~batch.terminal();
  }

  [[nodiscard]] std::uint64_t joint_moves(const Lanes& open) const {
    const std::optional<std::uint64_t> count = moves_.joint_moves(open);
    if (!count) counts.overflow();
    return *count;
  }

  Level& level_at(std::size_t depth) {
    if (!levels_[depth]) {
      levels_[depth] = std::make_unique<Level>(
          Level{Expander(*kernels_, [this, depth](const Expander::Brood& brood) { receive(brood, depth); }),
                std::vector<BitWord>(lane_count * width_)});
    }
    return *levels_[depth];
  }

  void receive(const Expander::Brood& brood, std::size_t depth) {
    Batch& batch = *brood.batch;
    std::ranges::copy(batch.next(), batch.state().begin());
    const Lanes open = open_lanes(batch, Lanes::first(brood.size));
    counts.add(depth, joint_moves(open));
    if (counts.is_last(depth) || !open.any()) return;
    if (counts.is_last(depth + 1) && sweep_.suits(moves_, open)) {
      sweep_.run(batch, moves_, open, [&](const Lanes& live) {
        std::ranges::copy(batch.next(), leaves_.state().begin());
        counts.add(depth + 1, joint_moves(open_lanes(leaves_, live)));
      });
      return;
    }
    const std::span<BitWord> rows = std::span(levels_[depth]->rows).first(brood.size * width_);
    reasoner::to_rows(batch.state(), rows);
    level_at(depth + 1).expander.expand(rows, batch, open);
  }

  const reasoner::StepKernels* kernels_;
  std::size_t width_;
  Batch roots_;
  Batch leaves_;
  reasoner::MoveCounts moves_;
  reasoner::MoveSweep sweep_;
  std::vector<std::unique_ptr<Level>> levels_;
};

/// Each state of the frontier is `width` elements.
template <class Walker, class Element>
void walk_in_parallel(const Engine& engine, std::span<const Element> frontier, std::size_t width,
                      std::size_t depth, Counts& counts, const Progress& progress) {
  tbb::enumerable_thread_specific<Walker> walkers(std::cref(engine), counts.nodes().size());
  std::mutex mutex;
  std::size_t done = 0;
  const std::size_t size = frontier.size() / width;
  const auto walk = [&](const tbb::blocked_range<std::size_t>& part) {
    walkers.local().walk(frontier.subspan(part.begin() * width, part.size() * width), depth);
    const std::scoped_lock lock(mutex);
    done += part.size();
    if (progress) progress(static_cast<double>(done) / static_cast<double>(size));
  };
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, size, 1 + (size / parts)), walk,
                    tbb::simple_partitioner());
  tbb::parallel_for_each(walkers.begin(), walkers.end(), [](Walker& walker) { walker.finish(); });
  for (const Walker& walker : walkers) {
    for (std::size_t i = depth; i < counts.nodes().size(); ++i) counts.add(i, walker.counts.nodes()[i]);
  }
}

std::vector<std::uint64_t> perft_by_states(const Engine& engine, std::size_t depth,
                                           const Progress& progress) {
  StateWalker top(engine, depth);
  std::vector<State> frontier{engine.game().start};
  std::size_t reached = 0;
  const auto next_is_too_wide = [&] {
    double width = 0;
    for (const State& state : frontier) width += static_cast<double>(top.joint_moves(top.options(state)));
    return width > most_states;
  };
  for (; reached + 1 < depth && frontier.size() < least_states && !next_is_too_wide(); ++reached) {
    for (const State& state : std::exchange(frontier, {})) {
      top.expand(state, reached, [&](State next) { frontier.push_back(std::move(next)); });
    }
  }
  walk_in_parallel<StateWalker, State>(engine, frontier, 1, reached, top.counts, progress);
  return top.counts.nodes();
}

std::vector<std::uint64_t> perft_by_lanes(const Engine& engine, std::size_t depth, const Progress& progress) {
  LaneWalker top(engine, depth);
  std::vector<BitWord> frontier = reasoner::pack(engine.compiled_game()->ground, engine.game().start);
  const std::size_t width = frontier.size();
  std::size_t reached = 0;
  // The states of the last two depths are the most, and need never be rows.
  while (reached + 3 < depth && frontier.size() < least_rows * width &&
         top.widen(frontier, reached, most_words))
    ++reached;
  walk_in_parallel<LaneWalker, BitWord>(engine, frontier, width, reached, top.counts, progress);
  return top.counts.nodes();
}

}  // namespace

std::vector<std::uint64_t> perft(const Engine& engine, std::size_t depth, const Progress& progress) {
  if (depth == 0) return {};
  return (engine.compiled_game() != nullptr ? perft_by_lanes : perft_by_states)(engine, depth, progress);
}

}  // namespace ruletick::games
