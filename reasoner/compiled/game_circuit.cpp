#include "reasoner/compiled/game_circuit.hpp"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "gdl/components.hpp"

namespace ruletick::reasoner {
namespace {

constexpr std::size_t most_opened_products = 32;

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

IdVector<FluentId, Signal> add_fluent_inputs(const GroundGame& game, Circuit& circuit) {
  IdVector<FluentId, Signal> inputs(game.fluents.size());
  std::ranges::generate(inputs, [&] { return circuit.add_input(); });
  return inputs;
}

GameCircuit::GameCircuit(const GroundGame& game, const AtomOrder& order, Circuit& circuit,
                         const IdVector<FluentId, Signal>& fluents, std::vector<bool> false_bodies)
    : game_(&game),
      order_(&order),
      circuit_(&circuit),
      false_bodies_(std::move(false_bodies)),
      moves_(circuit),
      signals_(game.atoms.size(), never) {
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

/// A move that is made is legal, so `next` need not test again what `legal` has.
bool GameCircuit::assume_legality(Cube& cube) {
  if (cube.size() < 2 || moves_.possible().empty()) return true;
  for (const Signal signal : Cube(cube)) {
    const MoveSet* set = signal.is_negated() ? nullptr : moves_.set_of(signal.node());
    if (set == nullptr || set->moves.size() != 1) continue;
    const auto [entry, added] = conditions_.try_emplace(set->moves.front());
    if (added) entry->second = conjuncts(game_->moves[entry->first].legal);
    const auto is_given = [&given = entry->second](Signal other) {
      return std::ranges::binary_search(given, other);
    };
    if (std::ranges::any_of(cube, [&](Signal other) { return is_given(~other); })) return false;
    std::erase_if(cube, is_given);
  }
  return true;
}

std::vector<Cube> GameCircuit::cubes(AtomId atom) {
  std::vector<Cube> result;
  for (std::size_t body = game_->atoms[atom].begin; body < game_->atoms[atom].end; ++body) {
    if (!false_bodies_.empty() && false_bodies_[body]) continue;
    const auto signal_of = [&](GroundLiteral literal) {
      return signals_[literal.atom].negated_if(literal.negated);
    };
    const auto signals = game_->literals_of(game_->bodies[body]) | std::views::transform(signal_of);
    if (std::ranges::find(signals, never) != signals.end()) continue;
    std::optional<Cube> cube = moves_.conjoin({signals.begin(), signals.end()});
    if (cube && assume_legality(*cube)) result.push_back(std::move(*cube));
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
      if (product && !signal.is_negated() && !signal.is_constant() &&
          !std::ranges::binary_search(*product, signal))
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
  Signals factors;
  Signals open{signals_[atom]};
  for (std::size_t opened = 0; !open.empty();) {
    const Signal signal = open.back();
    open.pop_back();
    const auto product = signal.is_negated() ? products_.end() : products_.find(signal.node());
    if (product == products_.end() || ++opened > most_opened_products) {
      factors.push_back(signal);
    } else {
      open.insert(open.end(), product->second.begin(), product->second.end());
    }
  }
  return as_cube(std::move(factors)).value_or(Cube{signals_[atom]});
}

Signals goal_signals(const GroundGame& game, const AtomOrder& order, Circuit& circuit,
                     const IdVector<FluentId, Signal>& fluents) {
  std::vector<AtomId> open;
  for (const GroundGame::Goal& goal : game.goals | std::views::join) open.push_back(goal.atom);
  std::vector<bool> unneeded(game.bodies.size(), true);
  while (!open.empty()) {
    const GroundGame::Range bodies = game.atoms[open.back()];
    open.pop_back();
    for (std::size_t body = bodies.begin; body < bodies.end && unneeded[body]; ++body) {
      unneeded[body] = false;
      for (const GroundLiteral literal : game.literals_of(game.bodies[body])) open.push_back(literal.atom);
    }
  }
  const GameCircuit logic(game, order, circuit, fluents, std::move(unneeded));
  Signals goals;
  for (const GroundGame::Goal& goal : game.goals | std::views::join) goals.push_back(logic.signal(goal.atom));
  return goals;
}

}  // namespace ruletick::reasoner
