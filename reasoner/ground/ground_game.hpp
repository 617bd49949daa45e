#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "reasoner/game.hpp"

namespace ruletick::reasoner {

enum class FluentId : std::uint32_t {};
enum class MoveId : std::uint32_t {};  ///< Over all roles: one role's move is not another's.
enum class AtomId : std::uint32_t {};

struct GroundLiteral {
  AtomId atom;
  bool negated = false;

  friend bool operator==(GroundLiteral, GroundLiteral) = default;
};

/// A game without variables. It has every fluent and move that play can reach, and perhaps some more.
///
/// The first atoms are the fluents, then come the moves. Each later atom holds if one of its bodies does.
struct GroundGame {
  struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };
  struct Fluent {
    Term term;
    bool initial = false;
    AtomId next{};
  };
  struct Move {
    RoleId role;
    Term term;
    AtomId legal{};
  };
  struct Goal {
    Term value;
    std::optional<int> number;  ///< The same, unless the game is faulty.
    AtomId atom;
  };

  IdVector<FluentId, Fluent> fluents;  ///< In the order of their terms.
  IdVector<MoveId, Move> moves;        ///< By role, then in the order of their terms.
  PerRole<std::vector<Goal>> goals;    ///< In the order of their terms.
  AtomId terminal{};

  IdVector<AtomId, Range> atoms;  ///< Into `bodies`.
  std::vector<Range> bodies;      ///< Into `literals`.
  std::vector<GroundLiteral> literals;

  [[nodiscard]] static AtomId atom_of(FluentId fluent) { return static_cast<AtomId>(fluent); }
  [[nodiscard]] AtomId atom_of(MoveId move) const {
    return static_cast<AtomId>(fluents.size() + index(move));
  }
  [[nodiscard]] std::span<const Range> bodies_of(AtomId atom) const {
    return std::span(bodies).subspan(atoms[atom].begin, atoms[atom].end - atoms[atom].begin);
  }
  [[nodiscard]] std::span<const GroundLiteral> literals_of(Range body) const {
    return std::span(literals).subspan(body.begin, body.end - body.begin);
  }
  /// Those of all its bodies.
  [[nodiscard]] std::span<const GroundLiteral> literals_of(AtomId atom) const {
    const std::span<const Range> own = bodies_of(atom);
    return literals_of(own.empty() ? Range{} : Range{own.front().begin, own.back().end});
  }
};

}  // namespace ruletick::reasoner
