#pragma once

#include <deque>
#include <memory>
#include <span>

#include "reasoner/circuit/circuit.hpp"

namespace CaDiCaL {  // NOLINT(readability-identifier-naming)
class Solver;
}

namespace ruletick::reasoner {

/// Shows that some requirements on a circuit's signals contradict each other, with the SAT solver CaDiCaL.
///
/// A node that is mentioned is a free variable until `explain` reaches it, and a latch stays free. That can
/// lose a proof, but never makes a false one.
class Prover {
 public:
  /// A variable's number, negative for its negation.
  using Literal = int;

  explicit Prover(const Circuit& circuit);
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;
  ~Prover();

  Literal add_variable() { return ++variables_; }
  Literal literal(Signal signal);
  [[nodiscard]] const std::vector<NodeId>& inputs() const { return inputs_; }
  [[nodiscard]] std::size_t size() const { return variables_; }

  /// Adds the gates behind the mentioned nodes, breadth first, but no more than so many.
  void explain(std::size_t most_gates);

  void require_any(std::span<const Literal> literals);
  void require_any(std::initializer_list<Literal> literals) { require_any(std::span(literals)); }
  void require_at_most_one(std::span<const Literal> literals);
  void require_at_least_two(std::span<const Literal> literals);

  /// False also if the search meets more conflicts than that.
  bool is_contradictory(int most_conflicts);

 private:
  const Circuit* circuit_;
  std::unique_ptr<CaDiCaL::Solver> solver_;
  Literal variables_ = 0;
  absl::flat_hash_map<NodeId, Literal> literals_;
  std::vector<NodeId> inputs_;
  std::deque<NodeId> unexplained_;
};

}  // namespace ruletick::reasoner
