#include "reasoner/compiled/move_logic.hpp"

#include <algorithm>
#include <set>

#include <absl/container/flat_hash_set.h>

namespace ruletick::reasoner {

Signal MoveLogic::made(MoveSet set) {
  // Of a set and its complement, only the smaller gets a node.
  const std::vector<MoveId>& all = possible_[set.role];
  if (set.moves.empty()) return never;
  const bool complement = 2 * set.moves.size() > all.size() ||
                          (2 * set.moves.size() == all.size() && set.moves.front() != all.front());
  if (complement) {
    MoveSet rest{.role = set.role};
    std::ranges::set_difference(all, set.moves, std::back_inserter(rest.moves));
    return ~made(std::move(rest));
  }
  const auto [entry, added] = signals_.try_emplace(set.moves);
  if (added) {
    entry->second = circuit_->add_input();
    sets_.emplace(entry->second.node(), std::move(set));
  }
  return entry->second;
}

const MoveSet* MoveLogic::set_of(NodeId node) const {
  if (circuit_->nodes()[node].kind != Circuit::Kind::input) return nullptr;
  const auto entry = sets_.find(node);
  return entry == sets_.end() ? nullptr : &entry->second;
}

Signal MoveLogic::intersect(std::span<const Signal> sets) {
  if (sets.size() == 1) return sets.front();
  std::optional<std::vector<MoveId>> required;
  std::vector<MoveId> excluded;
  for (const Signal signal : sets) {
    const std::vector<MoveId>& moves = set_of(signal.node())->moves;
    if (signal.is_negated()) {
      excluded.insert(excluded.end(), moves.begin(), moves.end());
    } else if (required) {
      std::erase_if(*required, [&](MoveId move) { return !std::ranges::binary_search(moves, move); });
    } else {
      required = moves;
    }
  }
  std::ranges::sort(excluded);
  excluded.erase(std::ranges::unique(excluded).begin(), excluded.end());
  const RoleId role = set_of(sets.front().node())->role;
  if (!required) return ~made({.role = role, .moves = std::move(excluded)});
  std::erase_if(*required, [&](MoveId move) { return std::ranges::binary_search(excluded, move); });
  return made({.role = role, .moves = std::move(*required)});
}

std::optional<Cube> MoveLogic::conjoin(Signals signals) {
  const auto role_of = [&](Signal signal) {
    const MoveSet* set = set_of(signal.node());
    return set != nullptr ? std::optional(set->role) : std::nullopt;
  };
  if (std::ranges::count_if(signals, [&](Signal s) { return role_of(s).has_value(); }) > 1) {
    std::map<RoleId, Signals> by_role;
    std::erase_if(signals, [&](Signal signal) {
      const std::optional<RoleId> role = role_of(signal);
      if (role) by_role[*role].push_back(signal);
      return role.has_value();
    });
    for (const auto& [role, sets] : by_role) signals.push_back(intersect(sets));
  }
  return as_cube(std::move(signals));
}

/// Cubes that differ only in this role's set become one, with the union of the sets.
void MoveLogic::merge_by_role(std::vector<Cube>& cubes, RoleId role) {
  std::map<Cube, Signals> negated_sets;
  std::erase_if(cubes, [&](const Cube& cube) {
    const auto set = std::ranges::find_if(
        cube, [&](Signal s) { return set_of(s.node()) != nullptr && set_of(s.node())->role == role; });
    if (set == cube.end()) return false;
    Cube rest = cube;
    std::erase(rest, *set);
    negated_sets[std::move(rest)].push_back(~*set);
    return true;
  });
  for (const auto& [rest, sets] : negated_sets) {
    Signals merged = rest;
    merged.push_back(~intersect(sets));
    if (std::optional<Cube> cube = conjoin(std::move(merged))) cubes.push_back(std::move(*cube));
  }
}

Signal MoveLogic::disjoin(std::vector<Cube> cubes) {
  std::set<RoleId> roles;
  for (const Cube& cube : cubes) {
    for (const Signal signal : cube) {
      if (const MoveSet* set = set_of(signal.node())) roles.insert(set->role);
    }
  }
  for (const RoleId role : roles) {
    if (cubes.size() > 1) merge_by_role(cubes, role);
  }
  return sum_of_products(*circuit_, std::move(cubes));
}

Signals MoveLogic::realise(std::span<const Signal> roots, const Cover& cover) {
  const IdVector<NodeId, bool> cone = circuit_->cone(roots);
  std::vector<NodeId> needed;
  for (const auto& [node, set] : sets_) {
    if (cone[node]) needed.push_back(node);
  }
  const auto moves_of = [&](NodeId node) -> const std::vector<MoveId>& { return sets_.at(node).moves; };
  std::ranges::sort(needed, {}, [&](NodeId node) { return std::pair(moves_of(node).size(), node); });

  // Smaller sets come first, and a larger one is covered by those that it includes.
  absl::flat_hash_map<NodeId, Signal> definitions;
  absl::flat_hash_map<MoveId, std::vector<NodeId>> starting_with;
  for (const NodeId node : needed) {
    const std::vector<MoveId>& moves = moves_of(node);
    std::vector<NodeId> subsets;
    for (const MoveId move : moves) {
      std::ranges::copy_if(starting_with[move], std::back_inserter(subsets),
                           [&](NodeId other) { return std::ranges::includes(moves, moves_of(other)); });
    }
    std::ranges::stable_sort(subsets, std::greater(), [&](NodeId other) { return moves_of(other).size(); });
    std::vector<Cube> cubes;
    absl::flat_hash_set<MoveId> covered;
    for (const NodeId subset : subsets) {
      const std::size_t before = covered.size();
      covered.insert(moves_of(subset).begin(), moves_of(subset).end());
      if (covered.size() != before) cubes.push_back({Signal(subset)});
    }
    std::vector<MoveId> rest = moves;
    std::erase_if(rest, [&](MoveId move) { return covered.contains(move); });
    std::ranges::move(cover(sets_.at(node), rest), std::back_inserter(cubes));
    definitions[node] = sum_of_products(*circuit_, std::move(cubes));
    if (moves.size() > 1) starting_with[moves.front()].push_back(node);
  }
  return circuit_->substitute(roots, definitions);
}

}  // namespace ruletick::reasoner
