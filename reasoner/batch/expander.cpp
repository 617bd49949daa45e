#include "reasoner/batch/expander.hpp"

#include <algorithm>

namespace ruletick::reasoner {

Expander::Expander(const StepKernels& kernels, Receiver receiver)
    : batch_(kernels),
      receiver_(std::move(receiver)),
      width_(words_for(kernels.ground().fluents.size())),
      parents_(lane_count * width_),
      moves_(kernels.ground().goals.size()) {
  options_.reserve(moves_.size());
  for (const MoveRange& range : move_ranges(kernels.ground())) {
    options_.push_back({.range = range,
                        .rows = std::vector<BitWord>(lane_count * words_for(range.size)),
                        .moves = std::vector<MoveId>(range.size)});
  }
}

void Expander::Options::list(std::size_t lane) {
  const std::size_t width = words_for(range.size);
  MoveId* end = moves.data();
  for_each_bit(std::span(rows).subspan(lane * width, width),
               [&, first = range.first](std::size_t bit) { *end++ = static_cast<MoveId>(first + bit); });
  count = end - moves.data();
}

void Expander::expand(std::span<const BitWord> states, Batch& observed, const Lanes& open) {
  if (!open.any()) return;
  for (Options& options : options_) {
    to_rows(options.range.of(observed.legal()),
            std::span(options.rows).first(states.size() / width_ * words_for(options.range.size)));
  }
  open.for_each([&](std::size_t lane) {
    for (Options& options : options_) options.list(lane);
    add_successors(states.subspan(lane * width_, width_));
  });
}

/// The role with the most moves varies from lane to lane, and the others turn like an odometer.
void Expander::add_successors(std::span<const BitWord> state) {
  RoleId varying{};
  for (const RoleId role : options_.ids()) {
    if (options_[role].count == 0) return;
    if (options_[role].count > options_[varying].count) varying = role;
  }
  parent_is_listed_ = false;
  for (bool turned = true; turned;) {
    add_lanes(state, varying);
    turned = false;
    for (const RoleId role : options_.ids()) {
      Options& options = options_[role];
      if (role == varying || turned) continue;
      turned = ++options.chosen < options.count;
      if (!turned) options.chosen = 0;
    }
  }
}

void Expander::add_lanes(std::span<const BitWord> state, RoleId varying) {
  const std::span<Lanes> made = batch_.moves();
  std::span<const MoveId> rest(options_[varying].moves.data(), options_[varying].count);
  while (!rest.empty()) {
    if (!std::exchange(parent_is_listed_, true)) {
      for (std::size_t i = 0; i < state.size(); ++i) parents_[(parent_count_ * state.size()) + i] = state[i];
      starts_[parent_count_++] = static_cast<std::uint16_t>(filled_);
    }
    // As many lanes as the word at hand has left.
    const std::size_t first = filled_;
    const std::size_t word = first / word_bits;
    const std::size_t size = std::min(rest.size(), word_bits - (first % word_bits));
    for (const RoleId role : options_.ids()) {
      if (role == varying) continue;
      const MoveId move = options_[role].moves[options_[role].chosen];
      made[index(move)].words[word] |= (~BitWord{0} >> (word_bits - size)) << (first % word_bits);
      std::fill_n(&moves_[role][first], size, move);
    }
    BitWord bit = BitWord{1} << (first % word_bits);
    MoveId* noted = &moves_[varying][first];
    for (const MoveId move : rest.first(size)) {
      made[index(move)].words[word] |= bit;
      bit <<= 1U;
      *noted++ = move;
    }
    rest = rest.subspan(size);
    filled_ = first + size;
    if (filled_ == lane_count) flush();
  }
}

void Expander::flush() {
  if (filled_ == 0) return;
  const Brood brood{.batch = &batch_,
                    .size = std::exchange(filled_, 0),
                    .parents = std::span(parents_).first(parent_count_ * width_),
                    .starts = std::span(starts_).first(std::exchange(parent_count_, 0)),
                    .moves = &moves_};
  parent_is_listed_ = false;
  spread_to_planes(brood.parents, brood.starts, batch_.state());
  batch_.advance();
  receiver_(brood);
  std::ranges::fill(batch_.moves(), Lanes{});
}

}  // namespace ruletick::reasoner
