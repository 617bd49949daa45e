#include "reasoner/interpreter/table.hpp"

#include <map>

#include <gtest/gtest.h>

#include "reasoner/interpreter/term_sorter.hpp"
#include "reasoner/kernel/lanes.hpp"

namespace ruletick::testing {
namespace {

using gdl::Term;
using reasoner::Row;
using Tuple = std::vector<Term>;

std::vector<Row> rows_with_key(reasoner::Index& index, const Tuple& key) {
  std::vector<Row> rows;
  for (Row row = index.find([&](std::size_t i) { return key[i]; }); row != reasoner::no_row;
       row = index.next(row))
    rows.insert(rows.begin(), row);
  return rows;
}

/// The index is on all columns but the last.
void expect_table_like_a_map(reasoner::Table& table, reasoner::Index& index, std::size_t tuples,
                             reasoner::RandomWords& random) {
  std::map<Tuple, Row> rows;
  std::map<Tuple, std::vector<Row>> by_key;
  for (std::size_t i = 0; i < tuples; ++i) {
    Tuple tuple(table.arity());
    for (Term& term : tuple)
      term = Term(static_cast<double>(random.below(2 + (40 / table.arity() / table.arity()))));
    const Tuple key(tuple.begin(), tuple.end() - 1);
    if (random.below(3) == 0) {
      ASSERT_EQ(rows_with_key(index, key), by_key[key]);
    }
    const auto [entry, added] = rows.try_emplace(tuple, rows.size());
    if (added) by_key[key].push_back(entry->second);
    if (added && random.below(2) == 0) table.append(tuple);
    ASSERT_EQ(table.locate([&](std::size_t column) { return tuple[column]; }), entry->second);
  }
  EXPECT_EQ(table.cells().size(), rows.size() * table.arity());
}

TEST(Table, AgreesWithAMapAtEveryWidthAndAfterClearing) {
  reasoner::RandomWords random(0, 0);
  std::vector<std::uint32_t> columns;
  for (std::uint32_t arity = 2; arity <= 11; ++arity) {
    SCOPED_TRACE(arity);
    columns.push_back(arity - 2);
    reasoner::Table table(arity);
    reasoner::Index& index = table.index(columns);
    for (const std::size_t tuples : {5, 3000, 0, 40}) {
      expect_table_like_a_map(table, index, tuples, random);
      table.clear();
    }
  }
}

TEST(Table, ForgetsItsRowsWhenItsStampsStartAgain) {
  constexpr Row rows = 1 << 12;
  reasoner::Table table(1);
  for (int round = 0; round < 4200; ++round) {
    for (Row row = 0; row < rows; ++row) table.insert([&](std::size_t) { return Term(gdl::SymbolId{row}); });
    ASSERT_EQ(table.size(), rows) << round;
    table.clear();
  }
}

Term random_term(const gdl::TermPool& terms, reasoner::RandomWords& random, int depth) {
  const std::size_t symbols = terms.symbols().size();
  const auto symbol = static_cast<gdl::SymbolId>(random.below(2) == 0 ? symbols - 1 : random.below(symbols));
  if (random.below(20) == 0) return Term(static_cast<double>(random.below(5)) - 2);
  constexpr std::array<std::size_t, 6> arities{0, 1, 2, 14, 15, 16};
  Tuple arguments(
      depth == 0 || (depth == 1 && random.below(8) != 0) ? 0 : arities.at(random.below(arities.size())));
  for (Term& argument : arguments) argument = random_term(terms, random, depth - 1);
  return terms.compound(symbol, arguments);
}

TEST(TermSorter, GivesTheOrderOfTerms) {
  reasoner::RandomWords random(0, 0);
  for (const int symbols : {1, 2, 3, 4, 255, 256}) {
    gdl::TermPool terms;
    for (int i = 0; i < symbols; ++i) terms.intern(std::to_string(i));
    Tuple sorted(2000);
    for (Term& term : sorted) term = random_term(terms, random, 2);
    Tuple expected = sorted;
    std::ranges::sort(expected);
    reasoner::TermSorter(terms).sort(sorted);
    EXPECT_TRUE(sorted == expected) << symbols;
  }
}

}  // namespace
}  // namespace ruletick::testing
