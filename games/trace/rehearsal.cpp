#include "games/trace/rehearsal.hpp"

#include <algorithm>
#include <bit>

namespace ruletick::games {

using reasoner::Lanes;

void Rehearsal::rehearse(std::span<const Script> scripts) {
  // With fewer, one state at a time is as fast.
  constexpr std::size_t least_matches = 8;
  cued_ = nullptr;
  rehearsed_ = 0;
  if (engine_->compiled_game() == nullptr || scripts.size() < least_matches) return;
  const reasoner::StepKernels& kernels = *engine_->step_kernels();
  if (!batch_) batch_ = std::make_unique<reasoner::Batch>(kernels);
  rehearsed_ = std::min(scripts.size(), most_matches);
  notes_.resize(most_matches);
  for (Notes& notes : notes_) {
    notes.terms.clear();
    notes.ends.clear();
  }

  const Lanes all = Lanes::first(rehearsed_);
  const std::span<Lanes> state = batch_->state();
  std::ranges::fill(state, Lanes());
  for (const Term fluent : engine_->game().start) state[index(kernels.fluent(fluent))] = all;
  Lanes playing = all;
  for (std::size_t step = 0; playing.any(); ++step) {
    batch_->observe();
    note_states(playing);
    playing = note_moves(playing, scripts, step);
    batch_->advance();
    // A lane that has stopped keeps its state, so that all are scored at once.
    const std::span<const Lanes> next = batch_->next();
    for (std::size_t i = 0; i < state.size(); ++i) state[i] = (next[i] & playing) | (state[i] & ~playing);
  }
  note_goals(all);
}

inline void Rehearsal::note(const Lanes& holds, const Lanes& lanes, Term term) {
  for (std::size_t word = 0; word < most_matches / Lanes::word_bits; ++word) {
    for (std::uint64_t rest = holds.words[word] & lanes.words[word]; rest != 0; rest &= rest - 1)
      notes_[(word * Lanes::word_bits) + std::countr_zero(rest)].terms.push_back(term);
  }
}

void Rehearsal::close_lists(const Lanes& lanes) {
  lanes.for_each([this](std::size_t lane) { notes_[lane].close_list(); });
}

void Rehearsal::note_states(const Lanes& lanes) {
  const reasoner::GroundGame& ground = engine_->compiled_game()->ground;
  const std::span<const Lanes> state = batch_->state();
  for (const reasoner::FluentId fluent : ground.fluents.ids())
    note(state[index(fluent)], lanes, ground.fluents[fluent].term);
  close_lists(lanes);

  const std::span<const Lanes> legal = batch_->legal();
  auto move = ground.moves.begin();
  for (const RoleId role : engine_->game().roles.ids()) {
    for (; move != ground.moves.end() && move->role == role; ++move)
      note(legal[move - ground.moves.begin()], lanes, move->term);
    close_lists(lanes);
  }
}

/// Returns the lanes that go on.
Lanes Rehearsal::note_moves(const Lanes& lanes, std::span<const Script> scripts, std::size_t step) {
  const reasoner::StepKernels& kernels = *engine_->step_kernels();
  const std::span<Lanes> chosen = batch_->moves();
  std::ranges::fill(chosen, Lanes());
  Lanes moving;
  lanes.for_each([&](std::size_t lane) {
    Notes& notes = notes_[lane];
    notes.last_step = step;
    notes.ends_terminal = batch_->terminal().test(lane);
    if (notes.ends_terminal || step == scripts[lane].size()) return;
    const JointMove& moves = scripts[lane][step];
    for (const RoleId role : moves.ids()) {
      const std::span<const Term> legal = notes.list(first_list(step) + 1 + index(role));
      if (std::ranges::find(legal, moves[role]) == legal.end()) return;
    }
    for (const RoleId role : moves.ids()) {
      chosen[index(kernels.move(role, moves[role]))].set(lane);
      notes.terms.push_back(moves[role]);
    }
    notes.close_list();
    moving.set(lane);
  });
  return moving;
}

void Rehearsal::note_goals(const Lanes& lanes) {
  const reasoner::GroundGame& ground = engine_->compiled_game()->ground;
  batch_->score();
  for (const RoleId role : ground.goals.ids()) {
    for (std::size_t i = 0; i < ground.goals[role].size(); ++i)
      note(batch_->goals(role)[i], lanes, ground.goals[role][i].value);
    close_lists(lanes);
  }
}

void Rehearsal::cue(std::size_t script) {
  cued_ = script < rehearsed_ ? &notes_[script] : nullptr;
  expected_step_ = 0;
}

void Rehearsal::load(std::span<const Term> state) {
  step_ = expected_step_;
  if (cued_ != nullptr &&
      std::ranges::equal(state, step_ == 0 ? engine_->game().start : cued_->list(first_list(step_))))
    return;
  cued_ = nullptr;
  understudy().load(state);
}

reasoner::Machine& Rehearsal::understudy() {
  if (!understudy_) understudy_ = engine_->make_machine();
  if (cued_ != nullptr) understudy_->load(std::exchange(cued_, nullptr)->list(first_list(step_)));
  return *understudy_;
}

bool Rehearsal::terminal() {
  return cued_ == nullptr ? understudy().terminal() : step_ == cued_->last_step && cued_->ends_terminal;
}

std::span<const Term> Rehearsal::legal(RoleId role) {
  return cued_ == nullptr ? understudy().legal(role) : cued_->list(first_list(step_) + 1 + index(role));
}

std::span<const Term> Rehearsal::goals(RoleId role) {
  if (cued_ == nullptr || step_ != cued_->last_step) return understudy().goals(role);
  return cued_->list(first_list(step_) + 1 + roles() + index(role));
}

State Rehearsal::next(const JointMove& moves) {
  if (cued_ == nullptr || step_ == cued_->last_step ||
      !std::ranges::equal(moves, cued_->list(first_list(step_) + 1 + roles())))
    return understudy().next(moves);
  expected_step_ = step_ + 1;
  const std::span<const Term> state = cued_->list(first_list(expected_step_));
  return {state.begin(), state.end()};
}

}  // namespace ruletick::games
