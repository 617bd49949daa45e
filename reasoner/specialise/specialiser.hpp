#pragma once

#include <map>
#include <tuple>

#include "reasoner/specialise/algebra.hpp"
#include "reasoner/specialise/inputs.hpp"

namespace ruletick::reasoner {

/// Which `next` rules a fast path has taken, and why it has left the others.
struct Coverage {
  std::set<gdl::RuleId> taken;
  std::set<gdl::RuleId> inlined;  ///< With all the rules that went into those.
  std::map<gdl::RuleId, Unsupported> refused;
};

/// A partial evaluator. It runs rules once, for a lane whose facts it does not know, and so leaves a circuit
/// that runs them for any lane. Constant relations are unrolled and derived ones inlined. What cannot be
/// inlined, or is the same for all lanes, becomes a query for the interpreter.
///
/// A subclass says what a lane is, by reading the `bulk` relations.
class Specialiser : public Algebra {
 public:
  /// The evaluator holds the present state, which sizes the uniform tables.
  Specialiser(const gdl::Program& program, Evaluator& evaluator, Numerics& circuit,
              std::vector<UniformTable>& uniforms, const std::vector<gdl::RelationId>& bulk);

 protected:
  /// A literal, with the values that its arguments have.
  struct Call {
    const gdl::Rule* rule;
    const gdl::Literal* literal;
    Symbolics arguments;
    Scope scope;
  };

  /// The cases' values are the head's columns.
  Expansion expand(gdl::RuleId id, const Symbolics& arguments, const Scope& scope);
  /// The cases' values are the literal's arguments.
  Expansion consult(const Call& call);
  /// The literal with its constants in place, and a variable for each other argument.
  static Query query_for(const Call& call);
  /// Narrows the guards so that no two cases give the same row in one lane.
  void make_distinct(std::vector<Case>& cases);
  /// If all values after the keys are constants, narrows the guards so that only the least row holds.
  bool least_of_constants(std::vector<Case>& cases, std::size_t keys);

  /// Cases that exclude each other become one, or k choices in a body would make 2^k cases.
  void merge_exclusive(std::vector<Case>& cases);
  Case select(Signal condition, const Case& then, const Case& otherwise);

  virtual std::vector<Case> read(const Call& call) = 0;
  /// `facts` are the helper's. Returns the literal's cases.
  virtual std::vector<Case> fold(const Call& call, std::vector<Case> facts) = 0;
  /// For what is not inlined.
  virtual Expansion ask(const Call& call);
  /// Sees a rule's cases before its caller, whose scope is `outer`, does.
  virtual void leave_rule(gdl::RuleId rule, Expansion& expansion, const Scope& outer) = 0;
  /// For a relation that has a routine instead of rules.
  virtual std::vector<Case> call_routine(const Call& call);
  /// May join cases of one relation.
  virtual void merge(std::vector<Case>& /*cases*/) {}

 private:
  void solve(const gdl::Rule& rule, std::vector<const gdl::Literal*> remaining, Case state, Expansion& out);
  const gdl::Literal* choose(const gdl::Rule& rule, std::span<const gdl::Literal* const> remaining,
                             const Case& state);
  Expansion consult_from(const gdl::Rule& rule, const gdl::Literal& literal, const Case& state);
  Expansion inline_rules(const Call& call);
  std::vector<Case> tabulate(const Call& call, const Symbolics& constants);

  Evaluator* evaluator_;
  std::vector<UniformTable>* uniforms_;
  std::set<gdl::RelationId> bulk_;
  std::vector<bool> touches_bulk_;
  std::map<std::tuple<gdl::RelationId, Symbolics, Scope>, Expansion> inlined_;
  std::map<std::pair<gdl::RelationId, Symbolics>, std::vector<Case>> answers_;
  std::size_t steps_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace ruletick::reasoner
