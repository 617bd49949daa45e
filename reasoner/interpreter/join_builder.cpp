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

void JoinBuilder::compute(const gdl::Literal& literal) {
  using Kind = gdl::Literal::Kind;
  const std::vector<Pattern>& arguments = literal.atom.arguments;
  const bool tests_range = literal.kind == Kind::range && gdl::all_bound(arguments, bound_);
  Step step{.kind = literal.kind == Kind::same ? Step::Kind::same : Step::Kind::distinct,
            .function = literal.function,
            .operands = values_of(tests_range ? arguments : literal.inputs()),
            .span = literal.atom.span};
  if (literal.supplies())
    step.kind = literal.kind == Kind::range ? Step::Kind::each_number : Step::Kind::evaluate;
  const bool has_result = step.operands.size() < arguments.size();
  if (has_result) step.binds = {{0, place_for(arguments.back())}};
  join_.steps_.push_back(step);
  if (has_result) match(step.binds.front().value, arguments.back());
}

JoinBuilder::Register JoinBuilder::place_for(const Pattern& pattern) {
  const bool is_open = pattern.kind == Pattern::Kind::variable && !bound_[pattern.variable];
  if (is_open) bound_[pattern.variable] = true;
  return is_open ? value_of(pattern) : join_.registers_.add({});
}

void JoinBuilder::match(Register value, const Pattern& pattern) {
  if (pattern.kind != Pattern::Kind::compound) {
    const Register expected = value_of(pattern);
    if (expected != value) join_.steps_.push_back({.kind = Step::Kind::same, .operands = {value, expected}});
    return;
  }
  Step step{.kind = Step::Kind::take_apart, .functor = pattern.term.functor(), .operands = {value}};
  for (std::uint32_t i = 0; i < pattern.arguments.size(); ++i)
    step.binds.push_back({i, place_for(pattern.arguments[i])});
  join_.steps_.push_back(step);
  for (const auto [column, part] : step.binds) match(part, pattern.arguments[column]);
}

Join JoinBuilder::emit(Table& sink, std::span<const Pattern> arguments) && {
  std::vector<Register> operands = values_of(arguments);
  join_.steps_.push_back({.kind = Step::Kind::emit, .table = &sink, .operands = std::move(operands)});
  mark_shortcuts();
  join_.choose_routines();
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
    if (step.kind == Step::Kind::each_row || step.kind == Step::Kind::each_number) {
      emitted_row_varies |= binds_any(emitted);
      step.first_row_only = !binds_any(read_later);
      step.first_proof_only = !emitted_row_varies;
    }
    if (step.kind == Step::Kind::each_row) {
      for (const Join::Column check : step.checks) read_later[check.value] = true;
      std::erase_if(step.binds, [&](Join::Column bind) { return !read_later[bind.value]; });
    }
    const bool feeds_sink = step.kind == Step::Kind::emit || binds_any(emitted);
    for (const Register operand : step.operands) {
      read_later[operand] = true;
      if (feeds_sink) emitted[operand] = true;
    }
  }
}

}  // namespace ruletick::reasoner
