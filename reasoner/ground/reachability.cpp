#include "reasoner/ground/reachability.hpp"

#include <algorithm>

#include "gdl/stratification.hpp"

namespace ruletick::reasoner {
namespace {

namespace keyword = gdl::keyword;
using gdl::Literal;
using gdl::RelationId;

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

Relaxation::Relaxation(const Game& game, std::uint64_t budget)
    : program_(relax(*game.program, sources_)), evaluator_(program_) {
  evaluator_.context().work_limit = budget;
  for (const Term& fluent : game.start) evaluator_.change(keyword::truth).append({&fluent, 1});
  std::size_t rounds = 0;
  for (bool grew = true; grew;) {
    grew = add_moves(game);
    // A counter needs a round for each value. Only the rules that are still productive take part in those.
    for (std::vector<RelationId> active = add_fluents(sources_); !active.empty();
         active = add_fluents(active)) {
      grew = true;
      if (program_.terms->has_numbers() && ++rounds > max_counter_values) throw Exhausted();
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
  Table& truth = evaluator_.change(keyword::truth);
  std::vector<RelationId> productive;
  for (const auto& fact : derived) {
    const bool added = truth.insert([&](std::size_t /*column*/) { return fact.second; });
    if (added && (productive.empty() || productive.back() != fact.first)) productive.push_back(fact.first);
  }
  return productive;
}

}  // namespace ruletick::reasoner
