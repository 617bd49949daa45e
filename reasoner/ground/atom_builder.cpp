#include "reasoner/ground/atom_builder.hpp"

#include <algorithm>

#include "gdl/function.hpp"

namespace ruletick::reasoner {

std::size_t AtomBuilder::Hash::operator()(AtomId atom) const {
  std::uint64_t hash = 0;
  for (const GroundLiteral literal : game->literals_of(atom))
    hash =
        (std::rotl(hash, 23) ^ ((2 * index(literal.atom)) + (literal.negated ? 1 : 0))) * 0x9E3779B97F4A7C15U;
  return gdl::scramble(hash);
}

bool AtomBuilder::Equal::operator()(AtomId a, AtomId b) const {
  const auto length = [](GroundGame::Range body) { return body.end - body.begin; };
  return std::ranges::equal(game->literals_of(a), game->literals_of(b)) &&
         std::ranges::equal(game->bodies_of(a), game->bodies_of(b), {}, length, length);
}

AtomBuilder::AtomBuilder(GroundGame& game) : game_(&game), definitions_(0, Hash{&game}, Equal{&game}) {
  game.atoms.resize(game.fluents.size() + game.moves.size());
  false_ = reserve();
}

void AtomBuilder::add_literal(GroundLiteral literal) {
  if (literal != constant(true)) game_->literals.push_back(literal);
}

void AtomBuilder::end_body() {
  const auto end = static_cast<std::uint32_t>(game_->literals.size());
  game_->bodies.push_back({std::exchange(first_literal_, end), end});
}

GroundLiteral AtomBuilder::finish() {
  const auto bodies = std::span(game_->bodies).subspan(first_body_);
  if (bodies.empty()) return constant(false);
  const bool holds =
      std::ranges::any_of(bodies, [](GroundGame::Range body) { return body.begin == body.end; });
  if (!holds && (bodies.size() > 1 || game_->literals_of(bodies.front()).size() > 1)) return {share()};
  const GroundLiteral result = holds ? constant(true) : game_->literals.back();
  drop_bodies();
  return result;
}

void AtomBuilder::finish(AtomId reserved) {
  const auto end = static_cast<std::uint32_t>(game_->bodies.size());
  game_->atoms[reserved] = {std::exchange(first_body_, end), end};
}

AtomId AtomBuilder::as_atom(GroundLiteral literal) {
  if (!literal.negated) return literal.atom;
  add_literal(literal);
  end_body();
  return share();
}

AtomId AtomBuilder::share() {
  const auto [entry, added] =
      definitions_.insert(game_->atoms.add({first_body_, static_cast<std::uint32_t>(game_->bodies.size())}));
  if (added) {
    first_body_ = static_cast<std::uint32_t>(game_->bodies.size());
  } else {
    game_->atoms.pop_back();
    drop_bodies();
  }
  return *entry;
}

void AtomBuilder::drop_bodies() {
  first_literal_ = game_->bodies[first_body_].begin;
  game_->literals.resize(first_literal_);
  game_->bodies.resize(first_body_);
}

}  // namespace ruletick::reasoner
