#include "reasoner/interpreter/join.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "gdl/diagnostic.hpp"

namespace ruletick::reasoner {

inline bool Join::accept(const Step& step, Row row) {
  const Term* cells = step.table->row(row);
  for (const auto [column, value] : step.binds) registers_[value] = cells[column];
  return step.checks.empty() || std::ranges::all_of(step.checks, [&](Column check) {
           return registers_[check.value] == cells[check.column];
         });
}

bool Join::advance(JoinContext& context) {
  const Step& source = steps_.front();
  source.table->refresh();
  if (cursor_ == source.table->size()) return false;
  for (; cursor_ < source.table->size(); ++cursor_) {
    context.spend(1);
    if (accept(source, cursor_)) run(&source + 1, context);
  }
  return true;
}

double Join::number(const Step& step, std::size_t operand, const JoinContext& context) const {
  const Term value = registers_[step.operands[operand]];
  if (value.is_number() || step.function == gdl::Function::mix) return value.as_double();
  throw gdl::InputError(
      gdl::error_at(step.span, fmt::format("`{}` is not a number", context.terms.pool().text(value))));
}

bool Join::evaluate(const Step& step, JoinContext& context) {
  if (step.function == gdl::Function::copy) {
    registers_[step.binds.front().value] = registers_[step.operands.front()];
    return true;
  }
  const double a = number(step, 0, context);
  const double b = number(step, step.operands.size() - 1, context);
  const double result = gdl::apply(step.function, a, b);
  if (step.binds.empty()) return result != 0;
  if (!std::isfinite(result))
    throw gdl::InputError(gdl::error_at(step.span, gdl::explain_failure(step.function, b == 0)));
  registers_[step.binds.front().value] = Term(result);
  return true;
}

bool Join::count_through(const Step& step, JoinContext& context) {
  constexpr double most_exact = 0x1p53;
  const double first = std::ceil(number(step, 0, context));
  const double last = number(step, 1, context);
  if (step.binds.empty()) {
    const Term value = registers_[step.operands[2]];
    return value.is_number() && value.number() >= first && value.number() <= last &&
           value.number() == std::floor(value.number()) && run(&step + 1, context);
  }
  if (last - first >= max_facts || std::abs(first) > most_exact || std::abs(last) > most_exact) {
    throw gdl::InputError(gdl::error_at(
        step.span,
        fmt::format("the range from {} to {} passes the limit of {} numbers, each within 2^53 of 0", first,
                    last, max_facts)));
  }
  bool proved = false;
  for (auto value = static_cast<std::int64_t>(first); static_cast<double>(value) <= last; ++value) {
    context.spend(1);
    registers_[step.binds.front().value] = Term(static_cast<double>(value));
    proved |= run(&step + 1, context);
    if (proved && step.first_proof_only) break;
  }
  return proved;
}

bool Join::take_apart(const Step& step) {
  const Term whole = registers_[step.operands.front()];
  if (whole.functor() != step.functor || whole.arguments().size() != step.binds.size()) return false;
  for (const auto [column, value] : step.binds) registers_[value] = whole.arguments()[column];
  return true;
}

/// Runs a step that has at most one outcome.
[[gnu::always_inline]] inline bool Join::holds(const Step& step, JoinContext& context) {
  const auto operand = [&](std::size_t i) { return registers_[step.operands[i]]; };
  switch (step.kind) {
    case Step::Kind::each_row:
    case Step::Kind::absent:
      return (step.index != nullptr ? step.index->find(operand) != no_row : step.table->size() != 0) ==
             (step.kind == Step::Kind::each_row);
    case Step::Kind::distinct:
      return operand(0) != operand(1);
    case Step::Kind::same:
      return operand(0) == operand(1);
    case Step::Kind::construct:
      arguments_.clear();
      for (const Register argument : step.operands) arguments_.push_back(registers_[argument]);
      context.work += arguments_.size();
      registers_[step.binds.front().value] = context.terms.compound(step.functor, arguments_);
      return true;
    case Step::Kind::call:
      if (step.operands.empty() && step.table->size() != 0) return true;
      if (step.table->insert(operand)) step.callee->run(context);
      return true;
    case Step::Kind::emit:
      if (step.table->insert(operand) && step.table->size() > max_facts) throw Exhausted();
      return true;
    case Step::Kind::evaluate:
      return evaluate(step, context);
    default:
      return take_apart(step);
  }
}

/// Returns whether the steps from here on were satisfied at least once.
bool Join::run(const Step* step, JoinContext& context) {
  for (;; ++step) {
    ++context.work;  // The limit is checked once a row.
    if (step->kind <= Step::Kind::absent) {
      step->table->refresh();
      if (!step->binds.empty() && (!step->first_row_only || !step->checks.empty()))
        return loop(*step, context);
    }
    if (step->kind == Step::Kind::each_number) return count_through(*step, context);
    if (!holds(*step, context)) return false;
    if (step->kind == Step::Kind::emit) return true;
  }
}

bool Join::loop(const Step& step, JoinContext& context) {
  bool proved = false;
  const auto is_last = [&](Row row) {
    context.spend(1);
    if (!accept(step, row)) return false;
    proved |= run(&step + 1, context);
    return step.first_row_only || (proved && step.first_proof_only);
  };
  if (step.index == nullptr) {
    const Row end = step.table->size();
    for (Row row = 0; row < end && !is_last(row);) ++row;
  } else {
    Row row = step.index->find([&](std::size_t i) { return registers_[step.operands[i]]; });
    while (row != no_row && !is_last(row)) row = step.index->next(row);
  }
  return proved;
}

void Component::run(JoinContext& context) {
  if (level_ != gdl::Level::constant && !std::exchange(used_, true)) context.used.push_back(this);
  try {
    while (asked_ != nullptr && answered_ < asked_->size()) oracle_(asked_->tuple(answered_++));
    for (bool again = true; again;) {
      again = false;
      context.spend(joins_.size());
      for (Join& join : joins_) again |= join.advance(context) && recursive_;
    }
  } catch (...) {
    clear();  // Or a later caller would take the unfinished answers for all of them.
    throw;
  }
}

void Component::clear() {
  used_ = false;
  answered_ = 0;
  for (const auto& table : tables_) table->clear();
  for (Join& join : joins_) join.rewind();
}

}  // namespace ruletick::reasoner
