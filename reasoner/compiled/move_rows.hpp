#pragma once

#include <vector>

#include "gdl/term.hpp"
#include "reasoner/circuit/factoring.hpp"

namespace ruletick::reasoner {

/// Cuts a role's moves, sorted by term, into rows for `choose_uniformly`, and returns their lengths.
///
/// Rows follow the terms' leading arguments. All moves from one square then share a row, so "a piece stands
/// there" is tested once, and "the piece left" is that row's signal.
std::vector<std::size_t> arrange_in_rows(const std::vector<gdl::Term>& moves, const std::vector<Cube>& legal);

}  // namespace ruletick::reasoner
