#include "reasoner/compiled/stale_endings.hpp"

#include <algorithm>

namespace ruletick::reasoner {
namespace {

/// How deep a frame rule may hide its fluent.
constexpr int frame_depth = 2;

/// Three-valued logic on the ground rules. An atom of a cycle is unknown until its turn.
class PartialModel {
 public:
  PartialModel(const GroundGame& game, const AtomOrder& order, const Partial& state)
      : game_(&game), values_(game.atoms.size(), Known::either) {
    std::ranges::copy(state, values_.begin());
    evaluate(std::span(order.atoms).first(order.first_after_moves));
    for (const MoveId move : game.moves.ids()) {
      if (values_[game.moves[move].legal] == Known::no) values_[game.atom_of(move)] = Known::no;
    }
    evaluate(std::span(order.atoms).subspan(order.first_after_moves));
  }

  [[nodiscard]] bool is(GroundLiteral literal, bool value) const {
    return values_[literal.atom] == known(value != literal.negated);
  }

  /// The literal holds only if the fluent does.
  [[nodiscard]] bool needs(GroundLiteral literal, AtomId fluent, int depth = frame_depth) const {
    if (is(literal, false) || literal == GroundLiteral{fluent}) return true;
    return can_open(literal, depth) && all_bodies_have(literal.atom, [&](GroundLiteral inner) {
             return needs(inner, fluent, depth - 1);
           });
  }
  /// The literal holds if the fluent does.
  [[nodiscard]] bool follows(GroundLiteral literal, AtomId fluent, int depth = frame_depth) const {
    if (is(literal, true) || literal == GroundLiteral{fluent}) return true;
    return can_open(literal, depth) && !all_bodies_have(literal.atom, [&](GroundLiteral inner) {
             return !follows(inner, fluent, depth - 1);
           });
  }

 private:
  /// Opening the wide atoms, which are about moves, would take time for each fluent.
  [[nodiscard]] bool can_open(GroundLiteral literal, int depth) const {
    constexpr std::size_t most_inner_bodies = 8;
    return depth > 0 && !literal.negated &&
           index(literal.atom) >= game_->fluents.size() + game_->moves.size() &&
           (depth == frame_depth || game_->bodies_of(literal.atom).size() <= most_inner_bodies);
  }

  template <class Test>
  [[nodiscard]] bool all_bodies_have(AtomId atom, const Test& test) const {
    return std::ranges::all_of(game_->bodies_of(atom), [&](GroundGame::Range body) {
      return std::ranges::any_of(game_->literals_of(body), test);
    });
  }

  void evaluate(std::span<const AtomId> atoms) {
    for (const AtomId atom : atoms) {
      if (all_bodies_have(atom, [&](GroundLiteral literal) { return is(literal, false); })) {
        values_[atom] = Known::no;
      } else if (!all_bodies_have(atom, [&](GroundLiteral literal) { return !is(literal, true); })) {
        values_[atom] = Known::yes;
      }
    }
  }

  const GroundGame* game_;
  IdVector<AtomId, Known> values_;
};

}  // namespace

std::vector<bool> find_stale_endings(const GroundGame& game, const AtomOrder& order, const Partial& before,
                                     const Partial& after) {
  std::vector<bool> stale(game.bodies.size());
  Partial start;
  for (const GroundGame::Fluent& fluent : game.fluents) start.push_back(known(fluent.initial));
  if (!PartialModel(game, order, start).is({game.terminal}, false)) return stale;

  // Whether each atom can become true, and whether false.
  IdVector<AtomId, std::array<bool, 2>> changes(game.atoms.size(), {true, true});
  const PartialModel model(game, order, before);
  for (const FluentId fluent : game.fluents.ids()) {
    const AtomId atom = GroundGame::atom_of(fluent);
    const GroundLiteral next{game.fluents[fluent].next};
    changes[atom] = {
        before[fluent] != Known::yes && after[fluent] != Known::no && !model.needs(next, atom),
        before[fluent] != Known::no && after[fluent] != Known::yes && !model.follows(next, atom)};
  }
  const auto rises = [&](GroundLiteral literal) { return changes[literal.atom][literal.negated ? 1 : 0]; };
  const auto falls = [&](GroundLiteral literal) { return changes[literal.atom][literal.negated ? 0 : 1]; };
  for (const AtomId atom : std::span(order.atoms).first(order.first_after_moves)) {
    changes[atom] = {std::ranges::any_of(game.literals_of(atom), rises),
                     std::ranges::any_of(game.literals_of(atom), falls)};
  }

  IdVector<AtomId, bool> seen(game.atoms.size());
  for (std::vector<AtomId> endings{game.terminal}; !endings.empty();) {
    const AtomId ending = endings.back();
    endings.pop_back();
    if (seen[ending]) continue;
    seen[ending] = true;
    for (std::size_t body = game.atoms[ending].begin; body < game.atoms[ending].end; ++body) {
      const std::span<const GroundLiteral> literals = game.literals_of(game.bodies[body]);
      stale[body] = std::ranges::none_of(literals, rises);
      if (literals.size() == 1 && !literals.front().negated) endings.push_back(literals.front().atom);
    }
  }
  return stale;
}

}  // namespace ruletick::reasoner
