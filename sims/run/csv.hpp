#pragma once

#include <string>

#include "reasoner/simulation/simulation.hpp"

namespace ruletick::sims {

/// One relation, tick after tick, as RFC 4180 has it, but with line feeds.
class CsvTable {
 public:
  /// A relation that rules define, or else a fluent. Throws InputError if the name is neither.
  CsvTable(const gdl::Program& program, const std::string& name);

  [[nodiscard]] gdl::RelationId relation() const { return relation_; }
  /// `tick`, then the columns, named after the variables that the rules put there.
  [[nodiscard]] std::string header() const;
  /// A line for each present fact, in order.
  [[nodiscard]] std::string lines(reasoner::Simulation& simulation) const;

 private:
  const gdl::Program* program_;
  gdl::RelationId relation_{};
};

}  // namespace ruletick::sims
