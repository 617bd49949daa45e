#include "reasoner/compiled/playouts.hpp"

#include <algorithm>

namespace ruletick::reasoner {

Playouts::Playouts(const PlayoutKernels& kernels, std::uint64_t seed, std::uint64_t block,
                   std::uint64_t matches)
    : kernels_(&kernels),
      layout_(&kernels.layout),
      memory_(kernels.slots),
      random_(seed, block),
      unstarted_(matches) {
  for (const std::vector<Slot>& bits : layout_->goals)
    goal_bits_.insert(goal_bits_.end(), bits.rbegin(), bits.rend());
}

std::optional<Tally> Playouts::tally() {
  while (!faulty_ && (unstarted_ > 0 || live_ > 0)) play_cycle();
  count_finished(started_);
  if (faulty_) return std::nullopt;
  tally_.shortest = ages_.shortest();
  tally_.longest = ages_.longest();
  std::vector<bool> path;
  collect_outcomes(0, path);
  return tally_;
}

Playouts::Match Playouts::next_match() {
  recording_ = true;
  recording_of_lane_.resize(lane_count);
  while (recordings_.empty() ? unstarted_ > 0 : !recordings_.front().over) play_cycle();
  Match match = std::move(recordings_.at(0).match);
  recordings_.pop_front();
  return match;
}

void Playouts::play_cycle() {
  // Restart once waiting has cost as much as restarting does. Matches of like length then stay in step,
  // and are scored together.
  if (unstarted_ > 0 && (live_ == 0 || idle_steps_ + ((lane_count - live_) * kernels_->phases.size()) >=
                                           kernels_->restart_cost)) {
    restart();
  }
  for (const PlayoutKernels::Phase& phase : kernels_->phases) {
    phase.kernel.run(PlayoutKernels::observe, memory_);
    if (ages_.longest() == kernels_->step_limit) stop_overlong();
    const std::size_t playing = count(memory_[layout_->playing]);
    if (playing != live_) {
      phase.kernel.run(PlayoutKernels::score, memory_);
      ages_.finish(memory_[layout_->live] & ~memory_[layout_->playing]);
    }
    if (recording_) record_endings();
    live_ = playing;
    memory_[layout_->live] = memory_[layout_->playing];
    if (playing == 0) return;
    for (const PlayoutKernels::Draw& draw : phase.draws) {
      if (draw.total.count == 0) {
        random_.fill(draw.rank.in(memory_));
      } else {
        random_.below(draw.total.in(memory_), memory_[layout_->playing], draw.rank.in(memory_));
      }
    }
    if (recording_) record_moves(phase);
    ages_.step(memory_[layout_->playing]);
    phase.kernel.run(PlayoutKernels::advance, memory_);
    tally_.steps += playing;
    idle_steps_ += lane_count - playing;
  }
}

void Playouts::stop_overlong() {
  const Lanes overlong = memory_[layout_->playing] & ages_.of_length(kernels_->step_limit);
  memory_[layout_->playing] = memory_[layout_->playing] & ~overlong;
  memory_[layout_->stuck] = memory_[layout_->stuck] | overlong;
}

void Playouts::restart() {
  const Lanes idle = ~memory_[layout_->live];
  count_finished(started_ & idle);
  Lanes& starting = memory_[layout_->chosen] = idle;
  const std::size_t number = std::min<std::uint64_t>(unstarted_, lane_count - live_);
  if (number < lane_count - live_) {
    starting = {};
    std::size_t left = number;
    idle.for_each([&](std::size_t lane) {
      if (left == 0) return;
      starting.set(lane);
      --left;
    });
  }
  if (recording_)
    starting.for_each([&](std::size_t lane) { recording_of_lane_[lane] = &recordings_.emplace_back(); });
  ages_.start(starting);
  kernels_->restart->run(0, memory_);
  started_ = memory_[layout_->live];
  unstarted_ -= number;
  live_ += number;
  idle_steps_ = 0;
}

void Playouts::complete_scoring(const Lanes& finished) {
  if (!kernels_->deferred_score) return;
  memory_[layout_->chosen] = finished;
  kernels_->deferred_score->run(0, memory_);
}

void Playouts::count_finished(const Lanes& finished) {
  if (!finished.any()) return;
  complete_scoring(finished);
  faulty_ = faulty_ || memory_[layout_->stuck].any() || memory_[layout_->unscored].any();
  count_outcomes(finished, 0, 0);
}

void Playouts::count_outcomes(const Lanes& lanes, std::size_t node, std::size_t bit) {
  if (bit == goal_bits_.size()) {
    outcomes_[node].matches += count(lanes);
    return;
  }
  const Lanes& ones = memory_[goal_bits_[bit]];
  for (const std::size_t value : {0, 1}) {
    const Lanes part = lanes & (value == 0 ? ~ones : ones);
    if (!part.any()) continue;
    if (outcomes_[node].children.at(value) == 0) {
      outcomes_[node].children.at(value) = outcomes_.size();
      outcomes_.emplace_back();
    }
    count_outcomes(part, outcomes_[node].children.at(value), bit + 1);
  }
}

void Playouts::collect_outcomes(std::size_t node, std::vector<bool>& path) {
  for (const std::size_t value : {0, 1}) {
    if (outcomes_[node].children.at(value) == 0) continue;
    path.push_back(value == 1);
    collect_outcomes(outcomes_[node].children.at(value), path);
    path.pop_back();
  }
  if (outcomes_[node].matches == 0) return;
  Outcome outcome;
  auto bit = path.begin();
  for (const RoleId role : layout_->goals.ids()) {
    std::size_t position = 0;
    for (std::size_t i = 0; i < layout_->goals[role].size(); ++i)
      position = (2 * position) + (*bit++ ? 1 : 0);
    outcome.push_back(kernels_->ground->goals[role][position].number.value_or(0));
  }
  tally_.outcomes[outcome] += outcomes_[node].matches;
  tally_.matches += outcomes_[node].matches;
}

void Playouts::record_moves(const PlayoutKernels::Phase& phase) {
  phase.kernel.run(PlayoutKernels::record, memory_);
  memory_[layout_->playing].for_each([&](std::size_t lane) {
    JointMove& joint = recording_of_lane_[lane]->match.moves.emplace_back();
    joint.reserve(phase.codes.size());
    for (const PlayoutKernels::MoveCode& role : phase.codes) {
      std::uint64_t code = 0;
      for (const Slot bit : role.bits | std::views::reverse)
        code = (2 * code) + (memory_[bit].test(lane) ? 1 : 0);
      joint.push_back(kernels_->ground->moves[role.moves.at(code)].term);
    }
  });
}

void Playouts::record_endings() {
  const Lanes finished = memory_[layout_->live] & ~memory_[layout_->playing];
  if (finished.any()) complete_scoring(finished);
  finished.for_each([&](std::size_t lane) {
    Recording& recording = *recording_of_lane_[lane];
    recording.over = true;
    recording.match.faulty = memory_[layout_->stuck].test(lane) || memory_[layout_->unscored].test(lane);
  });
}

}  // namespace ruletick::reasoner
