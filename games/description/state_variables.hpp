#pragma once

#include <map>
#include <set>

#include "games/checking/clock.hpp"

namespace ruletick::games::description {

using checking::Family;

/// The least and the greatest of some numbers.
struct Extent {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  std::int64_t most = std::numeric_limits<std::int64_t>::min();

  void add(Extent other) { *this = {std::min(least, other.least), std::max(most, other.most)}; }
  void add(std::int64_t number) { add({number, number}); }
};

/// Fluents or moves of one name and arity.
struct TermFamily {
  /// They are sorted for people.
  TermFamily(const gdl::TermPool& terms, std::vector<Term> terms_of_family);

  std::vector<Term> members;
  std::vector<std::vector<Term>> arguments;  ///< The values of each.
};

/// A family of fluents, read as variables. Some arguments name a variable and the others give its value, as
/// in
/// `(cell X Y PIECE)`. With none of the second kind, each fluent is a variable that is true or false.
struct Variables {
  TermFamily fluents;
  std::vector<bool> is_value;  ///< For each argument.
  bool may_be_empty = true;    ///< A variable may have no fluent, which counts as one more value.
  std::map<std::size_t, std::size_t> by_values;  ///< How many variables have each number of values.
  Extent at_once;                                ///< How many of the fluents hold in a state.

  /// Of the number of ways to give them values, to base 10.
  [[nodiscard]] double logarithm() const;
};

/// Finds which arguments of each family are decided by the others, in all the states that it is shown.
class VariableFinder {
 public:
  void observe(const State& state);
  [[nodiscard]] std::vector<Term> fluents_seen() const { return {seen_.begin(), seen_.end()}; }
  /// Each family gets the reading that allows the fewest states.
  [[nodiscard]] Variables read(TermFamily fluents) const;

 private:
  /// A bit for each argument that gives the value.
  using Reading = std::uint32_t;
  struct Evidence {
    std::vector<Reading> readings;  ///< That no state has refuted.
    Extent at_once;
    std::size_t states = 0;  ///< That had such a fluent.
    absl::flat_hash_set<std::uint64_t> checked;
  };

  static std::uint64_t variable_of(Term fluent, Reading reading);
  static void refute(Evidence& evidence, std::span<const Term> fluents);

  std::map<Family, Evidence> families_;
  absl::flat_hash_set<Term> seen_;
  std::size_t states_ = 0;
};

/// Sorts terms into families, in the order in which the file first mentions their names.
std::vector<TermFamily> families_of(const gdl::TermPool& terms, std::span<const Term> all);

}  // namespace ruletick::games::description
