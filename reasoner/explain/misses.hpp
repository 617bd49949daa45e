#pragma once

#include "reasoner/explain/oracle.hpp"

namespace ruletick::reasoner {

enum class Truth : std::uint8_t { unknown, holds, fails };

/// Values under which a rule comes near to deriving a goal. If no literal fails, it derives another fact.
struct Miss {
  Instance instance;
  std::vector<Truth> literals;  ///< Unknown if a failed literal should have supplied its values.
  unsigned distance = 0;
};

/// Finds the nearest miss of each rule, by branch and bound over the values of its variables.
///
/// A miss's distance is how much would have to be different. One fluent is little, a move is more, and what
/// the rules fix for good is most. A derived literal counts as its own nearest miss, looking as far down as a
/// fixed effort allows. So of all the ways in which a dog might have been killed, it picks the point that the
/// tiger did enter.
class MissFinder {
 public:
  explicit MissFinder(Oracle& oracle) : oracle_(&oracle) {}

  /// For the rules whose heads fit a goal that does not hold, nearest first.
  std::vector<Miss> misses(const Goal& goal);

 private:
  class Search;
  struct OutOfSteps : std::exception {};
  struct Estimate {
    unsigned distance;
    bool is_exact;
  };

  std::vector<Miss> misses(const Goal& goal, unsigned lookahead);
  unsigned distance(const gdl::Literal& literal, const Instance& instance, unsigned lookahead);
  [[nodiscard]] unsigned least_distance(const gdl::Literal& literal) const;

  Oracle* oracle_;
  std::map<std::pair<std::vector<std::uint64_t>, unsigned>, Estimate> estimates_;  ///< By goal and lookahead.
  bool has_guessed_ = false;
  std::uint64_t steps_ = 0;
  std::uint64_t step_limit_ = 0;
};

}  // namespace ruletick::reasoner
