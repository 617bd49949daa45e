#include "reasoner/compiled/partial_machine.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ruletick::reasoner {
namespace {

constexpr double gates_per_move = 8;

}  // namespace

PartialMachine::PartialMachine(const GroundGame& game, const AtomOrder& order)
    : game_(&game),
      inputs_(add_fluent_inputs(game, circuit_)),
      logic_(game, order, circuit_, inputs_),
      first_user_(circuit_.nodes().size() + 1),
      values_(circuit_.nodes().size(), Known::either),
      stale_(bit_words(values_.size())) {
  Signals roots{logic_.signal(game.terminal)};
  for (const GroundGame::Fluent& fluent : game.fluents) roots.push_back(logic_.signal(fluent.next));
  for (const GroundGame::Move& move : game.moves) roots.push_back(logic_.signal(move.legal));
  const IdVector<NodeId, bool> cone = circuit_.cone(roots);
  for (const NodeId id : cone.ids()) {
    if (!cone[id]) continue;
    const Circuit::Node& node = circuit_.nodes()[id];
    if (const MoveSet* set = logic_.moves().set_of(id)) sets_.emplace_back(id, set);
    if (!node.is_gate()) continue;
    gates_.push_back(id);
    for (const Signal operand : {node.a, node.b}) ++first_user_[operand.node()];
  }
  std::partial_sum(first_user_.begin(), first_user_.end(), first_user_.begin());
  users_.resize(first_user_.back());
  for (const NodeId id : gates_) {
    for (const Signal operand : {circuit_.nodes()[id].a, circuit_.nodes()[id].b})
      users_[--first_user_[operand.node()]] = id;
  }
  values_[never.node()] = Known::no;
}

Known PartialMachine::value(Signal signal) const {
  const std::size_t flags = index(values_[signal.node()]);
  return static_cast<Known>(signal.is_negated() ? (flags >> 1U) | ((flags & 1U) << 1U) : flags);
}

void PartialMachine::assign(NodeId id, Known known_value) {
  ++work_;
  if (std::exchange(values_[id], known_value) == known_value) return;
  for (std::size_t i = first_user_[id]; i < first_user_.at(index(id) + 1); ++i)
    set_bit(stale_, index(users_[i]));
}

/// Rules make no other kind of gate than conjunctions.
void PartialMachine::settle() {
  for (std::size_t word = 0; word < stale_.size(); ++word) {
    while (stale_[word] != 0) {
      const auto id = static_cast<NodeId>((word * word_bits) + std::countr_zero(stale_[word]));
      stale_[word] &= stale_[word] - 1;
      const std::size_t a = index(value(circuit_.nodes()[id].a));
      const std::size_t b = index(value(circuit_.nodes()[id].b));
      assign(id, static_cast<Known>(((a | b) & index(Known::no)) | (a & b & index(Known::yes))));
    }
  }
}

void PartialMachine::choose_moves() {
  options_.assign(game_->goals.size(), 0);
  IdVector<MoveId, std::uint8_t> possible;
  possible.reserve(game_->moves.size());
  for (const GroundGame::Move& move : game_->moves)
    options_[move.role] += possible.emplace_back(value(move.legal) == Known::no ? 0 : 1);
  for (const auto& [id, set] : sets_) {
    std::size_t inside = 0;
    for (const MoveId move : set->moves) inside += possible[move];
    assign(id, inside == 0 || inside == options_[set->role] ? known(inside != 0) : Known::either);
    work_ += set->moves.size() / 8;
  }
  work_ += possible.size();
}

std::optional<Partial> PartialMachine::step(const Partial& state) {
  for (const FluentId fluent : state.ids()) assign(inputs_[fluent].node(), state[fluent]);
  settle();
  choose_moves();
  settle();
  if (value(game_->terminal) == Known::yes || std::ranges::count(options_, 0) > 0) return std::nullopt;
  Partial next;
  next.reserve(state.size());
  for (const GroundGame::Fluent& fluent : game_->fluents) next.push_back(value(fluent.next));
  return next;
}

double PartialMachine::cost(const Partial& state) {
  step(state);
  const auto open = std::ranges::count_if(gates_, [&](NodeId id) {
    return value(circuit_.nodes()[id].a) == Known::either && value(circuit_.nodes()[id].b) == Known::either;
  });
  return static_cast<double>(open + std::ranges::count(state, Known::either)) +
         (gates_per_move * static_cast<double>(std::reduce(options_.begin(), options_.end())));
}

}  // namespace ruletick::reasoner
