#include "reasoner/interpreter/answers.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

namespace ruletick::reasoner {
namespace {

/// A rule whose head is all variables is run as it stands, which saves a copy of its facts.
Procedure prepare_query(Evaluator& evaluator, const gdl::Query& query) {
  const gdl::Relation& relation = query.program->relations[query.relation];
  if (relation.rules.size() == 1) {
    const gdl::Rule& rule = query.program->rules[relation.rules.front()];
    std::vector<gdl::VariableId> outputs;
    for (const gdl::Pattern& argument : rule.head.arguments) {
      if (argument.kind == gdl::Pattern::Kind::variable) outputs.push_back(argument.variable);
    }
    if (outputs.size() == relation.arity)
      return evaluator.prepare(rule.body, rule.variables.size(), {}, outputs);
  }
  const std::vector<gdl::VariableId> all = gdl::members(gdl::VariableSet(relation.arity, true));
  const gdl::Literal literal{.atom = gdl::atom_over(query.relation, all)};
  return evaluator.prepare({&literal, 1}, all.size(), {}, all);
}

/// The positions of the terms, in the order of `reads_before`, whose keys are too costly to make for each
/// comparison.
std::vector<std::uint32_t> reading_order(std::span<const Term> values, const gdl::TermPool& terms) {
  constexpr std::int64_t number = std::numeric_limits<std::int64_t>::min();
  constexpr std::int64_t name = std::numeric_limits<std::int64_t>::max();
  std::vector<std::pair<std::int64_t, std::uint32_t>> keys(values.size());
  std::vector<std::string> names(values.size());
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    const std::optional<int> integer = terms.integer(values[i]);
    keys[i] = {integer ? *integer : name, i};
    if (values[i].is_number()) keys[i].first = number;
    if (keys[i].first == name) names[i] = gdl::lower_case(terms.spelling(values[i].functor()));
  }
  std::ranges::sort(keys, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    const int order = names[a.second].compare(names[b.second]);
    return order != 0 ? order < 0 : terms.reads_before(values[a.second], values[b.second]);
  });
  std::vector<std::uint32_t> order(keys.size());
  std::ranges::copy(keys | std::views::values, order.begin());
  return order;
}

}  // namespace

const Table& answer(Evaluator& evaluator, const gdl::Query& query) {
  evaluator.context().work_limit = evaluator.context().work + max_work_per_query;
  try {
    return evaluator.run(prepare_query(evaluator, query), {});
  } catch (const Exhausted&) {
    throw gdl::InputError(gdl::error_at(
        query.literals.front().span,
        fmt::format("answering this passes the limit of {} facts in one relation or {} join steps", max_facts,
                    max_work_per_query),
        "put constants in the pattern, or look for a rule that joins literals with no variable in common"));
  }
}

SortedRows::SortedRows(const Table& table, const gdl::TermPool& terms)
    : arity_(table.arity()), cells_(table.cells().size()) {
  Table distinct(1);
  std::ranges::transform(table.cells(), cells_.begin(), [&](Term term) {
    return distinct.locate<1>([&](std::size_t /*column*/) { return term; });
  });
  std::vector<std::uint32_t> ranks(distinct.size());
  values_.reserve(distinct.size());
  for (const std::uint32_t value : reading_order(distinct.cells(), terms)) {
    ranks[value] = values_.size();
    values_.push_back(distinct.cells()[value]);
  }
  for (std::uint32_t& cell : cells_) cell = ranks[cell];
  std::vector<std::uint32_t> spare(cells_.size());
  for (std::size_t column = arity_; column-- > 0;) sort_by(column, spare);
}

/// A counting sort, which is stable.
void SortedRows::sort_by(std::size_t column, std::vector<std::uint32_t>& spare) {
  std::vector<Row> places(values_.size());
  for (std::size_t at = column; at < cells_.size(); at += arity_) ++places[cells_[at]];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), Row{0});
  for (std::size_t at = 0; at < cells_.size(); at += arity_) {
    const std::size_t place = places[cells_[at + column]]++ * arity_;
    for (std::size_t i = 0; i < arity_; ++i) spare[place + i] = cells_[at + i];
  }
  cells_.swap(spare);
}

}  // namespace ruletick::reasoner
