#include "reasoner/ground/decomposition.hpp"

#include <algorithm>
#include <limits>

namespace ruletick::reasoner {
namespace {

using gdl::Literal;
using gdl::VariableId;
using gdl::VariableSet;
using Literals = std::vector<const Literal*>;

// The search tries this many generators for a subgoal, until it has looked at so many; then only the best.
constexpr std::size_t search_width = 4;
constexpr int search_effort = 400;
constexpr double most_heads = 1e4;

class Search {
 public:
  Search(const gdl::Rule& rule, Planner& planner)
      : rule_(&rule), planner_(&planner), domains_(rule.variables.size(), most_heads) {
    const VariableSet none(rule.variables.size());
    for (const Literal& literal : rule.body) {
      if (!literal.is_positive() || gdl::all_bound(literal.atom.arguments, none)) continue;
      const double all = fan_out(literal, none);
      gdl::for_each_variable(literal.atom.arguments, [&](const gdl::Pattern& use) {
        VariableSet one = none;
        one[use.variable] = true;
        const double values = planner.is_exact(literal) ? all / fan_out(literal, one) : unknown_domain;
        domains_[use.variable] = std::min(domains_[use.variable], values);
      });
    }
  }

  Subgoal root() {
    VariableSet bound(rule_->variables.size());
    gdl::add_variables(rule_->head.arguments, bound);
    Literals body;
    for (const Literal& literal : rule_->body) body.push_back(&literal);
    Option option = split(body, bound, std::min(most_heads, combinations(gdl::members(bound))));
    option.subgoal.context = gdl::members(bound);
    return std::move(option.subgoal);
  }

 private:
  static constexpr double unknown_domain = 16;

  struct Option {
    Subgoal subgoal;
    double cost = 0;  ///< Ground bodies, here and below.
  };

  double fan_out(const Literal& literal, const VariableSet& bound) {
    return std::max(1.0, planner_->access(literal, bound, 1).estimate.rows);
  }

  [[nodiscard]] double combinations(const std::vector<VariableId>& variables) const {
    double product = 1;
    for (const VariableId variable : variables) product *= domains_[variable];
    return product;
  }

  /// Keeps the literals that are ground, and hands each connected group of the rest to `solve`.
  Option split(Literals literals, const VariableSet& bound, double instances) {
    Option option{.cost = instances};
    std::erase_if(literals, [&](const Literal* literal) {
      const bool ground = gdl::all_bound(literal->atom.arguments, bound);
      if (ground) option.subgoal.tests.push_back(*literal);
      return ground;
    });
    while (!literals.empty()) {
      Option part = solve(take_group(literals, bound), bound, instances);
      option.cost += part.cost;
      option.subgoal.parts.push_back(std::move(part.subgoal));
    }
    return option;
  }

  /// Removes the first literal, and all that unbound variables link to it.
  static Literals take_group(Literals& literals, const VariableSet& bound) {
    VariableSet linked(bound.size());
    gdl::add_variables(literals.front()->atom.arguments, linked);
    const auto is_apart = [&](const Literal* literal) {
      bool apart = true;
      gdl::for_each_variable(literal->atom.arguments, [&](const gdl::Pattern& use) {
        apart = apart && (bound[use.variable] || !linked[use.variable]);
      });
      return apart;
    };
    for (VariableSet before; before != linked;) {
      before = linked;
      for (const Literal* literal : literals) {
        if (!is_apart(literal)) gdl::add_variables(literal->atom.arguments, linked);
      }
    }
    const auto group = std::ranges::stable_partition(literals, is_apart);
    Literals result(group.begin(), group.end());
    literals.erase(group.begin(), group.end());
    return result;
  }

  Option solve(const Literals& group, const VariableSet& bound, double callers) {
    VariableSet mentioned(bound.size());
    std::vector<std::pair<double, const Literal*>> generators;
    for (const Literal* literal : group) {
      gdl::add_variables(literal->atom.arguments, mentioned);
      if (literal->is_positive()) generators.emplace_back(fan_out(*literal, bound), literal);
    }
    std::vector<VariableId> context = gdl::members(mentioned);
    std::erase_if(context, [&](VariableId variable) { return !bound[variable]; });
    const double contexts = std::min(callers, combinations(context));

    std::ranges::stable_sort(generators, {}, [](const auto& generator) { return generator.first; });
    generators.resize(std::min(generators.size(), search_width));
    std::optional<Option> best;
    for (const auto& [rows, generator] : generators) {
      if (best && (effort_ <= 0 || contexts * rows >= best->cost)) break;
      --effort_;
      VariableSet extended = bound;
      gdl::add_variables(generator->atom.arguments, extended);
      Literals rest = group;
      std::erase(rest, generator);
      Option option = split(std::move(rest), extended, contexts * rows);
      option.subgoal.generators = {*generator};
      option.subgoal.branches = rows > 1;
      if (!best || option.cost < best->cost) best = std::move(option);
    }
    Option result = std::move(best).value_or(Option{});
    result.subgoal.context = std::move(context);
    return result;
  }

  const gdl::Rule* rule_;
  Planner* planner_;
  IdVector<VariableId, double> domains_;  ///< How many values each variable takes.
  int effort_ = search_effort;
};

}  // namespace

Subgoal decompose(const gdl::Rule& rule, Planner& planner) {
  const auto computes = [](const Literal& l) { return l.input_count != 0 || l.kind == Literal::Kind::fold; };
  if (std::ranges::none_of(rule.body, computes)) return Search(rule, planner).root();
  // Arithmetic runs one way, and stays with the tests that guard it.
  VariableSet head(rule.variables.size());
  gdl::add_variables(rule.head.arguments, head);
  return {.context = gdl::members(head), .generators = rule.body};
}

}  // namespace ruletick::reasoner
