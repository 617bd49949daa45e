#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "reasoner/ground/ground_game.hpp"

namespace ruletick::reasoner {

/// Adds derived atoms to a ground game, each definition once.
///
/// A relation's arguments often outnumber what they decide: "attacked, if that square were empty" is the same
/// formula for most squares. Sharing those keeps chess to a tenth of its plain grounding.
class AtomBuilder {
 public:
  /// The game has its fluents and moves.
  explicit AtomBuilder(GroundGame& game);
  AtomBuilder(const AtomBuilder&) = delete;
  AtomBuilder& operator=(const AtomBuilder&) = delete;
  ~AtomBuilder() = default;

  [[nodiscard]] GroundLiteral constant(bool value) const { return {false_, value}; }

  /// These make the bodies of the next atom. A body has no literal that is constant false.
  void add_literal(GroundLiteral literal);
  void end_body();

  /// A literal that holds if one of the bodies does. It may be an old one.
  GroundLiteral finish();
  /// An atom that is needed before its bodies are known, as in recursion.
  AtomId reserve() { return game_->atoms.add({}); }
  void finish(AtomId reserved);

  AtomId as_atom(GroundLiteral literal);

 private:
  struct Hash {
    const GroundGame* game;
    std::size_t operator()(AtomId atom) const;
  };
  struct Equal {
    const GroundGame* game;
    bool operator()(AtomId a, AtomId b) const;
  };

  AtomId share();
  void drop_bodies();

  GroundGame* game_;
  AtomId false_{};
  std::uint32_t first_body_ = 0;
  std::uint32_t first_literal_ = 0;  ///< Of the body under way.
  absl::flat_hash_set<AtomId, Hash, Equal> definitions_;
};

}  // namespace ruletick::reasoner
