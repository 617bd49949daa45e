#include "reasoner/ground/reachability.hpp"

#include <algorithm>

#include "gdl/stratification.hpp"

namespace ruletick::reasoner {
namespace {

namespace keyword = gdl::keyword;
using gdl::Literal;
using gdl::RelationId;

constexpr std::size_t full_repeats = 2;
constexpr std::uint64_t share_of_a_constant = 32;  // Of the budget.

bool is_frame_rule(const gdl::Rule& rule) {
  return std::ranges::any_of(rule.body, [&](const Literal& literal) {
    return literal.is_positive() && literal.atom.relation == keyword::truth &&
           literal.atom.arguments == rule.head.arguments;
  });
}

gdl::Program relax(const gdl::Program& original, std::vector<RelationId>& sources) {
  gdl::Program program = original;
  for (gdl::Rule& rule : program.rules) {
    std::erase_if(rule.body, [&](const Literal& literal) {
      return literal.kind == Literal::Kind::negative &&
             original.relations[literal.atom.relation].level != gdl::Level::constant;
    });
    if (rule.head.relation == keyword::next && !is_frame_rule(rule)) {
      rule.head.relation = sources.emplace_back(program.relations.add({.name = "next", .arity = 1}));
    }
  }
  gdl::stratify(program);
  return program;
}

}  // namespace

Relaxation::Relaxation(const Game& game, const gdl::Program& rules, std::uint64_t budget)
    : program_(relax(rules, sources_)), evaluator_(program_) {
  evaluator_.context().work_limit = budget;
  tabulate_constants(budget / share_of_a_constant);
  for (const Term& fluent : game.start) reached_.append({&fluent, 1});
  show_fluents(0);
  std::size_t rounds = 0;
  for (bool grew = true; grew;) {
    grew = add_moves(game);
    // A counter needs a round for each value. Only the rules that are still productive take part in those,
    // and soon they see only the newest values. The round that ends it all sees everything.
    std::size_t repeats = 0;
    for (std::vector<RelationId> active = add_fluents(sources_); !active.empty();
         active = add_fluents(active)) {
      grew = true;
      if (program_.terms->has_numbers() && ++rounds > max_counter_values) throw Exhausted();
      show_fluents(++repeats > full_repeats ? newest_ : 0);
    }
    if (repeats > full_repeats) show_fluents(0);
  }
}

void Relaxation::show_fluents(Row first) {
  const std::span<const Term> all = reached_.cells();
  absl::flat_hash_set<gdl::SymbolId> growing;
  for (const Term fluent : all.subspan(first)) growing.insert(fluent.functor());
  Table& truth = evaluator_.change(keyword::truth);
  truth.clear();
  for (Row row = 0; row < all.size(); ++row) {
    if (row >= first || !growing.contains(all[row].functor())) truth.append(all.subspan(row, 1));
  }
  evaluator_.context().spend(all.size());
}

/// Grounding asks about most of a constant relation, and is planned better with its exact fan-outs.
void Relaxation::tabulate_constants(std::uint64_t allowance) {
  std::vector<RelationId> roots = sources_;
  roots.insert(roots.end(), {keyword::next, keyword::legal, keyword::goal, keyword::terminal});
  const std::vector<bool> is_used = gdl::suppliers_of(program_, roots);
  for (const gdl::Stratum& stratum : program_.strata) {
    for (const RelationId id : stratum.relations) {
      const gdl::Relation& relation = program_.relations[id];
      if (!is_used[index(id)] || relation.level != gdl::Level::constant || relation.inputs != 0) continue;
      const std::uint64_t before = evaluator_.context().work;
      evaluator_.tabulate(id, allowance);
      if (evaluator_.context().work - before >= allowance) return;  // Those above it would be no smaller.
    }
  }
}

bool Relaxation::add_moves(const Game& game) {
  const std::span<const Term> derived = evaluator_.facts(keyword::legal).cells();
  const std::vector<Term> legal(derived.begin(), derived.end());
  Table& does = evaluator_.change(keyword::does);
  const Row before = does.size();
  for (std::size_t at = 0; at < legal.size(); at += 2) {
    if (std::ranges::count(game.roles, legal[at]) > 0)
      does.insert([&](std::size_t i) { return legal[at + i]; });
  }
  return does.size() != before;
}

/// Returns the sources that had something new.
std::vector<RelationId> Relaxation::add_fluents(const std::vector<RelationId>& sources) {
  std::vector<std::pair<RelationId, Term>> derived;
  for (const RelationId source : sources) {
    for (const Term fluent : evaluator_.facts(source).cells()) derived.emplace_back(source, fluent);
  }
  newest_ = reached_.size();
  std::vector<RelationId> productive;
  for (const auto& fact : derived) {
    const bool added = reached_.insert([&](std::size_t /*column*/) { return fact.second; });
    if (added && (productive.empty() || productive.back() != fact.first)) productive.push_back(fact.first);
  }
  return productive;
}

}  // namespace ruletick::reasoner
