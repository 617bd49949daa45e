#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "reasoner/kernel/lanes.hpp"

namespace ruletick::testing {

/// A random valid game with recursion, negation, `or`, `distinct` and compound terms, in shuffled bodies.
///
/// It comes with a naive evaluator, which tries every value for every variable until nothing changes. That
/// works on the generator's own syntax tree, and shares no code with the product.
class RandomGame {
 public:
  /// Facts as KIF text.
  using Facts = std::set<std::string>;

  explicit RandomGame(std::uint64_t seed);

  [[nodiscard]] std::string text() const;
  /// All that follows from the given facts of `true` and `does`.
  [[nodiscard]] Facts derive(Facts facts) const;

 private:
  /// A word with arguments. A formula is a word too: `not`, `or` and `distinct` are its connectives.
  struct Tree {
    std::string word;
    std::vector<Tree> parts;
  };
  /// Words with `_` for each place that takes a term.
  using Template = Tree;
  struct Rule {
    Tree head;
    std::vector<Tree> body;
  };
  using Values = std::array<std::string, 3>;

  bool chance(std::size_t percent) { return random_.below(100) < percent; }
  template <class T>
  T any_of(const std::vector<T>& options) {
    return options[random_.below(options.size())];
  }
  Tree fill(Template tree, const std::vector<std::string>& variables);
  Tree test(const std::vector<Template>& settled, const std::vector<std::string>& variables, int depth);
  Rule rule(const Template& head, const std::vector<Template>& settled,
            const std::vector<Template>& recursive);
  void add_stratum(const std::vector<Template>& heads, const std::vector<Template>& settled, bool recursive);

  static void collect_variables(const Tree& tree, std::vector<std::string>& variables);
  static std::string print(const Tree& tree, const Values& values);
  static bool holds(const Tree& formula, const Values& values, const Facts& facts);

  reasoner::RandomWords random_;
  std::vector<std::vector<Rule>> strata_;
};

}  // namespace ruletick::testing
