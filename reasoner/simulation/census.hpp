#pragma once

#include "gdl/program.hpp"

namespace ruletick::reasoner {

/// Rewrites each literal that only counts the facts of `relation`, or asks whether there is one, so that they
/// need not be listed. The first `ignored` columns are those that it must not care about.
///
/// Returns the given relation that those literals now ask: the other columns, and how many facts have them,
/// where that is above 0. The program needs stratifying after that.
gdl::RelationId add_census(gdl::Program& program, gdl::RelationId relation, std::size_t ignored);

}  // namespace ruletick::reasoner
