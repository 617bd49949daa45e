#pragma once

#include <vector>

#include "reasoner/interpreter/evaluator.hpp"
#include "reasoner/kernel/schedule.hpp"
#include "reasoner/specialise/numerics.hpp"

namespace ruletick::reasoner {

/// A question that a kernel leaves to the interpreter: the values of some variables in one literal.
struct Query {
  gdl::Literal literal;
  std::vector<gdl::VariableId> outputs;  ///< Numbered as the literal's arguments are.

  /// Its answers in the present state, until the evaluator's next change.
  const Table& ask(Evaluator& evaluator) const;
  /// Adds a relation that holds its answers. The program needs stratifying after that.
  gdl::RelationId add_to(gdl::Program& program) const;
};

/// A query with few answers, which are inputs of the circuit: the same in all lanes, and new each tick.
struct UniformTable {
  Query query;
  /// For each row that it has room for: whether the row is there, then its columns.
  std::vector<Signals> rows;
};

/// Fills the slots of one kernel's constants and uniform tables.
class Uniforms {
 public:
  /// Gives a slot to each of those inputs that the plan's roots depend on.
  Uniforms(const Numerics& circuit, const std::vector<UniformTable>& tables, KernelPlan& plan,
           gdl::Program& program);

  [[nodiscard]] bool are_constant() const { return tables_.empty(); }
  /// Asks the queries. Returns false if one has more answers than there is room for.
  bool refresh(Evaluator& evaluator);
  void fill(Memory& memory) const;

 private:
  struct Asked {
    gdl::RelationId relation;
    std::size_t capacity;
    std::size_t first_value;
  };

  std::vector<Asked> tables_;
  std::vector<std::pair<Slot, double>> values_;
};

}  // namespace ruletick::reasoner
