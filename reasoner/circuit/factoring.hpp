#pragma once

#include <vector>

#include "reasoner/circuit/circuit.hpp"

namespace ruletick::reasoner {

/// A conjunction of signals: sorted, each once, none constant.
using Cube = Signals;

/// Removes the signals that all the cubes have, and returns them.
Cube take_common(std::vector<Cube>& cubes);

/// The disjunction of the cubes, with the commonest signal factored out first: ab + ac + d is a(b + c) + d.
Signal sum_of_products(Circuit& circuit, std::vector<Cube> cubes);

}  // namespace ruletick::reasoner
