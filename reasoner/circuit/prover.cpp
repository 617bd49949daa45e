#include "reasoner/circuit/prover.hpp"

#include <cadical.hpp>

namespace ruletick::reasoner {

Prover::Prover(const Circuit& circuit) : circuit_(&circuit), solver_(std::make_unique<CaDiCaL::Solver>()) {
  solver_->set("quiet", 1);
  solver_->configure("plain");  // Simplifying would take longer than these proofs.
  solver_->set("phase", 0);
  solver_->set("lucky", 0);
  require_any({literal(always)});
}

Prover::~Prover() = default;

Prover::Literal Prover::literal(Signal signal) {
  const auto [entry, added] = literals_.try_emplace(signal.node(), variables_ + 1);
  if (added) {
    ++variables_;
    const Circuit::Kind kind = circuit_->nodes()[signal.node()].kind;
    if (kind == Circuit::Kind::conjunction) unexplained_.push_back(signal.node());
    if (kind == Circuit::Kind::input) inputs_.push_back(signal.node());
  }
  return signal.is_negated() ? -entry->second : entry->second;
}

void Prover::explain(std::size_t most_gates) {
  for (; most_gates > 0 && !unexplained_.empty(); --most_gates, unexplained_.pop_front()) {
    const Circuit::Node& node = circuit_->nodes()[unexplained_.front()];
    const Literal gate = literal(Signal(unexplained_.front()));
    const Literal a = literal(node.a);
    const Literal b = literal(node.b);
    require_any({-gate, a});
    require_any({-gate, b});
    require_any({gate, -a, -b});
  }
}

void Prover::require_any(std::span<const Literal> literals) {
  for (const Literal each : literals) solver_->add(each);
  solver_->add(0);
}

/// Sinz's sequential counter.
void Prover::require_at_most_one(std::span<const Literal> literals) {
  Literal before = literal(never);
  for (const Literal each : literals) {
    const Literal so_far = add_variable();
    require_any({-each, -before});
    require_any({-each, so_far});
    require_any({-std::exchange(before, so_far), so_far});
  }
}

void Prover::require_at_least_two(std::span<const Literal> literals) {
  Literal before = literal(never);
  std::vector<Literal> seconds;
  for (const Literal each : literals) {
    const Literal second = seconds.emplace_back(add_variable());
    require_any({-second, each});
    require_any({-second, before});
    const Literal so_far = add_variable();
    require_any({-so_far, each, std::exchange(before, so_far)});
  }
  require_any(seconds);
}

bool Prover::is_contradictory(int most_conflicts) {
  constexpr int unsatisfiable = 20;
  solver_->limit("conflicts", most_conflicts);
  return solver_->solve() == unsatisfiable;
}

}  // namespace ruletick::reasoner
