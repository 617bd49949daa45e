#pragma once

#include <functional>

#include "reasoner/circuit/circuit.hpp"

namespace ruletick::reasoner {

/// Returns equivalent roots that need fewer gates. The circuit must have no loop.
///
/// It works on the largest top part that has few enough inputs for complete truth tables. Each gate there is
/// rebuilt from other signals, if at most two new gates give its value wherever a root depends on that:
/// resubstitution with observability don't-cares (Mishchenko and Brayton). Gates that are `free` are paid for
/// elsewhere, so they stay as they are.
Signals resubstitute(Circuit& circuit, Signals roots, const std::function<bool(NodeId)>& is_free);

}  // namespace ruletick::reasoner
