#include "reasoner/compiled/game_circuit.hpp"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "gdl/components.hpp"

namespace ruletick::reasoner {
namespace {

auto operands(const GroundGame& game, AtomId atom) {
  return game.literals_of(atom) | std::views::transform(&GroundLiteral::atom);
}

}  // namespace

AtomOrder::AtomOrder(const GroundGame& game) {
  std::vector<gdl::Edge> users;
  users.reserve(game.literals.size());
  for (const AtomId atom : game.atoms.ids()) {
    for (const AtomId operand : operands(game, atom)) users.emplace_back(index(operand), index(atom));
  }
  std::vector<std::uint32_t> moves;
  for (const MoveId move : game.moves.ids()) moves.push_back(index(game.atom_of(move)));
  const std::vector<bool> after_moves = gdl::reachable(game.atoms.size(), users, moves);
  for (gdl::Edge& edge : users) std::swap(edge.first, edge.second);
  std::ranges::copy(gdl::strong_components(game.atoms.size(), users), std::back_inserter(components));

  std::ranges::copy(game.atoms.ids() | std::views::drop(game.fluents.size() + game.moves.size()),
                    std::back_inserter(atoms));
  std::ranges::stable_sort(atoms, {}, [&](AtomId atom) {
    return std::pair<bool, std::uint32_t>(after_moves[index(atom)], components[atom]);
  });
  first_after_moves = std::ranges::count_if(atoms, [&](AtomId atom) { return !after_moves[index(atom)]; });
}

AtomOrder AtomOrder::only_for(const GroundGame& game, std::vector<AtomId> roots) const {
  IdVector<AtomId, bool> needed(game.atoms.size());
  while (!roots.empty()) {
    const AtomId atom = roots.back();
    roots.pop_back();
    if (!needed[atom]) std::ranges::copy(operands(game, atom), std::back_inserter(roots));
    needed[atom] = true;
  }
  AtomOrder result = *this;
  const auto is_spare = [&](AtomId atom) { return !needed[atom]; };
  result.first_after_moves -= std::ranges::count_if(std::span(atoms).first(first_after_moves), is_spare);
  std::erase_if(result.atoms, is_spare);
  return result;
}

IdVector<FluentId, Signal> add_fluent_inputs(const GroundGame& game, Circuit& circuit) {
  IdVector<FluentId, Signal> inputs(game.fluents.size());
  std::ranges::generate(inputs, [&] { return circuit.add_input(); });
  return inputs;
}

GameCircuit::GameCircuit(const GroundGame& game, const AtomOrder& order, Circuit& circuit,
                         const IdVector<FluentId, Signal>& fluents)
    : game_(&game), order_(&order), circuit_(&circuit), moves_(circuit), signals_(game.atoms.size(), never) {
  std::ranges::copy(fluents, signals_.begin());
  build(std::span(order.atoms).first(order.first_after_moves));

  PerRole<std::vector<MoveId>> possible(game.goals.size());
  for (const MoveId move : game.moves.ids()) {
    if (signals_[game.moves[move].legal] != never) possible[game.moves[move].role].push_back(move);
  }
  moves_.set_possible(possible);
  for (const RoleId role : possible.ids()) {
    for (const MoveId move : possible[role])
      signals_[game.atom_of(move)] = moves_.made({.role = role, .moves = {move}});
  }
  build(std::span(order.atoms).subspan(order.first_after_moves));
}

std::vector<Cube> GameCircuit::cubes(AtomId atom) {
  std::vector<Cube> result;
  for (const GroundGame::Range body : game_->bodies_of(atom)) {
    const auto signal_of = [&](GroundLiteral literal) {
      return signals_[literal.atom].negated_if(literal.negated);
    };
    const auto signals = game_->literals_of(body) | std::views::transform(signal_of);
    if (std::ranges::find(signals, never) != signals.end()) continue;
    if (std::optional<Cube> cube = moves_.conjoin({signals.begin(), signals.end()}))
      result.push_back(std::move(*cube));
  }
  return result;
}

void GameCircuit::build(std::span<const AtomId> atoms) {
  while (!atoms.empty()) {
    const AtomId atom = atoms.front();
    const auto elsewhere = [&](AtomId other) {
      return order_->components[other] != order_->components[atom];
    };
    const std::size_t size = std::ranges::find_if(atoms, elsewhere) - atoms.begin();
    if (size > 1) {
      build_cycle(atoms.first(size));
    } else {
      // An atom that rests on itself is still false here, which gives the least fixpoint.
      std::vector<Cube> bodies = cubes(atom);
      const std::optional<Cube> product =
          bodies.size() == 1 && bodies.front().size() > 1 ? std::optional(bodies.front()) : std::nullopt;
      const Signal signal = signals_[atom] = moves_.disjoin(std::move(bodies));
      if (product && !signal.is_negated() && !signal.is_constant())
        products_.try_emplace(signal.node(), *product);
    }
    atoms = atoms.subspan(size);
  }
}

/// Depth first, with a latch only where the search meets an atom that it is still inside. One round of the
/// loop then carries a fact along every path that follows the search's order.
void GameCircuit::build_cycle(std::span<const AtomId> atoms) {
  const std::uint32_t component = order_->components[atoms.front()];
  const LoopId loop = circuit_->add_loop();
  absl::flat_hash_set<AtomId> entered{atoms.front()};
  absl::flat_hash_set<AtomId> finished;
  std::vector<std::pair<AtomId, std::ptrdiff_t>> stack{{atoms.front(), 0}};
  while (!stack.empty()) {
    const auto [atom, position] = stack.back();
    const auto inputs = operands(*game_, atom);
    if (position == std::ssize(inputs)) {
      const Signal definition = moves_.disjoin(cubes(atom));
      if (signals_[atom] != never) circuit_->define_latch(signals_[atom], definition);
      signals_[atom] = definition;
      finished.insert(atom);
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    const AtomId operand = inputs[position];
    if (order_->components[operand] != component || finished.contains(operand)) continue;
    if (entered.insert(operand).second) {
      stack.emplace_back(operand, 0);
    } else if (signals_[operand] == never) {
      signals_[operand] = circuit_->add_latch(loop);
    }
  }
}

Cube GameCircuit::conjuncts(AtomId atom) const {
  const Signal signal = signals_[atom];
  if (signal == always) return {};
  const auto product = signal.is_negated() ? products_.end() : products_.find(signal.node());
  return product != products_.end() ? product->second : Cube{signal};
}

}  // namespace ruletick::reasoner
