#include "games/solving/retrograde.hpp"

#include <set>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for_each.h>

#include "games/solving/retreat.hpp"

namespace ruletick::games {
namespace {

/// What the positions of one round have in common.
struct Verdict {
  const reasoner::Outcome* outcome = nullptr;
  std::size_t distance = 0;

  friend bool operator==(const Verdict&, const Verdict&) = default;
};

/// The search for all positions from which some endings can be forced, best first and nearest first. A
/// position keeps the count of its resisting role's bad moves from one ending to the next.
struct Pursuit {
  std::optional<RoleId> resisting;
  std::vector<Endings::value_type*> targets;  ///< The best is the last.
  RowList frontier;
  Verdict verdict;  ///< Of the frontier.
  std::uint64_t effort = 0;

  [[nodiscard]] bool is_over() const { return frontier.size() == 0 && targets.empty(); }
  [[nodiscard]] std::uint64_t effort_after_next_round() const {
    return is_over() ? std::numeric_limits<std::uint64_t>::max() : effort + frontier.size();
  }
};

class Retrograde {
 public:
  Retrograde(const Engine& engine, StateSpace& space, MemoryBudget& budget,
             const std::function<void(std::size_t)>& progress)
      : engine_(&engine),
        space_(&space),
        budget_(&budget),
        progress_(&progress),
        index_(space.changes, budget),
        retreats_(std::cref(engine), std::cref(space), std::cref(index_), std::cref(round_),
                  std::ref(budget)) {
    space.positions.add_marks();
  }

  /// Stops as soon as the start is settled. It is not known whose wins will reach it, so the two roles'
  /// searches get equal effort. They cannot meet. What neither reaches is drawn.
  void settle_start() {
    const auto lead = [](const reasoner::Outcome& goals) {
      return std::int64_t{goals.front()} - goals.back();
    };
    Pursuit first = pursuit(RoleId{1}, [&](const auto& goals) { return lead(goals) > 0; });
    Pursuit second = pursuit(RoleId{0}, [&](const auto& goals) { return lead(goals) < 0; });
    std::ranges::reverse(second.targets);
    // This takes all of a puzzle's endings too.
    Pursuit level = pursuit(std::nullopt, [&](const auto& goals) { return lead(goals) == 0; });
    while (!verdict_of(space_->positions.start())) {
      Pursuit& next = first.effort_after_next_round() <= second.effort_after_next_round() ? first : second;
      if (next.is_over() && level.is_over()) return;
      advance(next.is_over() ? level : next);
    }
  }

  [[nodiscard]] PerfectPlay perfect_play() const {
    const std::optional<Verdict> start = verdict_of(space_->positions.start());
    PerfectPlay play{.line = best_line()};
    if (start) {
      play.value.assign(start->outcome->begin(), start->outcome->end());
      play.distance = start->distance;
    } else if (space_->endings.empty()) {
      play.value.assign(2, 50);
    } else {
      const reasoner::Outcome& any = space_->endings.begin()->first;
      play.value.assign(2, (static_cast<double>(any.front()) + any.back()) / 2);
    }
    return play;
  }

 private:
  template <class Wanted>
  Pursuit pursuit(std::optional<RoleId> resisting, const Wanted& wanted) {
    Pursuit result{.resisting = resisting, .frontier = {space_->positions.width(), *budget_}};
    for (Endings::value_type& ending : space_->endings) {
      if (wanted(ending.first)) result.targets.push_back(&ending);
    }
    return result;
  }

  void advance(Pursuit& pursuit) {
    const bool starts = pursuit.frontier.size() == 0;
    pursuit.verdict = starts ? Verdict{&pursuit.targets.back()->first, 0}
                             : Verdict{pursuit.verdict.outcome, pursuit.verdict.distance + 1};
    round_ = {settled + static_cast<PositionSet::Mark>(verdicts_.size()), pursuit.resisting};
    verdicts_.push_back(pursuit.verdict);
    if (starts) {
      pursuit.targets.back()->second.consume([&](std::span<const BitWord> rows) { settle_endings(rows); });
      pursuit.targets.pop_back();
    } else {
      pursuit.frontier.consume([&](std::span<const BitWord> rows) {
        retreats_.local().go_back_from(rows);
        (*progress_)(pursuit.verdict.distance);
      });
      tbb::parallel_for_each(retreats_.begin(), retreats_.end(), [](Retreat& each) { each.finish_round(); });
    }
    for (Retreat& retreat : retreats_) {
      pursuit.frontier.take(retreat.newly_settled);
      pursuit.effort += std::exchange(retreat.guesses, 0);
    }
  }

  void settle_endings(std::span<const BitWord> rows) {
    const std::size_t width = space_->positions.width();
    std::vector<PositionSet::Mark*> marks(rows.size() / width);
    space_->positions.find(rows, marks);
    RowList& list = retreats_.local().newly_settled;
    for (std::size_t i = 0; i < marks.size(); ++i) {
      *marks[i] = round_.mark;
      list.add(rows.subspan(i * width, width));
    }
  }

  [[nodiscard]] std::optional<Verdict> verdict_of(std::span<const BitWord> row) const {
    PositionSet::Mark* mark = nullptr;
    space_->positions.find(row, {&mark, 1});
    return *mark < settled ? std::nullopt : std::optional(verdicts_[*mark - settled]);
  }

  struct Successor {
    JointMove moves;
    std::vector<BitWord> row;
  };

  /// In the order of their moves.
  [[nodiscard]] std::vector<Successor> successors(std::span<const BitWord> row,
                                                  reasoner::Batch& batch) const {
    std::vector<Successor> result;
    const reasoner::GroundGame& ground = engine_->compiled_game()->ground;
    reasoner::Expander expander(*engine_->step_kernels(), [&](const reasoner::Expander::Brood& brood) {
      std::vector<BitWord> rows(brood.size * row.size());
      reasoner::to_rows(brood.batch->next(), rows);
      for (std::size_t lane = 0; lane < brood.size; ++lane) {
        const std::span<const BitWord> own = std::span(rows).subspan(lane * row.size(), row.size());
        Successor& successor = result.emplace_back(Successor{.row = {own.begin(), own.end()}});
        for (const auto& moves : *brood.moves) successor.moves.push_back(ground.moves[moves[lane]].term);
      }
    });
    reasoner::to_planes(row, batch.state());
    batch.observe();
    expander.expand(row, batch, reasoner::Lanes::first(1));
    expander.flush();
    return result;
  }

  /// Takes the first move that keeps the value and comes one nearer the end. Endless play keeps to the
  /// positions without a verdict, and closes its loop when it can.
  [[nodiscard]] std::vector<JointMove> best_line() const {
    std::vector<JointMove> line;
    reasoner::Batch batch(*engine_->step_kernels());
    std::vector<BitWord> row(space_->positions.start().begin(), space_->positions.start().end());
    std::optional<Verdict> wanted = verdict_of(row);
    std::set<std::vector<BitWord>> seen;
    while (wanted ? wanted->distance-- > 0 : seen.insert(row).second && line.size() < max_endless_line) {
      std::vector<Successor> options = successors(row, batch);
      std::erase_if(options, [&](const Successor& option) { return verdict_of(option.row) != wanted; });
      std::ranges::stable_partition(options,
                                    [&](const Successor& option) { return seen.contains(option.row); });
      line.push_back(std::move(options.at(0).moves));
      row = std::move(options.at(0).row);
    }
    return line;
  }

  const Engine* engine_;
  StateSpace* space_;
  MemoryBudget* budget_;
  const std::function<void(std::size_t)>* progress_;
  ChangeIndex index_;
  Round round_;
  std::vector<Verdict> verdicts_;  ///< Of each round.
  tbb::enumerable_thread_specific<Retreat> retreats_;
};

}  // namespace

PerfectPlay find_perfect_play(const Engine& engine, StateSpace& space, MemoryBudget& budget,
                              const std::function<void(std::size_t)>& progress) {
  Retrograde retrograde(engine, space, budget, progress);
  retrograde.settle_start();
  return retrograde.perfect_play();
}

}  // namespace ruletick::games
