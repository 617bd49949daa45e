#pragma once

#include <optional>
#include <vector>

#include "reasoner/circuit/circuit.hpp"

namespace ruletick::reasoner {

/// A conjunction of signals: sorted, each once, none constant.
using Cube = Signals;

/// Nothing if the signals contradict each other.
std::optional<Cube> as_cube(Signals signals);

/// Removes the signals that all the cubes have, and returns them.
Cube take_common(std::vector<Cube>& cubes);

/// The disjunction of the cubes, with the commonest signal factored out first: ab + ac + d is a(b + c) + d.
Signal sum_of_products(Circuit& circuit, std::vector<Cube> cubes);

/// The gate in the root's cone that is the disjunction of just these signals, if there is one.
std::optional<Signal> find_disjunction(const Circuit& circuit, Signal root, std::span<const Signal> signals);

}  // namespace ruletick::reasoner
