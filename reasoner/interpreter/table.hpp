#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "gdl/program.hpp"

namespace ruletick::reasoner {

using gdl::Term;

/// Rows are numbered from 0 as they arrive, and never move or leave before a `clear`.
using Row = std::uint32_t;
inline constexpr Row no_row = ~Row{0};
/// No relation may have more facts than this.
inline constexpr Row max_facts = 20'000'000;

/// A number of columns that is known only at run time.
inline constexpr std::size_t any_width = std::dynamic_extent;

/// Calls `visit` with the width as a compile-time constant if it is a common one, so that loops over the
/// columns unroll, or else with `any_width`.
template <std::size_t Width = 0, class Visit>
auto with_width(std::size_t width, const Visit& visit) {
  constexpr std::size_t widest_unrolled = 7;
  if constexpr (Width > widest_unrolled) {
    return visit(std::integral_constant<std::size_t, any_width>());
  } else {
    return width == Width ? visit(std::integral_constant<std::size_t, Width>())
                          : with_width<Width + 1>(width, visit);
  }
}

template <std::size_t Width>
constexpr std::size_t unrolled(std::size_t width) {
  return Width == any_width ? width : Width;
}

class Table;

/// Finds a table's rows by the values in some columns. It catches up with new rows when it is asked.
class Index {
 public:
  Index(const Table& table, std::vector<std::uint32_t> columns)
      : table_(&table), columns_(std::move(columns)) {}

  /// The newest row whose key columns hold `key(0)`, `key(1)`, ...
  template <std::size_t Width = any_width, class Key>
  Row find(const Key& key);
  /// The next older row with the same key, which must leave some column open.
  [[nodiscard]] Row next(Row row) const { return older_[row]; }

 private:
  friend class Table;

  /// One key. Its hash spares a search the rows of other keys, and spares growth all rows.
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t stamp = 0;  ///< The newest row plus `first_stamp_`. With less, the slot is free.
  };

  template <std::size_t Width, class Key>
  [[nodiscard]] std::uint32_t hash_of(const Key& key) const {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < unrolled<Width>(columns_.size()); ++i) hash = gdl::mix(hash, key(i));
    return hash >> 32U;
  }
  /// The key's slot, or the free one that it would get, which has been given the hash.
  template <std::size_t Width, class Key>
  Slot& slot(const Key& key);
  [[nodiscard]] bool is_free(Slot slot) const { return slot.stamp < first_stamp_; }
  void catch_up();
  template <std::size_t Width>
  void cover_new_rows();
  void grow();
  void clear();

  const Table* table_;
  std::vector<std::uint32_t> columns_;
  std::vector<Slot> slots_;  ///< Open addressing.
  std::vector<Row> older_;
  Row covered_ = 0;
  std::uint32_t first_stamp_ = 1;  ///< Raising it frees every slot at once.
  std::uint32_t keys_ = 0;
  std::uint32_t most_keys_ = 0;
  std::uint32_t mask_ = 0;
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
  [[nodiscard]] std::span<const Term> cells() const { return {cells_.data(), size_ * arity_}; }

  /// Adds the tuple `value(0)`, `value(1)`, ... unless it is there, and says whether it did.
  template <std::size_t Width = any_width, class Value>
  bool insert(const Value& value) {
    const Row before = size_;
    return locate<Width>(value) == before;
  }
  /// The row of that tuple, which is added if need be.
  template <std::size_t Width = any_width, class Value>
  Row locate(const Value& value);
  /// Adds a tuple that the caller knows to be new.
  void append(std::span<const Term> tuple) {
    Term* cells = next_row();
    for (const Term term : tuple) *cells++ = term;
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
  Term* next_row() {
    if (size_ == capacity_) extend();
    return cells_.data() + (size_ * arity_);
  }
  void extend();
  void take_new_rows();
  template <std::size_t Arity>
  void take_flat_rows();

  std::size_t arity_;
  Row size_ = 0;
  Row capacity_ = 0;  ///< The rows that `cells_` has elements for.
  std::vector<Term> cells_;
  Index whole_rows_;
  std::vector<std::unique_ptr<Index>> indexes_;
  std::vector<std::unique_ptr<Table>> views_;

  const Table* source_ = nullptr;
  Shape shape_;
  Row seen_ = 0;
};

template <std::size_t Width, class Key>
[[gnu::always_inline]] inline Index::Slot& Index::slot(const Key& key) {
  const std::size_t width = unrolled<Width>(columns_.size());
  const std::uint32_t hash = hash_of<Width>(key);
  for (std::uint32_t at = hash >> shift_;; at = (at + 1) & mask_) {
    Slot& candidate = slots_[at];
    if (is_free(candidate)) {
      candidate.hash = hash;
      return candidate;
    }
    if (candidate.hash != hash) continue;
    const Term* row = table_->row(candidate.stamp - first_stamp_);
    std::size_t i = 0;
    while (i < width && row[columns_[i]] == key(i)) ++i;
    if (i == width) return candidate;
  }
}

template <std::size_t Width, class Key>
[[gnu::always_inline]] inline Row Index::find(const Key& key) {
  if (table_->size() == 0) return no_row;
  if (covered_ != table_->size()) catch_up();
  const Slot found = slot<Width>(key);
  return is_free(found) ? no_row : found.stamp - first_stamp_;
}

template <std::size_t Width, class Value>
[[gnu::always_inline]] inline Row Table::locate(const Value& value) {
  Index& rows = whole_rows_;
  if (rows.covered_ != size_) rows.catch_up();
  if (rows.keys_ == rows.most_keys_) rows.grow();
  Index::Slot& slot = rows.slot<Width>(value);
  if (!rows.is_free(slot)) return slot.stamp - rows.first_stamp_;
  Term* cells = next_row();
  for (std::size_t i = 0; i < unrolled<Width>(arity_); ++i) cells[i] = value(i);
  slot.stamp = rows.first_stamp_ + size_;
  ++rows.keys_;
  ++rows.covered_;
  return size_++;
}

}  // namespace ruletick::reasoner
