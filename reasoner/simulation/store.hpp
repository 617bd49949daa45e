#pragma once

#include <set>
#include <string>
#include <vector>

#include "reasoner/interpreter/evaluator.hpp"
#include "reasoner/simulation/snapshot.hpp"

namespace ruletick::reasoner {

/// For each family, the part of its next state that the interpreter has derived.
using NextRows = IdVector<FamilyId, Rows>;

/// Keeps some families in the layout that their kernels need, and runs those. A tick calls `prepare` on all
/// stores, then `compute`, then `commit`, so updates are simultaneous and a fault leaves the state as it was.
class Store {
 public:
  Store() = default;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  /// For each family that it keeps, how many leading columns `find` takes as a key, and how many `count`
  /// ignores.
  struct Columns {
    std::size_t key;
    std::size_t counted;
  };
  [[nodiscard]] virtual std::map<FamilyId, Columns> families() const = 0;
  /// As a Provider's.
  virtual void find(FamilyId family, std::span<const Term> key, Table& facts) = 0;
  /// The facts of the family's census.
  virtual void count(FamilyId family, Table& facts) = 0;
  virtual void save(Snapshot& snapshot) = 0;

  /// Asks the interpreter what the kernels read. Returns false if they have no room for the answers.
  virtual bool prepare(Evaluator& evaluator) = 0;
  virtual void compute(const NextRows& /*interpreted*/, const std::function<Reject(FamilyId)>& /*reject*/) {}
  virtual void commit(const NextRows& interpreted) = 0;
  /// Does any work that `commit` has put off.
  virtual void catch_up() {}

  /// A line for people on each kernel.
  [[nodiscard]] virtual std::vector<std::string> describe() const = 0;
};

}  // namespace ruletick::reasoner
