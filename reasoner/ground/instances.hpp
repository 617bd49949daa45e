#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "reasoner/ground/decomposition.hpp"
#include "reasoner/interpreter/evaluator.hpp"

namespace ruletick::reasoner {

/// A relation or a subgoal, with values for all its arguments.
enum class InstanceId : std::uint32_t {};

/// Ground bodies, one after the other.
struct InstanceBodies {
  struct Entry {
    enum class Kind : std::uint8_t { positive, negative, end_of_body, end_of_rule };
    Kind kind;
    InstanceId instance{};
  };
  std::vector<Entry> entries;
};

/// Finds the ground bodies of one instance at a time. Constant relations are evaluated away, and variables
/// take the values that they have in the evaluator's state.
class Instances {
 public:
  Instances(const gdl::Program& program, Evaluator& evaluator);

  /// Instances are numbered as they are first mentioned.
  InstanceId find(gdl::RelationId relation, std::span<const Term> arguments);
  [[nodiscard]] std::size_t size() const { return origins_.size(); }
  /// How many instances of the same relation or subgoal there are so far.
  [[nodiscard]] std::size_t siblings(InstanceId id) const { return origins_[id].family->ids.size(); }

  /// Appends the bodies. Throws Exhausted.
  void expand(InstanceId id, InstanceBodies& bodies);

 private:
  struct Part;

  /// The instances of one relation or subgoal.
  struct Family {
    explicit Family(std::size_t arity) : arguments(arity) {}

    Table arguments;
    std::vector<InstanceId> ids;  ///< Of each row.
    const Part* subgoal = nullptr;

    /// A relation's rules. Games list thousands with ground heads, which are looked up instead of tried.
    absl::flat_hash_map<std::vector<Term>, std::vector<gdl::RuleId>> ground_rules;
    std::vector<gdl::RuleId> general_rules;
  };

  /// A subgoal, ready to run.
  struct Part {
    std::size_t variables = 0;  ///< Of its rule.
    std::vector<gdl::VariableId> context;
    std::vector<gdl::VariableId> outputs;
    std::optional<Procedure> query;     ///< Finds the outputs' values for which the literals can hold.
    std::vector<gdl::Literal> emitted;  ///< The literals that depend on the state or the moves.
    std::vector<Family*> parts;
  };

  struct Origin {
    Family* family;
    Row row;
  };

  InstanceId intern(Family& family);
  void try_rule(gdl::RuleId id, InstanceBodies& bodies);
  [[nodiscard]] bool changes(const gdl::Literal& literal) const;
  const Part* prepare(const Subgoal& subgoal, std::size_t variables);
  void add_bodies(const Part& part, InstanceBodies& bodies);
  void add_body(const Part& part, InstanceBodies& bodies);
  void push_values(std::span<const gdl::VariableId> variables);
  void push_terms(std::span<const gdl::Pattern> patterns);

  const gdl::Program* program_;
  Evaluator* evaluator_;
  std::deque<Family> families_;  ///< The relations' come first.
  std::deque<Part> parts_;
  IdVector<gdl::RuleId, const Part*> roots_;
  IdVector<InstanceId, Origin> origins_;

  std::vector<Term> head_;   ///< The arguments of the instance that is being expanded.
  std::vector<Term> tuple_;  ///< Those of the next one to intern.
  gdl::Bindings values_;
  gdl::VariableSet bound_;
};

}  // namespace ruletick::reasoner
