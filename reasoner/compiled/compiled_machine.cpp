#include "reasoner/compiled/compiled_machine.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace ruletick::reasoner {
namespace {

/// One word of the outputs, without those outside a range.
std::uint64_t outputs_between(const Propagator& values, std::size_t word, std::size_t begin,
                              std::size_t end) {
  const std::size_t first = word * word_bits;
  std::uint64_t bits = values.output_word(word);
  if (begin > first) bits &= ~std::uint64_t{0} << (begin - first);
  if (end < first + word_bits) bits &= ~(~std::uint64_t{0} << (end - first));
  return bits;
}

/// Writes the term of each output in the range that holds, and returns the end of those.
Term* write_terms(const Propagator& values, std::size_t begin, std::size_t end, const Term* terms,
                  Term* out) {
  for (std::size_t word = begin / word_bits; word * word_bits < end; ++word) {
    for (std::uint64_t rest = outputs_between(values, word, begin, end); rest != 0; rest &= rest - 1)
      *out++ = terms[(word * word_bits) + std::countr_zero(rest)];
  }
  return out;
}

}  // namespace

CompiledMachine::CompiledMachine(const GameNetworks& networks, std::size_t warm_up)
    : networks_(&networks),
      game_(&networks.game()),
      warm_up_(warm_up),
      state_(bit_words(game_->ground.fluents.size())),
      successor_bits_(state_),
      goals_(game_->ground.goals.size()) {
  const GroundGame& ground = game_->ground;
  for (const GroundGame::Fluent& fluent : ground.fluents) terms_.push_back(fluent.term);
  for (const GroundGame::Move& move : ground.moves) {
    first_move_.resize(index(move.role) + 1, terms_.size());
    terms_.push_back(move.term);
  }
  first_move_.resize(goals_.size() + 1, terms_.size());
  listed_.resize(terms_.size());
}

void CompiledMachine::load(std::span<const Term> state) {
  stepper_ = nullptr;
  if (state.size() == successor_size_ &&
      (state.empty() || std::memcmp(state.data(), listed_.data(), state.size_bytes()) == 0)) {
    std::ranges::copy(successor_bits_, state_.begin());
    return;
  }
  std::ranges::fill(state_, 0);
  for (const Term term : state) set_bit(state_, index(game_->fluent_ids.at(term)));
}

CompiledMachine::Stepper& CompiledMachine::find_stepper() {
  if (loads_++ == warm_up_) phases_ = {networks_->phases().begin(), networks_->phases().end()};
  for (std::size_t tried = 0; tried < phases_.size(); ++tried) {
    phase_ = phase_ + 1 < phases_.size() ? phase_ + 1 : 0;
    if (phases_[phase_].step->accepts(state_)) return phases_[phase_];
  }
  return general_ ? *general_ : general_.emplace(networks_->general());
}

CompiledMachine::Stepper& CompiledMachine::stepper() {
  if (stepper_ == nullptr) {
    stepper_ = &find_stepper();
    stepper_->values.set_first(game_->ground.fluents.size(), state_);
    stepper_->withdraw_moves();
    stepper_->values.settle();
  }
  return *stepper_;
}

void CompiledMachine::Stepper::withdraw_moves() {
  for (const std::uint32_t input : made) values.set(input, false);
  made.clear();
}

bool CompiledMachine::terminal() { return stepper().values.output(terms_.size()); }

std::span<const Term> CompiledMachine::legal(RoleId role) {
  Term* first = listed_.data() + first_move_[role];
  return {first, write_terms(stepper().values, first_move_[role], first_move_.at(index(role) + 1),
                             terms_.data(), first)};
}

std::span<const Term> CompiledMachine::goals(RoleId role) {
  Propagator& scorer = scorer_ ? *scorer_ : scorer_.emplace(networks_->goals());
  scorer.set_first(game_->ground.fluents.size(), state_);
  scorer.settle();
  std::size_t output = 0;
  for (const RoleId earlier : first_ids<RoleId>(index(role))) output += game_->ground.goals[earlier].size();
  goals_[role].clear();
  for (const GroundGame::Goal& goal : game_->ground.goals[role]) {
    if (scorer.output(output++)) goals_[role].push_back(goal.value);
  }
  return goals_[role];
}

State CompiledMachine::next(const JointMove& moves) {
  Stepper& now = stepper();
  now.withdraw_moves();
  for (const RoleId role : moves.ids()) {
    for (const std::uint32_t input :
         now.step->inputs_of_move[game_->move_ids.at(std::pair(role, moves[role]))])
      now.values.set(now.made.emplace_back(input), true);
  }
  now.values.settle();
  const std::size_t fluents = game_->ground.fluents.size();
  for (std::size_t word = 0; word < successor_bits_.size(); ++word)
    successor_bits_[word] = outputs_between(now.values, word, 0, fluents);
  State successor(listed_.data(), write_terms(now.values, 0, fluents, terms_.data(), listed_.data()));
  successor_size_ = successor.size();
  return successor;
}

}  // namespace ruletick::reasoner
