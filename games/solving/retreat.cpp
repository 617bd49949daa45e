#include "games/solving/retreat.hpp"

namespace ruletick::games {
namespace {

constexpr std::size_t guesses_in_a_run = 2 * reasoner::lane_count;

}  // namespace

Retreat::Retreat(const Engine& engine, const StateSpace& space, const ChangeIndex& index, const Round& round,
                 MemoryBudget& budget)
    : newly_settled(space.positions.width(), budget),
      space_(&space),
      index_(&index),
      round_(&round),
      width_(space.positions.width()),
      roles_(engine.game().roles.size()),
      batch_(*engine.step_kernels()),
      counts_(engine.compiled_game()->ground),
      planes_(batch_.state().size()),
      guessed_(guesses_in_a_run + reasoner::lane_count, width_),
      found_(reasoner::lane_count, width_),
      successors_(reasoner::lane_count * width_),
      needed_(reasoner::lane_count) {}

void Retreat::go_back_from(std::span<const BitWord> rows) {
  reasoner::to_planes(rows, planes_);
  index_->match(planes_, reasoner::Lanes::first(rows.size() / width_),
                [&](ChangeId change, const reasoner::Lanes& lanes) { undo(change, rows, lanes); });
}

void Retreat::finish_round() {
  look_up_guesses();
  confirm();
}

void Retreat::undo(ChangeId change, std::span<const BitWord> rows, const reasoner::Lanes& lanes) {
  const BitWord* flips = space_->changes.flips(change).data();
  const BitWord* always = space_->changes.always(change).data();
  const BitWord* ever = space_->changes.ever(change).data();
  with_width(width_, [&](auto words) {
    std::size_t size = guessed_.size;
    lanes.for_each([&](std::size_t lane) {
      const BitWord* row = &rows[lane * words];
      BitWord misfit = 0;
      for (std::size_t i = 0; i < words; ++i) misfit |= (always[i] & ~row[i]) | (row[i] & ~ever[i]);
      xor_words(row, flips, words, &guessed_.rows[size * words]);
      guessed_.changes[size] = change;
      size += misfit == 0 ? 1 : 0;
    });
    guessed_.size = size;
  });
  if (guessed_.size >= guesses_in_a_run) look_up_guesses();
}

void Retreat::look_up_guesses() {
  const std::size_t size = std::exchange(guessed_.size, 0);
  guesses += size;
  space_->positions.find(guessed_.rows, std::span(guessed_.marks).first(size));
  with_width(width_, [&](auto words) {
    PositionSet::Mark absent = settled;
    for (std::size_t i = 0; i < size; ++i) {
      PositionSet::Mark* mark = guessed_.marks[i];
      const std::size_t at = found_.size;
      for (std::size_t k = 0; k < words; ++k) found_.rows[(at * words) + k] = guessed_.rows[(i * words) + k];
      found_.changes[at] = guessed_.changes[i];
      found_.marks[at] = mark;
      const bool is_open =
          std::atomic_ref(mark != nullptr ? *mark : absent).load(std::memory_order_relaxed) < settled;
      found_.size = at + (is_open ? 1 : 0);
      if (found_.size == reasoner::lane_count) confirm();
    }
  });
}

reasoner::Lanes Retreat::play_found() {
  reasoner::to_planes(std::span(found_.rows).first(found_.size * width_), batch_.state());
  const std::span<reasoner::Lanes> made = batch_.moves();
  std::ranges::fill(made, reasoner::Lanes{});
  for (const RoleId role : first_ids<RoleId>(roles_)) {
    for (std::size_t lane = 0; lane < found_.size; ++lane)
      made[index(space_->changes.move(found_.changes[lane], role))].set(lane);
  }
  batch_.observe();
  batch_.advance();
  reasoner::to_rows(batch_.next(), successors_);
  reasoner::Lanes illegal = batch_.terminal();
  const std::span<const reasoner::Lanes> legal = batch_.legal();
  for (std::size_t move = 0; move < made.size(); ++move) illegal = illegal | (made[move] & ~legal[move]);
  return reasoner::Lanes::first(found_.size) & ~illegal;
}

void Retreat::confirm() {
  if (found_.size == 0) return;
  const reasoner::Lanes legal = play_found();
  if (const std::optional<RoleId> role = round_->resisting) {
    counts_.count(batch_);
    reasoner::to_rows(counts_.digits(*role), needed_);
  } else {
    std::ranges::fill(needed_, 1);
  }
  with_width(width_, [&](auto words) {
    legal.for_each([&](std::size_t lane) {
      const BitWord* row = &found_.rows[lane * words];
      BitWord* flipped = &successors_[lane * words];
      xor_words(row, flipped, words, flipped);
      if (equal_words(flipped, space_->changes.flips(found_.changes[lane]).data(), words) &&
          settles(*found_.marks[lane], needed_[lane]))
        newly_settled.add({row, words});
    });
  });
  found_.size = 0;
}

/// Another thread can have settled the position only in this round, and only if one move is enough.
bool Retreat::settles(PositionSet::Mark& mark, std::uint64_t needed) const {
  const std::atomic_ref shared(mark);
  if (needed > 1 && shared.fetch_add(1, std::memory_order_relaxed) + 1 < needed) return false;
  return shared.exchange(round_->mark, std::memory_order_relaxed) < settled;
}

}  // namespace ruletick::games
