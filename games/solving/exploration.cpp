#include "games/solving/exploration.hpp"

#include <numeric>

#include <fmt/core.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for_each.h>

#include "games/match/record.hpp"
#include "reasoner/batch/move_counts.hpp"

namespace ruletick::games {
namespace {

/// The least of some positions, so that threads do not change which is shown.
struct Witness {
  std::vector<BitWord> row;

  void offer(std::span<const BitWord> other) {
    if (!other.empty() && (row.empty() || std::ranges::lexicographical_compare(other, row)))
      row.assign(other.begin(), other.end());
  }
};

/// One thread's part in the search.
class Explorer {
 public:
  Explorer(const Engine& engine, StateSpace& space, MemoryBudget& budget)
      : inserter(space.positions),
        changes(space.positions.width(), budget),
        ground_(&engine.compiled_game()->ground),
        space_(&space),
        budget_(&budget),
        width_(space.positions.width()),
        batch_(*engine.step_kernels()),
        counts_(*ground_),
        expander_(*engine.step_kernels(), [this](const reasoner::Expander::Brood& brood) { receive(brood); }),
        successors_(reasoner::lane_count * width_),
        goals_(reasoner::lane_count * ground_->goals.size()) {}
  Explorer(const Explorer&) = delete;
  Explorer& operator=(const Explorer&) = delete;
  ~Explorer() = default;

  void visit(std::span<const BitWord> rows) {
    reasoner::to_planes(rows, batch_.state());
    batch_.observe();
    const reasoner::Lanes live = reasoner::Lanes::first(rows.size() / width_);
    const reasoner::Lanes open = live & ~batch_.terminal();
    check_moves(rows, open);
    expander_.expand(rows, batch_, open);
    if (open != live) note_endings(rows, live & ~open);
  }

  void finish_level() {
    expander_.flush();
    inserter.flush();
  }

  PositionSet::Inserter inserter;
  Changes changes;
  Endings endings;
  std::uint64_t terminal = 0;
  Witness ill_formed;
  Witness simultaneous;

 private:
  void check_moves(std::span<const BitWord> rows, const reasoner::Lanes& open) {
    counts_.count(batch_);
    reasoner::Lanes stuck;
    reasoner::Lanes all_choose = open;
    for (const RoleId role : ground_->goals.ids()) {
      stuck = stuck | ~counts_.can_move(role);
      all_choose = all_choose & counts_.has_choice(role);
    }
    (stuck & open).for_each([&](std::size_t lane) { ill_formed.offer(rows.subspan(lane * width_, width_)); });
    if (space_->refusal || ground_->goals.size() == 1) return;
    all_choose.for_each([&](std::size_t lane) { simultaneous.offer(rows.subspan(lane * width_, width_)); });
  }

  void note_endings(std::span<const BitWord> rows, const reasoner::Lanes& lanes) {
    const std::size_t roles = ground_->goals.size();
    batch_.score();
    reasoner::read_goals(*ground_, batch_, goals_);
    terminal += count(lanes);
    Outcome outcome(roles);
    lanes.for_each([&](std::size_t lane) {
      const std::span<const BitWord> row = rows.subspan(lane * width_, width_);
      std::copy_n(&goals_[lane * roles], roles, outcome.begin());
      if (std::ranges::count(outcome, reasoner::no_goal) != 0) {
        ill_formed.offer(row);
      } else if (!space_->refusal) {
        endings.try_emplace(outcome, width_, *budget_).first->second.add(row);
      }
    });
  }

  void receive(const reasoner::Expander::Brood& brood) {
    const std::span<BitWord> rows = std::span(successors_).first(brood.size * width_);
    reasoner::to_rows(brood.batch->next(), rows);
    if (!space_->refusal) changes.learn(brood, rows);
    inserter.add(rows);
  }

  const reasoner::GroundGame* ground_;
  const StateSpace* space_;
  MemoryBudget* budget_;
  std::size_t width_;
  reasoner::Batch batch_;
  reasoner::MoveCounts counts_;
  reasoner::Expander expander_;
  std::vector<BitWord> successors_;
  std::vector<int> goals_;
};

using Explorers = tbb::enumerable_thread_specific<Explorer>;

std::string at_depth(std::size_t depth) {
  return depth == 0 ? "at the start" : fmt::format("after {} move{}", depth, depth == 1 ? "" : "s");
}

std::optional<State> witness_of(const Engine& engine, const Explorers& explorers, Witness Explorer::* kind) {
  Witness least;
  for (const Explorer& explorer : explorers) least.offer((explorer.*kind).row);
  if (least.row.empty()) return std::nullopt;
  return reasoner::unpack(engine.compiled_game()->ground, least.row);
}

Refusal fault_in(const Engine& engine, State state, std::size_t depth) {
  Game from_there = engine.game();
  from_there.start = state;
  const std::unique_ptr<reasoner::Machine> machine = engine.make_machine();
  const std::optional<Match::Fault> fault = Match(from_there, *machine).fault();
  return {Refusal::Kind::ill_formed,
          fmt::format("{}, {}", at_depth(depth), fault ? fault->message : "a goal is out of range"),
          std::move(state)};
}

std::optional<Refusal> unequal_sums(const Game& game, const Explorers& explorers) {
  std::map<std::int64_t, Outcome> by_sum;
  for (const Explorer& explorer : explorers) {
    for (const auto& [outcome, rows] : explorer.endings) {
      Outcome& least =
          by_sum.try_emplace(std::reduce(outcome.begin(), outcome.end(), std::int64_t{0}), outcome)
              .first->second;
      least = std::min(least, outcome);
    }
  }
  if (game.roles.size() == 1 || by_sum.size() <= 1) return std::nullopt;
  return Refusal{Refusal::Kind::not_constant_sum,
                 fmt::format("one ending gives {}, and another {}", describe(game, by_sum.begin()->second),
                             describe(game, by_sum.rbegin()->second))};
}

/// Looks at what the level just searched has shown.
void update_refusal(const Engine& engine, StateSpace& space, const Explorers& explorers) {
  if (space.refusal && space.refusal->kind == Refusal::Kind::ill_formed) return;
  if (std::optional<State> faulty = witness_of(engine, explorers, &Explorer::ill_formed))
    space.refusal = fault_in(engine, std::move(*faulty), space.depth);
  if (space.refusal) return;
  if (std::optional<State> state = witness_of(engine, explorers, &Explorer::simultaneous)) {
    space.refusal = {Refusal::Kind::simultaneous_moves,
                     fmt::format("{}, both roles have a choice", at_depth(space.depth)), std::move(state)};
  } else {
    space.refusal = unequal_sums(engine.game(), explorers);
  }
}

}  // namespace

StateSpace::StateSpace(const Engine& engine, MemoryBudget& budget)
    : positions(reasoner::pack(engine.compiled_game()->ground, engine.game().start), budget),
      changes(positions.width(), budget) {
  if (const std::size_t roles = engine.game().roles.size(); roles > 2)
    refusal = {Refusal::Kind::many_roles, fmt::format("it has {} roles", roles)};
}

void explore(const Engine& engine, StateSpace& space, MemoryBudget& budget,
             const std::function<void()>& progress) {
  Explorers explorers(std::cref(engine), std::ref(space), std::ref(budget));
  RowList frontier(space.positions.width(), budget);
  frontier.add(space.positions.start());
  for (;; ++space.depth) {
    frontier.consume([&](std::span<const BitWord> rows) {
      explorers.local().visit(rows);
      progress();
    });
    tbb::parallel_for_each(explorers.begin(), explorers.end(), [](Explorer& each) { each.finish_level(); });
    for (Explorer& explorer : explorers) frontier.take(explorer.inserter.fresh);
    update_refusal(engine, space, explorers);
    if (frontier.size() == 0) break;
  }
  for (Explorer& explorer : explorers) {
    space.terminal += explorer.terminal;
    if (space.refusal) continue;
    space.changes.take(explorer.changes);
    for (auto& [outcome, rows] : explorer.endings)
      space.endings.try_emplace(outcome, space.positions.width(), budget).first->second.take(rows);
  }
}

}  // namespace ruletick::games
