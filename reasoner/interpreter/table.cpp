#include "reasoner/interpreter/table.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ruletick::reasoner {
namespace {

std::vector<std::uint32_t> all_columns(std::size_t arity) {
  std::vector<std::uint32_t> columns(arity);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

/// Appends the columns of `term` to `out`, and advances `node` past its part of the shape.
bool take_apart(Term term, Table::Shape::const_iterator& node, std::vector<Term>& out) {
  const auto [functor, arity] = *node++;
  if (arity == 0) {
    out.push_back(term);
    return true;
  }
  if (term.functor() != functor || term.arguments().size() != arity) return false;
  for (const Term argument : term.arguments()) {
    if (node->second == 0) {
      out.push_back(argument);
      ++node;
    } else if (!take_apart(argument, node, out)) {
      return false;
    }
  }
  return true;
}

}  // namespace

void Index::catch_up() {
  constexpr std::size_t least_slots = 16;
  const std::size_t most_keys = keys_ + (table_->size() - older_.size()) + 1;
  if (2 * most_keys > slots_.size()) {
    slots_.assign(std::max(least_slots, std::bit_ceil(3 * most_keys)), no_row);
    shift_ = std::countl_zero(std::uint64_t{slots_.size()}) + 1;
    older_.clear();
    keys_ = 0;
  }
  for (auto at = static_cast<Row>(older_.size()); at < table_->size(); ++at) {
    const Term* row = table_->row(at);
    Row& newest = slot([&](std::size_t i) { return row[columns_[i]]; });
    keys_ += newest == no_row ? 1 : 0;
    older_.push_back(std::exchange(newest, at));
  }
}

void Index::clear() {
  if (older_.empty()) return;
  std::ranges::fill(slots_, no_row);
  older_.clear();
  keys_ = 0;
}

Table::Table(std::size_t arity) : arity_(arity), whole_rows_(*this, all_columns(arity)) {}

void Table::clear() {
  seen_ = 0;
  if (size_ == 0) return;
  size_ = 0;
  cells_.clear();
  whole_rows_.clear();
  for (const auto& index : indexes_) index->clear();
  for (const auto& view : views_) view->clear();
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
  for (; seen_ < source_->size_; ++seen_) {
    const std::span<const Term> fact = source_->tuple(seen_);
    auto node = shape_.cbegin();
    if (std::ranges::all_of(fact, [&](Term term) { return take_apart(term, node, cells_); })) {
      append(fact);
    } else {
      cells_.resize(size_ * arity_);
    }
  }
}

}  // namespace ruletick::reasoner
