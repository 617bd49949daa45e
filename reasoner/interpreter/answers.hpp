#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gdl/query.hpp"
#include "reasoner/interpreter/evaluator.hpp"

namespace ruletick::reasoner {

/// A query is all that its run has to do, so it may take longer than one of a match's many questions.
inline constexpr std::uint64_t max_work_per_query = 10 * max_work_per_question;

/// The facts of the query's relation, until the evaluator changes. Throws InputError past the limits on
/// facts and work.
const Table& answer(Evaluator& evaluator, const gdl::Query& query);

/// A table's rows in the order for people, as indexes into its distinct values. Many rows share few values,
/// so those are compared and spelt only once.
class SortedRows {
 public:
  SortedRows(const Table& table, const gdl::TermPool& terms);

  /// In order.
  [[nodiscard]] std::span<const Term> values() const { return values_; }
  [[nodiscard]] std::span<const std::uint32_t> operator[](Row row) const {
    return std::span(cells_).subspan(row * arity_, arity_);
  }

 private:
  void sort_by(std::size_t column, std::vector<std::uint32_t>& spare);

  std::size_t arity_;
  std::vector<Term> values_;
  std::vector<std::uint32_t> cells_;
};

}  // namespace ruletick::reasoner
