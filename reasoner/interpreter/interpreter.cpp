#include "reasoner/interpreter/interpreter.hpp"

#include <algorithm>
#include <array>

namespace ruletick::reasoner {

void Interpreter::load(std::span<const Term> state) {
  Table& truth = evaluator_.change(gdl::keyword::truth);
  truth.clear();
  for (const Term& fluent : state) truth.append({&fluent, 1});
  legal_.current = goals_.current = false;
}

State Interpreter::next(const JointMove& moves) {
  Table& does = evaluator_.change(gdl::keyword::does);
  does.clear();
  for (const RoleId role : moves.ids()) does.append(std::array{game_->roles[role], moves[role]});
  const std::span<const Term> fluents = evaluator_.facts(gdl::keyword::next).cells();
  return {fluents.begin(), fluents.end()};
}

std::span<const Term> Interpreter::of_role(gdl::RelationId relation, ByRole& cache, RoleId role) {
  if (!cache.current) {
    const Table& facts = evaluator_.facts(relation);
    cache.values.resize(game_->roles.size());
    for (const RoleId each : game_->roles.ids()) {
      std::vector<Term>& values = cache.values[each];
      values.clear();
      for (Row row = 0; row < facts.size(); ++row) {
        if (facts.row(row)[0] == game_->roles[each]) values.push_back(facts.row(row)[1]);
      }
      sorter_.sort(values);
    }
    cache.current = true;
  }
  return cache.values[role];
}

}  // namespace ruletick::reasoner
