#pragma once

#include <map>
#include <vector>

#include "reasoner/specialise/specialiser.hpp"

namespace ruletick::reasoner {

/// The next state of agents, as one circuit whose lanes are eight agents of one family.
struct AgentRules {
  /// The inputs that stand for one column: of the agents in the lanes, and of the one that a loop has come
  /// to.
  struct Column {
    Signal self;
    Signal other;
    bool is_number = true;
  };
  /// A value that starts at zero and is carried through a loop over a family.
  struct Accumulator {
    FamilyId over{};
    Signal guard;   ///< Where it does not hold, `update` is `before`.
    Signal before;  ///< An input.
    Signal update;
    Signal together;  ///< Has the operands of all that must be in one loop with it.
    Signal after;     ///< An input.
  };
  /// A row of the next state, in the lanes where the guard holds.
  struct Emission {
    FamilyId family{};
    Signal guard = never;
    Signals columns;
  };
  /// One run over a family. It fills columns that later passes read, or else makes rows of the next state.
  struct Pass {
    FamilyId family{};
    std::vector<std::pair<std::size_t, Signal>> derived;
    std::vector<Emission> emissions;  ///< If there are any, the first is the agent itself living on.
    std::vector<Fault> faults;
  };

  Numerics circuit;
  std::map<FamilyId, std::vector<Column>> columns;  ///< The fluent's own, then the derived ones.
  std::vector<Accumulator> accumulators;            ///< Each after those whose results it reads.
  std::vector<Pass> passes;                         ///< In the order in which they run.
  std::vector<UniformTable> uniforms;
  Coverage coverage;
};

/// Compiles those `next` rules of agents that are about one agent, and meet the others only in aggregates.
AgentRules make_agent_rules(const gdl::Program& program, Evaluator& evaluator);

}  // namespace ruletick::reasoner
