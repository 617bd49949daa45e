#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "gdl/program.hpp"
#include "reasoner/interpreter/table.hpp"

namespace ruletick::reasoner {

/// Bit i is set if a caller supplies argument i. With none set, the relation is computed whole.
enum class Adornment : std::uint64_t { whole = 0 };

/// The arguments that an adornment supplies.
std::vector<gdl::Pattern> supplied(Adornment adornment, std::span<const gdl::Pattern> arguments);

/// Stands in for the rules of a relation whose facts are stored elsewhere, and are many.
struct Provider {
  std::size_t key_columns = 0;
  /// Adds the facts that start with the key, which is either that long or empty.
  std::function<void(std::span<const Term> key, Table& facts)> find;
};
using Providers = std::map<gdl::RelationId, Provider>;

/// Small programs never need demand, so a test that wants to see it at work has to insist.
enum class Demand : std::uint8_t { where_it_pays, wherever_possible };

/// Orders each body's literals, and decides for each call whether to compute the relation whole or only
/// for the arguments at hand.
///
/// It plays the evaluation through on estimates: fan-outs are counted in the tables that are stored, and
/// follow from the rules for those that are derived. A wrong estimate costs time, never a wrong answer.
class Planner {
 public:
  /// For one call.
  struct Estimate {
    double rows = 0;
    double cost = 0;
  };
  struct Call {
    const gdl::Literal* literal = nullptr;
    Adornment adornment = Adornment::whole;
    bool recursive = false;  ///< Within the rule's own stratum.
    Estimate estimate;
  };
  struct Plan {
    std::vector<Call> calls;
    Estimate total;
  };
  /// A relation's finished table, or null if it has to be derived.
  using Stored = std::function<const Table*(gdl::RelationId)>;

  Planner(const gdl::Program& program, Stored stored, const Providers& providers, Demand demand)
      : program_(&program), stored_(std::move(stored)), providers_(&providers), demand_(demand) {}

  Plan plan(const gdl::Rule& rule, Adornment head);
  /// For a body that belongs to no stratum, and will be run many times.
  Plan plan(std::span<const gdl::Literal> body, const gdl::VariableSet& bound);
  /// Keeps the order of a body whose author knows better.
  Plan follow(std::span<const gdl::Literal> body, gdl::VariableSet bound);
  Estimate estimate(gdl::RelationId relation, Adornment adornment);
  /// The best way to run a literal that is reached `times` times.
  Call access(const gdl::Literal& literal, const gdl::VariableSet& bound, double times);
  /// Whether the literal's fan-outs are counted, not estimated.
  bool is_exact(const gdl::Literal& literal) { return stored_(literal.atom.relation) != nullptr; }
  /// Corrects an estimate that an attempt has shown to be too low.
  void found_too_large(gdl::RelationId relation);

 private:
  enum class Strategy : std::uint8_t { as_written, greedy };

  /// `repeats` guesses how often the body is entered.
  Plan order(std::span<const gdl::Literal> body, const gdl::VariableSet& bound,
             std::optional<gdl::StratumId> stratum, double repeats);
  Plan order(std::span<const gdl::Literal> body, gdl::VariableSet bound,
             std::optional<gdl::StratumId> stratum, double repeats, Strategy strategy);
  double fan_out(const Table& table, const gdl::Atom& atom, const gdl::VariableSet& bound);

  const gdl::Program* program_;
  Stored stored_;
  const Providers* providers_;
  Demand demand_;
  absl::flat_hash_map<std::pair<gdl::RelationId, Adornment>, Estimate> estimates_;
  absl::flat_hash_map<std::vector<std::uint64_t>, double> fan_outs_;
};

}  // namespace ruletick::reasoner
