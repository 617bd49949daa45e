#pragma once

#include <compare>
#include <vector>

#include "gdl/program.hpp"

namespace ruletick::gdl {

/// A place where values stand, and so the thing that has a type: an argument of a relation or of a functor.
struct Slot {
  std::size_t owner = 0;
  std::size_t functor_arity = 0;  ///< 0 for a relation.
  std::size_t position = 0;

  static Slot in_compound(const Pattern& compound, std::size_t arity, std::size_t position) {
    return {index(compound.term.functor()), arity, position};
  }
  friend auto operator<=>(const Slot&, const Slot&) = default;
};

/// Relations that hold the same facts at different times share their slots, like `next` and `true`.
class RelationSlots {
 public:
  explicit RelationSlots(const Program& program) {
    for (const RelationId relation : program.relations.ids()) owners_.push_back(relation);
    owners_[keyword::init] = owners_[keyword::next] = keyword::truth;
    owners_[keyword::does] = keyword::legal;
    for (const Family& family : program.declarations.families)
      owners_[family.init] = owners_[family.next] = family.now;
  }

  Slot operator()(RelationId relation, std::size_t position) const {
    return {.owner = index(owners_[relation]), .position = position};
  }

 private:
  IdVector<RelationId, RelationId> owners_;
};

}  // namespace ruletick::gdl
