#include "reasoner/interpreter/table.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace ruletick::reasoner {
namespace {

std::vector<std::uint32_t> all_columns(std::size_t arity) {
  std::vector<std::uint32_t> columns(arity);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

/// Writes the columns of `term` to `out`, and advances `node` past its part of the shape.
bool take_apart(Term term, Table::Shape::const_iterator& node, Term*& out) {
  const auto [functor, arity] = *node++;
  if (arity == 0) {
    *out++ = term;
    return true;
  }
  if (term.functor() != functor || term.arguments().size() != arity) return false;
  for (const Term argument : term.arguments()) {
    if (node->second == 0) {
      *out++ = argument;
      ++node;
    } else if (!take_apart(argument, node, out)) {
      return false;
    }
  }
  return true;
}

}  // namespace

void Index::catch_up() {
  with_width(columns_.size(), [this](auto width) { cover_new_rows<width()>(); });
}

/// Whether a key is new is as good as random, so no branch depends on it: a free slot counts as holding the
/// row itself.
template <std::size_t Width>
void Index::cover_new_rows() {
  const Row end = table_->size();
  const std::size_t width = unrolled<Width>(columns_.size());
  const bool has_repeats = width < table_->arity();
  if (has_repeats && older_.size() < end) older_.resize(end);
  for (Row at = covered_; at < end; ++at) {
    if (keys_ == most_keys_) grow();
    const Term* row = table_->row(at);
    const std::uint32_t hash = hash_of<Width>([&](std::size_t i) { return row[columns_[i]]; });
    for (std::uint32_t place = hash >> shift_;; place = (place + 1) & mask_) {
      // The stamp of a free slot wraps round to more than any row.
      const Row newest = slots_[place].stamp - first_stamp_;
      const Term* other = table_->row(std::min(newest, at));
      std::uint64_t difference = 0;
      for (std::size_t i = 0; i < width; ++i)
        difference |= row[columns_[i]].bits() ^ other[columns_[i]].bits();
      if (difference != 0) continue;
      const auto is_new = static_cast<Row>(newest > at);
      if (has_repeats) older_[at] = newest | (is_new * no_row);
      keys_ += is_new;
      slots_[place] = {.hash = hash, .stamp = first_stamp_ + at};
      break;
    }
  }
  covered_ = end;
}

/// In the cache, a collision's mispredicted branch costs more than empty slots do.
void Index::grow() {
  constexpr std::size_t least_slots = 64;
  constexpr std::size_t most_sparse_slots = 1 << 12;
  const std::vector<Slot> old =
      std::exchange(slots_, std::vector<Slot>(std::max(least_slots, 2 * slots_.size())));
  mask_ = slots_.size() - 1;
  shift_ = std::countl_zero(mask_);
  most_keys_ = slots_.size() / (slots_.size() <= most_sparse_slots ? 8 : 2);
  for (const Slot key : old) {
    if (is_free(key)) continue;
    std::uint32_t at = key.hash >> shift_;
    while (!is_free(slots_[at])) at = (at + 1) & mask_;
    slots_[at] = key;
  }
}

void Index::clear() {
  constexpr std::uint32_t last_first_stamp = 1U << 24U;
  first_stamp_ += std::exchange(covered_, 0);
  keys_ = 0;
  if (first_stamp_ <= last_first_stamp) return;
  std::ranges::fill(slots_, Slot());
  first_stamp_ = 1;
}

Table::Table(std::size_t arity) : arity_(arity), whole_rows_(*this, all_columns(arity)) {}

void Table::clear() {
  seen_ = 0;
  if (size_ == 0) return;
  size_ = 0;
  whole_rows_.clear();
  for (const auto& index : indexes_) index->clear();
  for (const auto& view : views_) view->clear();
}

/// The vector doubles its storage; making elements a few at a time leaves the unused part untouched.
void Table::extend() {
  constexpr Row least_rows = 4;
  constexpr Row most_rows = 4096;
  const Row capacity = capacity_ + std::clamp(capacity_, least_rows, most_rows);
  cells_.resize(capacity * arity_);
  capacity_ = capacity;
}

Index& Table::index(const std::vector<std::uint32_t>& columns) {
  if (columns == whole_rows_.columns_) return whole_rows_;
  const auto known =
      std::ranges::find_if(indexes_, [&](const auto& index) { return index->columns_ == columns; });
  return known != indexes_.end() ? **known : *indexes_.emplace_back(std::make_unique<Index>(*this, columns));
}

Table& Table::view(const Shape& shape) {
  if (shape.size() == arity_) return *this;
  const auto known = std::ranges::find_if(views_, [&](const auto& view) { return view->shape_ == shape; });
  if (known != views_.end()) return **known;
  const auto columns = std::ranges::count(shape, 0U, &Shape::value_type::second);
  Table& view = *views_.emplace_back(std::make_unique<Table>(columns + arity_));
  view.source_ = this;
  view.shape_ = shape;
  return view;
}

void Table::take_new_rows() {
  if (source_->arity_ == 1 && shape_.size() == 1 + shape_.front().second) {
    with_width(arity_ - 1, [this](auto arity) { take_flat_rows<arity()>(); });
    return;
  }
  for (; seen_ < source_->size_; ++seen_) {
    const std::span<const Term> fact = source_->tuple(seen_);
    auto node = shape_.cbegin();
    Term* out = next_row();
    if (!std::ranges::all_of(fact, [&](Term term) { return take_apart(term, node, out); })) continue;
    for (const Term term : fact) *out++ = term;
    ++size_;
  }
}

/// The common case, as in `(true (cell ?x ?y ?z))`: one compound, with no other inside.
template <std::size_t Arity>
void Table::take_flat_rows() {
  const gdl::SymbolId functor = shape_.front().first;
  const std::size_t arity = unrolled<Arity>(arity_ - 1);
  for (const Term fact : source_->cells().subspan(seen_)) {
    const std::span<const Term> arguments = fact.arguments();
    if (arguments.size() != arity || fact.functor() != functor) continue;
    Term* out = next_row();
    for (std::size_t i = 0; i < arity; ++i) out[i] = arguments[i];
    out[arity] = fact;
    ++size_;
  }
  seen_ = source_->size_;
}

}  // namespace ruletick::reasoner
