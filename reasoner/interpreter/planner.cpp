#include "reasoner/interpreter/planner.hpp"

#include <algorithm>
#include <cmath>

#include <absl/container/flat_hash_set.h>

namespace ruletick::reasoner {
namespace {

using gdl::Literal;
using gdl::Pattern;
using gdl::VariableSet;

// Costs are in rows visited. These are rules of thumb, checked on the benchmark games.
constexpr double positive_passes = 0.5;
constexpr double negative_passes = 0.8;
constexpr double cheap_test = 50;
constexpr double trust_in_author = 3;
constexpr double most_whole_cost = 3000;  // Demand is never much worse than whole; whole can be far worse.
constexpr double cost_of_a_row = 8;       // What the rest of a body spends on each row that it is handed.
constexpr double cost_of_a_demand = 4;    // Beyond running the rules.
constexpr double demands_per_state = 8;   // How often a procedure with arguments is entered.
constexpr double sharing = 2;             // A whole relation serves its other callers too.
constexpr double recursion_growth = 4;    // Per argument left open, and for the rounds of a fixpoint.
constexpr double constant_matches = 0.3;  // That a constant in a head is the one asked for.
constexpr double provided_rows = 1e6;
constexpr double rows_of_a_range = 16;  // Unless its ends are constant.
constexpr double most = 1e60;
constexpr std::size_t adornment_bits = 64;

bool has_bit(Adornment adornment, std::size_t i) {
  return i < adornment_bits && ((index(adornment) >> i) & 1U) != 0;
}

/// Within a stratum, a compound is never demanded: a demand that built terms could grow without end.
Adornment adornment_of(const gdl::Atom& atom, const VariableSet& bound, bool recursive) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < std::min(atom.arguments.size(), adornment_bits); ++i) {
    const Pattern& argument = atom.arguments[i];
    const bool builds_term = recursive && argument.kind == Pattern::Kind::compound;
    if (gdl::all_bound({&argument, 1}, bound) && !builds_term) {
      bits |= std::uint64_t{1} << i;
    }
  }
  return Adornment{bits};
}

/// The share of an atom's variables, outside the supplied arguments, that have no value yet.
double open_share(const gdl::Atom& atom, Adornment adornment, const VariableSet& bound) {
  double parts = 0;
  double open = 0;
  for (std::size_t i = 0; i < atom.arguments.size(); ++i) {
    if (has_bit(adornment, i)) continue;
    gdl::for_each_variable({&atom.arguments[i], 1}, [&](const Pattern& use) {
      parts += 1;
      open += bound[use.variable] ? 0 : 1;
    });
  }
  return parts == 0 ? 0 : open / parts;
}

void describe(std::span<const Pattern> patterns, const VariableSet& bound, std::vector<std::uint64_t>& key) {
  for (const Pattern& pattern : patterns) {
    const bool variable = pattern.kind == Pattern::Kind::variable;
    key.push_back(variable ? 0 : pattern.term.bits());
    key.push_back(variable && bound[pattern.variable] ? 1 : 0);
    key.push_back(pattern.arguments.size());
    describe(pattern.arguments, bound, key);
  }
}

Planner::Call recursive_call(const Literal& literal, const VariableSet& bound, bool whole) {
  VariableSet open(bound.size());
  gdl::for_each_variable(literal.atom.arguments,
                         [&](const Pattern& use) { open[use.variable] = !bound[use.variable]; });
  const auto open_count = static_cast<double>(std::ranges::count(open, true));
  return {.literal = &literal,
          .adornment = whole ? Adornment::whole : adornment_of(literal.atom, bound, true),
          .recursive = true,
          .estimate = {.rows = std::pow(recursion_growth, open_count), .cost = cost_of_a_demand}};
}

Adornment leading(std::size_t arguments) { return Adornment{(std::uint64_t{1} << arguments) - 1}; }

/// How many values a literal without a relation gives its result.
double values_of(const Literal& literal) {
  if (literal.kind != Literal::Kind::range) return 1;
  const std::span<const Pattern> ends = literal.inputs();
  if (!ends[0].is_number() || !ends[1].is_number()) return rows_of_a_range;
  return std::max(1.0, ends[1].term.number() - ends[0].term.number() + 1);
}

/// All the cheap tests that are ready, or else the first computation, or else the best generator.
std::vector<Planner::Call> next_calls(const std::vector<const Literal*>& ready, const VariableSet& bound,
                                      const std::function<Planner::Call(const Literal*)>& way_to_run,
                                      const std::function<bool(const Literal*)>& may_overtake) {
  using Call = Planner::Call;
  const auto rank = [](const Call& call) {
    return (call.estimate.rows * cost_of_a_row) + call.estimate.cost;
  };
  const auto computes = [](const Literal* literal) { return literal->kind == Literal::Kind::evaluate; };
  std::vector<Call> tests;
  std::optional<Call> generator;
  for (const Literal* literal : ready) {
    if (gdl::all_bound(literal->atom.arguments, bound)) {
      tests.push_back(way_to_run(literal));
    } else if (!generator ||
               (!computes(generator->literal) && (computes(literal) || may_overtake(literal)))) {
      const Call call = way_to_run(literal);
      if (!generator || computes(literal) || rank(call) < rank(*generator)) generator = call;
    }
  }
  // A costly test waits for the generators, which may leave nothing to test. Its answers are kept, so
  // asking it again for each of their rows costs little.
  std::erase_if(tests, [&](const Call& test) { return generator && test.estimate.cost > cheap_test; });
  std::ranges::stable_sort(tests, {}, rank);
  return tests.empty() && generator ? std::vector{*generator} : tests;
}

}  // namespace

std::vector<Pattern> supplied(Adornment adornment, std::span<const Pattern> arguments) {
  std::vector<Pattern> result;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (has_bit(adornment, i)) result.push_back(arguments[i]);
  }
  return result;
}

Planner::Plan Planner::plan(const gdl::Rule& rule, Adornment head) {
  VariableSet bound(rule.variables.size());
  gdl::add_variables(supplied(head, rule.head.arguments), bound);
  const gdl::Relation& relation = program_->relations[rule.head.relation];
  if (!relation.is_ordered)
    return order(rule.body, bound, relation.stratum, head == Adornment::whole ? 1 : demands_per_state);
  return follow(rule.body, bound);
}

Planner::Plan Planner::follow(std::span<const Literal> body, VariableSet bound) {
  Plan plan{.total = {.rows = 1, .cost = 1}};
  for (const Literal& literal : body) {
    plan.total.cost += plan.calls.emplace_back(access(literal, bound, 1)).estimate.cost;
    gdl::add_variables(literal.atom.arguments, bound);
  }
  return plan;
}

Planner::Plan Planner::plan(std::span<const Literal> body, const VariableSet& bound) {
  return order(body, bound, std::nullopt, demands_per_state * demands_per_state);
}

/// Authors write bodies for left-to-right provers, so their order is good evidence, and estimates of
/// derived relations are rough. The greedy order wins only when it promises much more.
Planner::Plan Planner::order(std::span<const Literal> body, const VariableSet& bound,
                             std::optional<gdl::StratumId> stratum, double repeats) {
  Plan written = order(body, bound, stratum, repeats, Strategy::as_written);
  if (body.size() < 2) return written;
  Plan greedy = order(body, bound, stratum, repeats, Strategy::greedy);
  const bool exact = std::ranges::all_of(written.calls, [&](const Call& call) {
    return call.recursive || !call.literal->is_positive() || is_exact(*call.literal);
  });
  return greedy.total.cost * (exact ? 1 : trust_in_author) < written.total.cost ? greedy : written;
}

Planner::Plan Planner::order(std::span<const Literal> body, VariableSet bound,
                             std::optional<gdl::StratumId> stratum, double repeats, Strategy strategy) {
  const bool whole = repeats == 1;
  const auto is_recursive = [&](const Literal* literal) {
    return literal->has_relation() && program_->relations[literal->atom.relation].stratum == stratum;
  };
  Plan plan{.total = {.rows = 1, .cost = 1}};
  std::vector<const Literal*> remaining;
  for (const Literal& literal : body) remaining.push_back(&literal);
  const auto take = [&](const Call& call) {
    plan.calls.push_back(call);
    plan.total.cost =
        std::min(most, plan.total.cost + (plan.total.rows * (call.estimate.cost + call.estimate.rows)));
    plan.total.rows = std::min(most, plan.total.rows * call.estimate.rows);
    gdl::add_variables(call.literal->atom.arguments, bound);
    *std::ranges::find(remaining, call.literal) = nullptr;
  };

  // New facts drive a whole fixpoint, so a recursive literal goes first; `estimate` scales for their number.
  if (const auto driver = std::ranges::find_if(remaining, is_recursive); whole && driver != remaining.end()) {
    take({.literal = *driver, .recursive = true, .estimate = {.rows = 1}});
  }
  const auto way_to_run = [&](const Literal* literal) {
    return is_recursive(literal) ? recursive_call(*literal, bound, whole)
                                 : access(*literal, bound, std::max(1.0, plan.total.rows) * repeats);
  };
  // What a recursive call costs is unknown, so it never overtakes a literal that could narrow it.
  const auto may_overtake = [&](const Literal* literal) {
    return strategy == Strategy::greedy && !is_recursive(literal);
  };
  for (std::erase(remaining, nullptr); !remaining.empty(); std::erase(remaining, nullptr))
    std::ranges::for_each(next_calls(gdl::ready_literals(remaining, bound), bound, way_to_run, may_overtake),
                          take);
  return plan;
}

Planner::Call Planner::access(const Literal& literal, const VariableSet& bound, double times) {
  const double test_passes =
      literal.supplies() || literal.kind == Literal::Kind::same ? positive_passes : negative_passes;
  const gdl::Atom& atom = literal.atom;
  const bool is_test = gdl::all_bound(atom.arguments, bound);
  if (!literal.has_relation())
    return {.literal = &literal, .estimate = {.rows = is_test ? test_passes : values_of(literal), .cost = 0}};
  if (program_->relations[atom.relation].routine)
    return {.literal = &literal, .estimate = {.rows = 1, .cost = cost_of_a_demand}};
  if (const auto provider = providers_->find(atom.relation); provider != providers_->end()) {
    const std::size_t key = provider->second.key_columns;
    const bool has_key = gdl::all_bound(std::span(atom.arguments).first(key), bound);
    const double rows = has_key ? 1 : std::pow(provided_rows, open_share(atom, Adornment::whole, bound));
    return {.literal = &literal,
            .adornment = leading(has_key ? key : 0),
            .estimate = {.rows = is_test ? test_passes : rows, .cost = cost_of_a_demand}};
  }
  if (literal.kind == Literal::Kind::fold) {
    const Estimate facts = estimate(atom.relation, leading(literal.input_count));
    return {.literal = &literal,
            .adornment = leading(literal.input_count),
            .estimate = {.rows = is_test ? test_passes : 1, .cost = facts.cost + facts.rows}};
  }
  if (const Table* table = stored_(atom.relation)) {
    return {.literal = &literal,
            .estimate = {.rows = is_test ? test_passes : fan_out(*table, atom, bound), .cost = 1}};
  }
  const Adornment adornment = adornment_of(atom, bound, false);
  const Estimate demanded = estimate(atom.relation, adornment);
  const double demand_cost = demanded.cost + cost_of_a_demand;
  const bool needs_inputs = program_->relations[atom.relation].inputs != 0;
  const double whole_cost = needs_inputs ? most : estimate(atom.relation, Adornment::whole).cost;
  const double share = whole_cost / times / sharing;
  const bool whole = adornment == Adornment::whole || (demand_ == Demand::where_it_pays &&
                                                       share <= demand_cost && whole_cost <= most_whole_cost);
  const double rows = std::pow(std::max(1.0, demanded.rows), open_share(atom, adornment, bound));
  return {.literal = &literal,
          .adornment = whole ? Adornment::whole : adornment,
          .estimate = {.rows = is_test ? test_passes : rows, .cost = 1 + (whole ? share : demand_cost)}};
}

Planner::Estimate Planner::estimate(gdl::RelationId relation, Adornment adornment) {
  using Goal = std::pair<gdl::RelationId, Adornment>;
  if (const auto known = estimates_.find(Goal(relation, adornment)); known != estimates_.end())
    return known->second;

  Estimate base;  // Over the rules that do not recurse.
  Estimate step;  // Over those that do.
  std::vector<Goal> goals{{relation, adornment}};
  for (std::size_t i = 0; i < goals.size(); ++i) {
    const auto [callee, given] = goals[i];
    for (const gdl::RuleId id : program_->relations[callee].rules) {
      const gdl::Rule& rule = program_->rules[id];
      const Plan body = plan(rule, given);
      bool recurses = false;
      for (const Call& call : body.calls) {
        const Goal goal(call.literal->atom.relation, call.adornment);
        if (call.recursive && std::ranges::find(goals, goal) == goals.end()) goals.push_back(goal);
        recurses |= call.recursive;
      }
      const auto is_constant = [](const Pattern& argument) { return argument.kind == Pattern::Kind::ground; };
      const double chance =
          std::ranges::any_of(supplied(given, rule.head.arguments), is_constant) ? constant_matches : 1;
      Estimate& sum = recurses ? step : base;
      sum.rows += chance * body.total.rows;
      sum.cost += 1 + (chance * body.total.cost);
    }
  }
  Estimate result = base;
  if (step.cost > 0) {
    result.rows = std::max(1.0, base.rows) * recursion_growth;
    result.cost = adornment == Adornment::whole ? base.cost + (result.rows * step.cost)
                                                : (base.cost + step.cost) * recursion_growth;
  }
  return estimates_[{relation, adornment}] = {.rows = std::min(most, result.rows),
                                              .cost = std::min(most, result.cost)};
}

void Planner::found_too_large(gdl::RelationId relation) {
  estimates_[{relation, Adornment::whole}] = {.rows = max_facts, .cost = max_facts};
}

/// The mean number of facts that match the atom, over the values that its bound variables take.
double Planner::fan_out(const Table& table, const gdl::Atom& atom, const VariableSet& bound) {
  std::vector<std::uint64_t> key{index(atom.relation)};
  describe(atom.arguments, bound, key);
  const auto [entry, added] = fan_outs_.try_emplace(std::move(key), 1);
  if (!added) return entry->second;

  std::vector<gdl::VariableId> known;
  gdl::for_each_variable(atom.arguments, [&](const Pattern& use) {
    if (bound[use.variable]) known.push_back(use.variable);
  });
  gdl::Bindings values(bound.size());
  VariableSet matched;
  absl::flat_hash_set<std::uint64_t> keys;
  double rows = 0;
  for (Row row = 0; row < table.size(); ++row) {
    matched.assign(bound.size(), false);
    if (!gdl::match(atom.arguments, table.tuple(row), values, matched)) continue;
    std::uint64_t hash = 0;
    for (const gdl::VariableId variable : known) hash = gdl::mix(hash, values[variable]);
    keys.insert(hash);
    rows += 1;
  }
  if (rows > 0) entry->second = rows / static_cast<double>(keys.size());
  return entry->second;
}

}  // namespace ruletick::reasoner
