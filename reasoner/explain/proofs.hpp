#pragma once

#include "reasoner/explain/oracle.hpp"

namespace ruletick::reasoner {

/// Chooses for each fact that holds one instance of a rule that derives it. Under recursion the choices are
/// well-founded: following them never leads back to the same fact.
class Proofs {
 public:
  explicit Proofs(Oracle& oracle) : oracle_(&oracle) {}

  /// The goal has no variables. Nothing if no rule derives it.
  std::optional<Instance> support(const Goal& fact);

 private:
  std::vector<Instance> instances(const Goal& fact, bool wants_all);
  void prove_recursively(const Goal& fact);

  Oracle* oracle_;
  std::map<std::vector<std::uint64_t>, Instance> chosen_;  ///< For the facts of recursive relations.
};

}  // namespace ruletick::reasoner
