#include "viz/live/history.hpp"

namespace ruletick::viz {
namespace {

std::size_t bytes_of(const reasoner::Snapshot& state) {
  constexpr std::size_t overhead = 1024;
  std::size_t bytes = overhead;
  for (const reasoner::Rows& rows : state.rows) bytes += rows.cells.size() * sizeof(gdl::Term);
  for (const auto& [layer, cells] : state.layers) bytes += cells.bytes();
  return bytes;
}

}  // namespace

const reasoner::Snapshot& History::at_or_before(std::uint64_t tick) const {
  return std::prev(states_.upper_bound(std::max(tick, first_tick())))->second;
}

void History::add(reasoner::Snapshot state) {
  forget(states_.lower_bound(state.tick), states_.end());
  bytes_ += bytes_of(state);
  states_.emplace(state.tick, std::move(state));
  while (bytes_ > max_history_bytes && states_.size() > 2)
    forget(states_.begin(), std::next(states_.begin()));
}

void History::forget_after(std::uint64_t tick) { forget(states_.upper_bound(tick), states_.end()); }

void History::forget(States::iterator first, States::iterator last) {
  for (; first != last; first = states_.erase(first)) bytes_ -= bytes_of(first->second);
}

}  // namespace ruletick::viz
