#include "reasoner/interpreter/join_builder.hpp"

#include <algorithm>

namespace ruletick::reasoner {
namespace {

using gdl::Pattern;

void flatten(std::span<const Pattern> patterns, Table::Shape& shape, std::vector<const Pattern*>& columns) {
  for (const Pattern& pattern : patterns) {
    if (pattern.kind == Pattern::Kind::compound) {
      shape.emplace_back(pattern.term.functor(), pattern.arguments.size());
      flatten(pattern.arguments, shape, columns);
    } else {
      shape.emplace_back();
      columns.push_back(&pattern);
    }
  }
}

}  // namespace

JoinBuilder::JoinBuilder(std::size_t variables, Table& source, std::span<const Pattern> arguments)
    : bound_(variables) {
  join_.registers_.resize(variables);  // A variable's register has the variable's number.
  join_.steps_.push_back(read(Step::Kind::each_row, source, arguments));
}

void JoinBuilder::call(const Procedure& procedure, std::span<const Pattern> key) {
  std::vector<Register> operands = values_of(key);
  join_.steps_.push_back({.kind = Step::Kind::call,
                          .table = procedure.demand,
                          .callee = procedure.component,
                          .operands = std::move(operands)});
}

void JoinBuilder::for_each(Table& table, std::span<const Pattern> arguments) {
  join_.steps_.push_back(read(Step::Kind::each_row, table, arguments));
}

void JoinBuilder::require_none(Table& table, std::span<const Pattern> arguments) {
  join_.steps_.push_back(read(Step::Kind::absent, table, arguments));
}

void JoinBuilder::compare(const gdl::Literal& literal) {
  std::vector<Register> operands = values_of(literal.atom.arguments);
  const bool same = literal.kind == gdl::Literal::Kind::same;
  join_.steps_.push_back(
      {.kind = same ? Step::Kind::same : Step::Kind::distinct, .operands = std::move(operands)});
}

Join JoinBuilder::emit(Table& sink, std::span<const Pattern> arguments) && {
  std::vector<Register> operands = values_of(arguments);
  join_.steps_.push_back({.kind = Step::Kind::emit, .table = &sink, .operands = std::move(operands)});
  mark_shortcuts();
  return std::move(join_);
}

JoinBuilder::Step JoinBuilder::read(Step::Kind kind, Table& table, std::span<const Pattern> arguments) {
  Table::Shape shape;
  std::vector<const Pattern*> columns;
  flatten(arguments, shape, columns);
  Step step{.kind = kind, .table = &table.view(shape)};

  const bool is_source = join_.steps_.empty();
  const gdl::VariableSet known = bound_;
  std::vector<std::uint32_t> key;
  for (std::uint32_t column = 0; column < columns.size(); ++column) {
    const Pattern& pattern = *columns[column];
    const Register value = value_of(pattern);
    if (pattern.kind == Pattern::Kind::variable && !bound_[pattern.variable]) {
      bound_[pattern.variable] = true;
      step.binds.push_back({column, value});
    } else if (is_source || !gdl::all_bound({&pattern, 1}, known)) {
      step.checks.push_back({column, value});
    } else {
      key.push_back(column);
      step.operands.push_back(value);
    }
  }
  if (!key.empty()) step.index = &step.table->index(key);

  // A frame rule copies a fluent whole, which need not be put together again.
  for (std::uint32_t i = 0; i < arguments.size() && !step.binds.empty(); ++i) {
    if (arguments[i].kind != Pattern::Kind::compound) continue;
    compounds_.emplace_back(arguments[i], join_.registers_.add({}));
    step.binds.push_back({static_cast<std::uint32_t>(columns.size()) + i, compounds_.back().second});
  }
  return step;
}

JoinBuilder::Register JoinBuilder::value_of(const Pattern& pattern) {
  if (pattern.kind == Pattern::Kind::variable) return static_cast<Register>(pattern.variable);
  if (pattern.kind == Pattern::Kind::ground) return join_.registers_.add(pattern.term);
  const auto known =
      std::ranges::find_if(compounds_, [&](const auto& entry) { return entry.first == pattern; });
  if (known != compounds_.end()) return known->second;

  std::vector<Register> operands = values_of(pattern.arguments);
  const Register result = join_.registers_.add({});
  join_.steps_.push_back({.kind = Step::Kind::construct,
                          .functor = pattern.term.functor(),
                          .operands = std::move(operands),
                          .binds = {{0, result}}});
  compounds_.emplace_back(pattern, result);
  return result;
}

std::vector<JoinBuilder::Register> JoinBuilder::values_of(std::span<const Pattern> patterns) {
  std::vector<Register> values;
  values.reserve(patterns.size());
  for (const Pattern& pattern : patterns) values.push_back(value_of(pattern));
  return values;
}

void JoinBuilder::mark_shortcuts() {
  IdVector<Register, bool> read_later(join_.registers_.size());
  IdVector<Register, bool> emitted(join_.registers_.size());
  bool emitted_row_varies = false;
  for (Step& step : join_.steps_ | std::views::reverse) {
    const auto binds_any = [&](const IdVector<Register, bool>& set) {
      return std::ranges::any_of(step.binds, [&](Join::Column bind) { return set[bind.value]; });
    };
    if (step.kind == Step::Kind::each_row) {
      emitted_row_varies |= binds_any(emitted);
      step.first_row_only = !binds_any(read_later);
      step.first_proof_only = !emitted_row_varies;
    }
    const bool feeds_sink =
        step.kind == Step::Kind::emit || (step.kind == Step::Kind::construct && binds_any(emitted));
    for (const Register operand : step.operands) {
      read_later[operand] = true;
      if (feeds_sink) emitted[operand] = true;
    }
  }
}

}  // namespace ruletick::reasoner
