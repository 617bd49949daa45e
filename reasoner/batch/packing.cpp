#include "reasoner/batch/packing.hpp"

#include <algorithm>
#include <stdexcept>

namespace ruletick::reasoner {

std::vector<BitWord> pack(const GroundGame& ground, std::span<const Term> state) {
  std::vector<BitWord> row(words_for(ground.fluents.size()));
  for (const Term term : state) {
    const auto fluent = std::ranges::lower_bound(ground.fluents, term, {}, &GroundGame::Fluent::term);
    if (fluent == ground.fluents.end() || fluent->term != term)
      throw std::invalid_argument("the state has a fluent that play cannot reach");
    set_bit(row, fluent - ground.fluents.begin());
  }
  return row;
}

State unpack(const GroundGame& ground, std::span<const BitWord> row) {
  State state;
  for (const FluentId fluent : ground.fluents.ids()) {
    if (test_bit(row, index(fluent))) state.push_back(ground.fluents[fluent].term);
  }
  return state;
}

PerRole<MoveRange> move_ranges(const GroundGame& ground) {
  PerRole<MoveRange> ranges(ground.goals.size());
  for (const GroundGame::Move& move : ground.moves) ++ranges[move.role].size;
  std::size_t first = 0;
  for (MoveRange& range : ranges) range.first = std::exchange(first, first + range.size);
  return ranges;
}

void read_goals(const GroundGame& ground, Batch& batch, std::span<int> goals) {
  const std::size_t roles = ground.goals.size();
  const Lanes wanted = Lanes::first(std::min(goals.size() / roles, lane_count));
  std::ranges::fill(goals, no_goal);
  for (const RoleId role : ground.goals.ids()) {
    const std::span<const Lanes> planes = batch.goals(role);
    Lanes some;
    Lanes several;
    for (const Lanes& plane : planes) {
      several = several | (some & plane);
      some = some | plane;
    }
    for (std::size_t i = 0; i < planes.size(); ++i) {
      const int value = ground.goals[role][i].number.value_or(no_goal);
      (planes[i] & wanted & ~several).for_each([&](std::size_t lane) {
        goals[(lane * roles) + index(role)] = value;
      });
    }
  }
}

}  // namespace ruletick::reasoner
