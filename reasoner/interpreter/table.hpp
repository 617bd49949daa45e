#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gdl/program.hpp"

namespace ruletick::reasoner {

using gdl::Term;

/// Rows are numbered from 0 as they arrive, and never move or leave before a `clear`.
using Row = std::uint32_t;
inline constexpr Row no_row = ~Row{0};
/// No relation may have more facts than this.
inline constexpr Row max_facts = 20'000'000;

class Table;

/// Finds a table's rows by the values in some columns. It catches up with new rows when it is asked.
class Index {
 public:
  Index(const Table& table, std::vector<std::uint32_t> columns)
      : table_(&table), columns_(std::move(columns)) {}

  /// The newest row whose key columns hold `key(0)`, `key(1)`, ...
  template <class Key>
  Row find(const Key& key);
  /// The next older row with the same key.
  [[nodiscard]] Row next(Row row) const { return older_[row]; }

 private:
  friend class Table;

  template <class Key>
  Row& slot(const Key& key);
  /// Covers all rows, and leaves room for one more.
  void catch_up();
  void clear();

  const Table* table_;
  std::vector<std::uint32_t> columns_;
  std::vector<Row> slots_;  ///< Open addressing, at most half full; each holds the newest row of one key.
  std::vector<Row> older_;  ///< For each row covered so far.
  std::size_t keys_ = 0;
  unsigned shift_ = 0;
};

/// The facts of one relation, in one flat array.
///
/// A join cannot index inside a compound, so an atom such as `(true (cell ?x ?y b))` reads a view: a second
/// table with a row `(x y b whole)` for each fact of that shape.
class Table {
 public:
  /// A preorder walk of some patterns: a compound's functor and arity, or arity 0 for a column.
  using Shape = std::vector<std::pair<gdl::SymbolId, std::uint32_t>>;

  explicit Table(std::size_t arity);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() = default;

  [[nodiscard]] std::size_t arity() const { return arity_; }
  [[nodiscard]] Row size() const { return size_; }
  [[nodiscard]] const Term* row(Row row) const { return cells_.data() + (row * arity_); }
  [[nodiscard]] std::span<const Term> tuple(Row at) const { return {row(at), arity_}; }
  [[nodiscard]] std::span<const Term> cells() const { return cells_; }

  /// Adds the tuple `value(0)`, `value(1)`, ... unless it is there, and says whether it did.
  template <class Value>
  bool insert(const Value& value) {
    const Row before = size_;
    return locate(value) == before;
  }
  /// The row of that tuple, which is added if need be.
  template <class Value>
  Row locate(const Value& value);
  /// Adds a tuple that the caller knows to be new.
  void append(std::span<const Term> tuple) {
    cells_.insert(cells_.end(), tuple.begin(), tuple.end());
    ++size_;
  }
  void clear();

  Index& index(const std::vector<std::uint32_t>& columns);
  /// Its columns are the shape's, then the whole fact's.
  Table& view(const Shape& shape);
  /// Brings a view up to date with its source.
  void refresh() {
    if (source_ != nullptr && seen_ != source_->size_) take_new_rows();
  }

 private:
  void take_new_rows();

  std::size_t arity_;
  Row size_ = 0;
  std::vector<Term> cells_;
  Index whole_rows_;
  std::vector<std::unique_ptr<Index>> indexes_;
  std::vector<std::unique_ptr<Table>> views_;

  const Table* source_ = nullptr;
  Shape shape_;
  Row seen_ = 0;
};

template <class Key>
Row& Index::slot(const Key& key) {
  const std::size_t width = columns_.size();
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < width; ++i) hash = gdl::mix(hash, key(i));
  for (std::size_t at = hash >> shift_;; at = (at + 1) & (slots_.size() - 1)) {
    if (slots_[at] == no_row) return slots_[at];
    const Term* row = table_->row(slots_[at]);
    std::size_t i = 0;
    while (i < width && row[columns_[i]] == key(i)) ++i;
    if (i == width) return slots_[at];
  }
}

template <class Key>
Row Index::find(const Key& key) {
  if (table_->size() == 0) return no_row;
  if (older_.size() != table_->size()) catch_up();
  return slot(key);
}

template <class Value>
Row Table::locate(const Value& value) {
  Index& rows = whole_rows_;
  if (rows.older_.size() != size_ || 2 * rows.keys_ >= rows.slots_.size()) rows.catch_up();
  Row& slot = rows.slot(value);
  if (slot != no_row) return slot;
  for (std::size_t i = 0; i < arity_; ++i) cells_.push_back(value(i));
  slot = size_++;
  rows.older_.push_back(no_row);
  ++rows.keys_;
  return slot;
}

}  // namespace ruletick::reasoner
