#include <set>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "reasoner/interpreter/answers.hpp"
#include "reasoner/kernel/lanes.hpp"

namespace ruletick::testing {
namespace {

using Pairs = std::vector<std::pair<int, int>>;

/// In the order in which they are printed.
Pairs pairs_for(const std::string& rules, const std::string& pattern) {
  const gdl::Query query = gdl::load_query(std::make_shared<gdl::Source>("graph.kif", rules),
                                           std::make_shared<gdl::Source>("pattern", pattern));
  const gdl::TermPool& terms = *query.program->terms;
  reasoner::Evaluator evaluator(*query.program);
  const reasoner::Table& table = reasoner::answer(evaluator, query);
  const reasoner::SortedRows rows(table, terms);
  const auto node = [&](std::uint32_t value) { return terms.integer(rows.values()[value]).value_or(-1); };
  Pairs pairs(table.size());
  for (reasoner::Row row = 0; row < table.size(); ++row)
    pairs[row] = {node(rows[row].front()), node(rows[row].back())};
  return pairs;
}

Pairs closure_of(const Pairs& edges) {
  std::set<std::pair<int, int>> paths(edges.begin(), edges.end());
  for (Pairs open(paths.begin(), paths.end()); !open.empty();) {
    const auto [first, last] = open.back();
    open.pop_back();
    for (const auto& [from, to] : edges) {
      if (from == last && paths.emplace(first, to).second) open.emplace_back(first, to);
    }
  }
  return {paths.begin(), paths.end()};
}

void expect_closure(const std::string& rules, const Pairs& paths, int start) {
  SCOPED_TRACE(rules);
  Pairs from_start;
  Pairs to_start;
  for (const auto& [from, to] : paths) {
    if (from == start) from_start.emplace_back(to, to);
    if (to == start) to_start.emplace_back(from, from);
  }
  EXPECT_EQ(pairs_for(rules, "(path ?from ?to)"), paths);
  EXPECT_EQ(pairs_for(rules, fmt::format("(path {} ?to)", start)), from_start);
  EXPECT_EQ(pairs_for(rules, fmt::format("(path ?from {})", start)), to_start);
}

TEST(Query, FindsTheTransitiveClosureHoweverItIsWritten) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    reasoner::RandomWords random(seed, 0);
    const std::size_t nodes = 2 + random.below(60);
    Pairs edges(1 + random.below(2 * nodes));
    std::string rules = "(<= (path ?x ?y) (edge ?x ?y))";
    for (auto& [from, to] : edges) {
      from = static_cast<int>(random.below(nodes));
      to = static_cast<int>(random.below(nodes));
      rules += fmt::format(" (edge {} {})", from, to);
    }
    for (const char* body :
         {"(edge ?x ?y) (path ?y ?z)", "(path ?x ?y) (edge ?y ?z)", "(path ?x ?y) (path ?y ?z)"})
      expect_closure(fmt::format("{} (<= (path ?x ?z) {})", rules, body), closure_of(edges),
                     edges.front().first);
  }
}

}  // namespace
}  // namespace ruletick::testing
