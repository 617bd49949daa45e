#include "reasoner/circuit/factoring.hpp"

#include <algorithm>
#include <queue>

#include <absl/container/flat_hash_set.h>

namespace ruletick::reasoner {
namespace {

struct Uses {
  std::vector<std::uint32_t> cubes;
  std::size_t remaining = 0;
};

absl::flat_hash_map<Signal, Uses> find_uses(const std::vector<Cube>& cubes) {
  absl::flat_hash_map<Signal, Uses> uses;
  for (std::uint32_t i = 0; i < cubes.size(); ++i) {
    for (const Signal signal : cubes[i]) {
      Uses& of_signal = uses[signal];
      of_signal.cubes.push_back(i);
      ++of_signal.remaining;
    }
  }
  return uses;
}

}  // namespace

std::optional<Cube> as_cube(Signals signals) {
  std::erase(signals, always);
  std::ranges::sort(signals);
  signals.erase(std::ranges::unique(signals).begin(), signals.end());
  const bool contradicts = std::ranges::adjacent_find(signals, {}, &Signal::node) != signals.end();
  if (contradicts || (!signals.empty() && signals.front() == never)) return std::nullopt;
  return signals;
}

Cube take_common(std::vector<Cube>& cubes) {
  Cube common = cubes.front();
  for (const Cube& cube : cubes)
    std::erase_if(common, [&](Signal s) { return !std::ranges::binary_search(cube, s); });
  for (Cube& cube : cubes)
    std::erase_if(cube, [&](Signal s) { return std::ranges::binary_search(common, s); });
  return common;
}

Signal sum_of_products(Circuit& circuit, std::vector<Cube> cubes) {
  if (cubes.size() <= 1) return cubes.empty() ? never : circuit.all_of(cubes.front());
  if (std::ranges::any_of(cubes, &Cube::empty)) return always;

  absl::flat_hash_map<Signal, Uses> uses = find_uses(cubes);
  std::priority_queue<std::pair<std::size_t, Signal>> commonest;
  for (const auto& [signal, of_signal] : uses) {
    if (of_signal.remaining > 1) commonest.emplace(of_signal.remaining, signal);
  }

  Signals terms;
  while (!commonest.empty()) {
    const auto [count, signal] = commonest.top();
    commonest.pop();
    const Uses& of_signal = uses[signal];
    if (of_signal.remaining != count) {
      if (of_signal.remaining > 1) commonest.emplace(of_signal.remaining, signal);
      continue;
    }
    std::vector<Cube> quotient;
    for (const std::uint32_t i : of_signal.cubes) {
      for (const Signal other : cubes[i]) --uses[other].remaining;
      if (!cubes[i].empty()) quotient.push_back(std::exchange(cubes[i], {}));
    }
    const Signal factor = circuit.all_of(take_common(quotient));
    terms.push_back(circuit.both(factor, sum_of_products(circuit, std::move(quotient))));
  }
  for (const Cube& cube : cubes) {
    if (!cube.empty()) terms.push_back(circuit.all_of(cube));
  }
  std::ranges::sort(terms);  // So that equal sums become the same gates.
  return circuit.any_of(terms);
}

std::optional<Signal> find_disjunction(const Circuit& circuit, Signal root, std::span<const Signal> signals) {
  const absl::flat_hash_set<Signal> wanted(signals.begin(), signals.end());
  const IdVector<NodeId, bool> cone = circuit.cone({&root, 1});
  // Of each gate that says "none of some of them", how many it names, counting repeats.
  IdVector<NodeId, std::size_t> named(cone.size());
  const auto names = [&](Signal operand) -> std::size_t {
    if (wanted.contains(~operand)) return 1;
    return operand.is_negated() ? 0 : named[operand.node()];
  };
  const auto names_all = [&](NodeId id) {
    absl::flat_hash_set<Signal> seen;
    for (Signals stack{Signal(id)}; !stack.empty();) {
      const Signal top = stack.back();
      stack.pop_back();
      const Circuit::Node& node = circuit.nodes()[top.node()];
      if (seen.insert(top).second && !wanted.contains(~top)) stack.insert(stack.end(), {node.a, node.b});
    }
    return std::ranges::all_of(signals, [&](Signal signal) { return seen.contains(~signal); });
  };
  for (const NodeId id : cone.ids()) {
    const Circuit::Node& node = circuit.nodes()[id];
    if (!cone[id] || node.kind != Circuit::Kind::conjunction || names(node.a) == 0 || names(node.b) == 0)
      continue;
    named[id] = names(node.a) + names(node.b);
    if (named[id] == wanted.size() && names_all(id)) return ~Signal(id);
  }
  return std::nullopt;
}

}  // namespace ruletick::reasoner
