#include "reasoner/circuit/factoring.hpp"

#include <algorithm>
#include <queue>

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

}  // namespace ruletick::reasoner
