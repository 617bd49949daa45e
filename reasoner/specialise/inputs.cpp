#include "reasoner/specialise/inputs.hpp"

#include <algorithm>

namespace ruletick::reasoner {

const Table& Query::ask(Evaluator& evaluator) const {
  return evaluator.run(evaluator.prepare({&literal, 1}, literal.atom.arguments.size(), {}, outputs), {});
}

gdl::RelationId Query::add_to(gdl::Program& program) const {
  const gdl::RelationId relation = program.relations.add(
      {.name = program.relations[literal.atom.relation].name, .arity = outputs.size(), .is_helper = true});
  gdl::Rule rule{.head = gdl::atom_over(relation, outputs), .body = {literal}};
  rule.head.span = literal.atom.span;
  rule.variables.resize(literal.atom.arguments.size(), "?");
  program.rules.add(std::move(rule));
  return relation;
}

Uniforms::Uniforms(const Numerics& circuit, const std::vector<UniformTable>& tables, KernelPlan& plan,
                   gdl::Program& program) {
  const IdVector<NodeId, bool> used = circuit.cone(plan.roots());
  const auto add = [&](Signal input, double value) {
    values_.emplace_back(plan.inputs.emplace_back(Port{input, plan.add_slot()}).slot, value);
  };
  for (const auto& [node, bits] : circuit.constants()) {
    if (used[node]) add(Signal(node), std::bit_cast<double>(bits));
  }
  for (const UniformTable& table : tables) {
    const auto is_used = [&](const Signals& row) {
      return std::ranges::any_of(row, [&](Signal input) { return used[input.node()]; });
    };
    if (std::ranges::none_of(table.rows, is_used)) continue;
    tables_.push_back({table.query.add_to(program), table.rows.size(), values_.size()});
    for (const Signals& row : table.rows) {
      for (const Signal input : row) add(input, 0);
    }
  }
}

bool Uniforms::refresh(Evaluator& evaluator) {
  for (const Asked& asked : tables_) {
    const Table& facts = evaluator.facts(asked.relation);
    if (facts.size() > asked.capacity) return false;
    std::size_t at = asked.first_value;
    for (Row row = 0; row < asked.capacity; ++row) {
      const bool is_there = row < facts.size();
      values_[at++].second = is_there ? std::bit_cast<double>(~std::uint64_t{0}) : 0;
      for (std::size_t i = 0; i < facts.arity(); ++i)
        values_[at++].second = is_there ? facts.row(row)[i].as_double() : 0;
    }
  }
  return true;
}

void Uniforms::fill(Memory& memory) const {
  for (const auto& [slot, value] : values_) memory[slot] = Lanes::of(value);
}

}  // namespace ruletick::reasoner
