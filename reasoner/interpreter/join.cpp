#include "reasoner/interpreter/join.hpp"

#include <algorithm>

namespace ruletick::reasoner {

inline bool Join::accept(const Step& step, Row row) {
  const Term* cells = step.table->row(row);
  for (const auto [column, value] : step.binds) registers_[value] = cells[column];
  for (const auto [column, value] : step.checks) {
    if (registers_[value] != cells[column]) return false;
  }
  return true;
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

/// Returns whether the steps from here on were satisfied at least once.
bool Join::run(const Step* step, JoinContext& context) {
  for (;; ++step) {
    ++context.work;  // The limit is checked once a row.
    const auto operand = [&](std::size_t i) { return registers_[step->operands[i]]; };
    switch (step->kind) {
      case Step::Kind::each_row:
      case Step::Kind::absent: {
        step->table->refresh();
        if (!step->binds.empty() && !(step->first_row_only && step->checks.empty()))
          return loop(*step, context);
        const bool found =
            step->index != nullptr ? step->index->find(operand) != no_row : step->table->size() != 0;
        if (found != (step->kind == Step::Kind::each_row)) return false;
        break;
      }
      case Step::Kind::distinct:
        if (operand(0) == operand(1)) return false;
        break;
      case Step::Kind::same:
        if (operand(0) != operand(1)) return false;
        break;
      case Step::Kind::construct:
        arguments_.clear();
        for (const Register argument : step->operands) arguments_.push_back(registers_[argument]);
        context.work += arguments_.size();
        registers_[step->binds.front().value] = context.terms.compound(step->functor, arguments_);
        break;
      case Step::Kind::call:
        if (step->operands.empty() && step->table->size() != 0) break;
        if (step->table->insert(operand)) step->callee->run(context);
        break;
      case Step::Kind::emit:
        if (step->table->insert(operand) && step->table->size() > max_facts) throw Exhausted();
        return true;
    }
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
    for (bool again = true; again;) {
      again = false;
      context.spend(joins_.size());
      for (Join& join : joins_) again |= join.advance(context) && recursive_;
    }
  } catch (const Exhausted&) {
    clear();  // Or a later caller would take the unfinished answers for all of them.
    throw;
  }
}

void Component::clear() {
  used_ = false;
  for (const auto& table : tables_) table->clear();
  for (Join& join : joins_) join.rewind();
}

}  // namespace ruletick::reasoner
