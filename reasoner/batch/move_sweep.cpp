#include "reasoner/batch/move_sweep.hpp"

namespace ruletick::reasoner {
namespace {

// Filling 512 lanes one by one takes about as long as a round of a game with so many fluents and moves.
constexpr double planes_like_filling = 800;

std::uint64_t largest_number(std::span<const Lanes> digits, Lanes lanes) {
  std::uint64_t largest = 0;
  for (std::size_t place = digits.size(); place-- > 0;) {
    if (!(lanes & digits[place]).any()) continue;
    lanes = lanes & digits[place];
    largest |= std::uint64_t{1} << place;
  }
  return largest;
}

}  // namespace

MoveSweep::MoveSweep(const GroundGame& ground)
    : ranges_(move_ranges(ground)), untried_(ground.moves.size()), choosing_(ranges_.size()) {
  const auto planes = static_cast<double>(ground.fluents.size() + ground.moves.size());
  least_use_ = planes / (planes + planes_like_filling);
}

bool MoveSweep::suits(const MoveCounts& counts, const Lanes& open) const {
  Lanes chosen;
  std::uint64_t rounds = 0;
  for (const RoleId role : ranges_.ids()) {
    const Lanes choosing = counts.has_choice(role) & open;
    if ((chosen & choosing).any()) return false;
    chosen = chosen | choosing;
    rounds = std::max(rounds, largest_number(counts.digits(role), open));
  }
  return static_cast<double>(counts.joint_moves(open).value_or(0)) >=
         least_use_ * static_cast<double>(rounds * lane_count);
}

void MoveSweep::run(Batch& batch, const MoveCounts& counts, Lanes open,
                    const std::function<void(const Lanes&)>& visit) {
  std::ranges::copy(batch.legal(), untried_.begin());
  Lanes with_choice;
  for (const RoleId role : ranges_.ids()) {
    choosing_[role] = counts.has_choice(role);
    with_choice = with_choice | choosing_[role];
  }
  for (bool is_first = true;; is_first = false) {
    for (const RoleId role : ranges_.ids()) {
      if (!is_first && !(choosing_[role] & open).any()) continue;
      const auto [first, size] = ranges_[role];
      open = open & take_first(std::span(untried_).subspan(first, size), choosing_[role],
                               batch.moves().subspan(first, size));
    }
    if (!open.any()) return;
    batch.advance();
    visit(open);
    open = open & with_choice;
  }
}

}  // namespace ruletick::reasoner
