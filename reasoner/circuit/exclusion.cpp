#include "reasoner/circuit/exclusion.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "reasoner/bit_words.hpp"

namespace ruletick::reasoner {
namespace {

constexpr std::size_t most_implication_steps = 40'000'000;

/// Follows what 64 cubes imply, each in a bit of its own: down through the gates that must hold, across the
/// mutexes, and up again.
class Implications {
 public:
  Implications(const Circuit& circuit, const std::vector<Cube>& cubes, const std::vector<Signals>& mutexes)
      : nodes_(&circuit.nodes()), mutexes_(&mutexes) {
    const auto all = cubes | std::views::join;
    const IdVector<NodeId, bool> cone = circuit.cone(Signals(all.begin(), all.end()));
    std::ranges::copy_if(cone.ids(), std::back_inserter(gates_), [&](NodeId id) {
      return cone[id] && (*nodes_)[id].kind == Circuit::Kind::conjunction;
    });
  }

  [[nodiscard]] std::size_t size() const { return nodes_->size(); }

  void assume(std::span<const Cube> cubes) {
    implied_.assign(nodes_->size(), {});
    for (std::size_t i = 0; i < cubes.size(); ++i) {
      for (const Signal signal : cubes[i]) implying(signal) |= std::uint64_t{1} << i;
    }
    for (const NodeId id : gates_ | std::views::reverse) {
      for (const Signal operand : {(*nodes_)[id].a, (*nodes_)[id].b})
        implying(operand) |= implying(Signal(id));
    }
    for (const Signals& mutex : *mutexes_) {
      std::uint64_t any = 0;
      for (const Signal member : mutex) any |= implying(member);
      for (const Signal member : mutex) implying(~member) |= any & ~implying(member);
    }
    for (const NodeId id : gates_) {
      const Circuit::Node& node = (*nodes_)[id];
      implying(Signal(id)) |= implying(node.a) & implying(node.b);
      implying(~Signal(id)) |= implying(~node.a) | implying(~node.b);
    }
  }

  /// The assumed cubes that rule this one out.
  std::uint64_t excluding(const Cube& cube) {
    std::uint64_t cubes = 0;
    for (const Signal signal : cube) cubes |= implying(~signal);
    return cubes;
  }

 private:
  std::uint64_t& implying(Signal signal) { return implied_[signal.node()][signal.is_negated() ? 1 : 0]; }

  const IdVector<NodeId, Circuit::Node>* nodes_;
  const std::vector<Signals>* mutexes_;
  std::vector<NodeId> gates_;
  IdVector<NodeId, std::array<std::uint64_t, 2>> implied_;
};

/// For each cube, those that cannot hold with it.
std::vector<BitWords> find_exclusions(Implications& implications, std::span<const Cube> cubes) {
  std::vector<BitWords> excluded(cubes.size(), bit_words(cubes.size()));
  for (std::size_t first = 0; first < cubes.size(); first += word_bits) {
    implications.assume(cubes.subspan(first, std::min(word_bits, cubes.size() - first)));
    for (std::size_t i = 0; i < cubes.size(); ++i) {
      const std::uint64_t others = implications.excluding(cubes[i]);
      excluded[i][first / word_bits] |= others;
      for (std::uint64_t rest = others; rest != 0; rest &= rest - 1)
        excluded[first + std::countr_zero(rest)][i / word_bits] |= std::uint64_t{1} << (i % word_bits);
    }
  }
  return excluded;
}

struct Clique {
  CubeGroup members;
  BitWords admissible;  ///< The cubes that all the members exclude.

  void narrow(const BitWords& others) {
    std::ranges::transform(admissible, others, admissible.begin(), std::bit_and());
  }
};

/// The longest cubes found the groups, and each other joins the one that has most of its signals.
std::vector<Clique> form_groups(const std::vector<Cube>& cubes, const std::vector<std::size_t>& kin,
                                const std::vector<BitWords>& excluded) {
  std::vector<std::size_t> order(cubes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return cubes[i].size(); });
  std::vector<Clique> groups;
  absl::flat_hash_map<std::pair<std::size_t, Signal>, std::vector<std::size_t>> having;
  for (const std::size_t cube : order) {
    std::map<std::size_t, std::size_t> shared;
    for (const Signal signal : cubes[cube]) {
      for (const std::size_t group : having[{kin[cube], signal}]) {
        if (test_bit(groups[group].admissible, cube)) ++shared[group];
      }
    }
    const auto best = std::ranges::max_element(shared, {}, [](const auto& entry) { return entry.second; });
    const std::size_t group = best == shared.end() ? groups.size() : best->first;
    if (group == groups.size()) groups.push_back({.admissible = excluded[cube]});
    groups[group].members.push_back(cube);
    groups[group].narrow(excluded[cube]);
    for (const Signal signal : cubes[cube]) {
      std::vector<std::size_t>& users = having[{kin[cube], signal}];
      if (std::ranges::count(users, group) == 0) users.push_back(group);
    }
  }
  for (Clique& group : groups) std::ranges::sort(group.members);
  std::ranges::sort(groups, {}, &Clique::members);
  return groups;
}

}  // namespace

std::vector<std::vector<CubeGroup>> bundle_exclusive(const Circuit& circuit, const std::vector<Cube>& cubes,
                                                     const std::vector<std::size_t>& kin,
                                                     const std::vector<Signals>& mutexes) {
  std::vector<std::vector<CubeGroup>> bundles;
  Implications implications(circuit, cubes, mutexes);
  if (cubes.size() > most_compared_cubes ||
      implications.size() * bit_words(cubes.size()).size() > most_implication_steps)
    return bundles;
  std::vector<Clique> unions;
  for (Clique& group : form_groups(cubes, kin, find_exclusions(implications, cubes))) {
    const auto admits = [&](const Clique& other) {
      return std::ranges::all_of(group.members,
                                 [&](std::size_t cube) { return test_bit(other.admissible, cube); });
    };
    const std::size_t bundle = std::ranges::find_if(unions, admits) - unions.begin();
    if (bundle == unions.size()) {
      unions.push_back({.admissible = group.admissible});
      bundles.emplace_back();
    }
    unions[bundle].narrow(group.admissible);
    bundles[bundle].push_back(std::move(group.members));
  }
  return bundles;
}

}  // namespace ruletick::reasoner
