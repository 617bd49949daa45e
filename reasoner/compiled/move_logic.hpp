#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "reasoner/circuit/factoring.hpp"
#include "reasoner/ground/ground_game.hpp"

namespace ruletick::reasoner {

/// Some moves of one role, ascending.
struct MoveSet {
  RoleId role;
  std::vector<MoveId> moves;
};

/// Builds logic in the knowledge that each role makes exactly one move.
///
/// Any function of one role's move is then a set of moves, and `and`, `or` and `not` are set operations that
/// cost no gates. A frame rule's "any move that leaves this cell alone" becomes the negation of the few that
/// touch it. Each set that survives is an input of the circuit, to be defined by `realise`.
class MoveLogic {
 public:
  explicit MoveLogic(Circuit& circuit) : circuit_(&circuit) {}

  /// Says which moves each role might make. Comes before any `made`.
  void set_possible(PerRole<std::vector<MoveId>> possible) { possible_ = std::move(possible); }
  [[nodiscard]] const PerRole<std::vector<MoveId>>& possible() const { return possible_; }

  /// The role makes one of these moves.
  Signal made(MoveSet set);
  /// Null unless the node stands for a set.
  [[nodiscard]] const MoveSet* set_of(NodeId node) const;

  /// The signals' conjunction, with at most one set for each role; nothing if it cannot hold.
  std::optional<Cube> conjoin(Signals signals);
  Signal disjoin(std::vector<Cube> cubes);

  /// Gives cubes whose disjunction holds if one of some of a set's moves is made, and only if one of the
  /// set's is.
  using Cover = std::function<std::vector<Cube>(const MoveSet&, std::span<const MoveId>)>;
  /// Replaces the sets under the roots by gates.
  Signals realise(std::span<const Signal> roots, const Cover& cover);

 private:
  /// The conjunction of sets, or their negations, of one role.
  Signal intersect(std::span<const Signal> sets);
  void merge_by_role(std::vector<Cube>& cubes, RoleId role);

  Circuit* circuit_;
  PerRole<std::vector<MoveId>> possible_;
  absl::flat_hash_map<std::vector<MoveId>, Signal> signals_;
  absl::flat_hash_map<NodeId, MoveSet> sets_;
};

}  // namespace ruletick::reasoner
