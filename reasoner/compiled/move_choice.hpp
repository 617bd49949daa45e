#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "reasoner/circuit/choice.hpp"
#include "reasoner/circuit/exclusion.hpp"
#include "reasoner/compiled/game_circuit.hpp"

namespace ruletick::reasoner {

/// The logic that picks one of a role's legal moves.
///
/// Moves that are never legal together are one option, so they are counted once. The option that is chosen
/// then stands for whichever of its moves is legal.
class MoveChoice {
 public:
  using Bundles = std::vector<std::vector<CubeGroup>>;

  /// Which moves may form a group. A target is the later half of a move's arguments.
  enum class Kinship : std::uint8_t { any, same_target };
  /// Takes the moves' conditions and kin, like `bundle_exclusive`. It may return nothing, to leave them
  /// single.
  using Bundler = std::function<Bundles(const std::vector<Cube>&, const std::vector<std::size_t>&)>;

  MoveChoice(const GroundGame& game, const GameCircuit& logic, RoleId role, Circuit& circuit, Kinship kinship,
             const Bundler& bundle, const std::function<Number(const Number&)>& rank_below);

  [[nodiscard]] std::size_t moves() const { return group_of_.size(); }
  [[nodiscard]] std::size_t options() const {
    return std::ranges::count(groups_, 0, &Group::first_in_option);
  }
  /// The role has a legal move.
  [[nodiscard]] Signal any() const { return any_; }

  /// Cubes whose disjunction holds if one of the `moves` is made, and only if one of the set's is.
  [[nodiscard]] std::vector<Cube> cover(const MoveSet& set, std::span<const MoveId> moves) const;

  /// The bits of a number that tells the move, and the move of each number.
  Signals encode(absl::flat_hash_map<std::uint64_t, MoveId>& moves) const;

 private:
  struct Group {
    std::vector<MoveId> moves;
    std::vector<Cube> conditions;  ///< What sets each move apart from the others.
    Cube chosen;
    std::uint64_t option_code = 0;
    std::size_t first_in_option = 0;  ///< How many moves of its option are in earlier groups.
  };

  Circuit* circuit_;
  std::vector<Group> groups_;
  absl::flat_hash_map<MoveId, std::size_t> group_of_;
  Signal any_;
  Signals option_code_;
};

}  // namespace ruletick::reasoner
