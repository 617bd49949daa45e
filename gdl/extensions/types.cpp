#include "gdl/extensions/types.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "gdl/extensions/emitter.hpp"
#include "gdl/extensions/slots.hpp"

namespace ruletick::gdl {
namespace {

/// A set of these flags.
using Type = unsigned;
constexpr Type other_term = 1;
constexpr Type plain_number = 2;
constexpr std::array<Type, 2> coordinate{4, 8};
constexpr std::array<Type, 2> moved_coordinate{16, 32};  // Plus or minus a number.
constexpr Type any_number =
    plain_number | coordinate[0] | coordinate[1] | moved_coordinate[0] | moved_coordinate[1];

bool is_along(Type type, std::size_t axis) {
  return (type & (coordinate.at(axis) | moved_coordinate.at(axis))) != 0;
}

Type type_of_sum(Function function, Type a, Type b) {
  if (function == Function::add && a == plain_number) std::swap(a, b);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    if (is_along(a, axis) && !is_along(b, 0) && !is_along(b, 1)) return moved_coordinate.at(axis);
  }
  return plain_number;
}

bool is_safe(const Rule& rule, std::size_t inputs) {
  VariableSet bound(rule.variables.size());
  add_variables(std::span(rule.head.arguments).first(inputs), bound);
  for (VariableSet before; before != bound;) {
    before = bound;
    for (const Literal& literal : rule.body) {
      if (all_bound(literal.inputs(), bound)) add_variables(literal.atom.arguments, bound);
    }
  }
  return std::ranges::all_of(rule.body, [&](const Literal& l) { return all_bound(l.inputs(), bound); });
}

class TypeChecker {
 public:
  TypeChecker(Program& program, Diagnostics& diagnostics)
      : program_(&program), diagnostics_(&diagnostics), slots_(program) {
    // An observer's imports say which of their columns hold only numbers.
    for (const RelationId id : program.relations.ids()) {
      const std::vector<bool> numeric = std::exchange(program.relations[id].numeric, {});
      for (std::size_t i = 0; i < numeric.size(); ++i)
        types_[slots_(id, i)] = numeric[i] ? plain_number : plain_number | other_term;
    }
    const Declarations& declared = program.declarations;
    if (declared.chance) types_[slots_(*declared.chance, 0)] = plain_number;
    if (declared.cell) add_points(*declared.cell);
    for (const Family& family : declared.families) {
      if (family.kind != Family::Kind::cells) continue;
      add_points(family.now);
      // A pattern file may put state numbers there.
      if (program.relations[family.now].arity == 3) types_[slots_(family.now, 2)] = plain_number;
    }
  }

  void run() {
    for (std::map<Slot, Type> seeds = types_; changed_; changed_ = add_asked_points(seeds)) {
      types_ = seeds;
      while (std::exchange(changed_, false))
        std::ranges::for_each(program_->rules, [&](const Rule& r) { infer(r); });
    }
    for (Rule& rule : program_->rules) {
      infer(rule);
      std::ranges::for_each(rule.body, [&](Literal& literal) { check(literal); });
      if (program_->declarations.grid) wrap_coordinates(rule, *program_->declarations.grid);
    }
    spread_failure();
    for (const RelationId id : program_->relations.ids()) {
      Relation& relation = program_->relations[id];
      for (std::size_t i = 0; i < relation.arity; ++i)
        relation.numeric.push_back((types_[slots_(id, i)] & other_term) == 0);
    }
  }

 private:
  void add_points(RelationId relation) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      types_[slots_(relation, axis)] = coordinate.at(axis);
      points_.insert(slots_(relation, axis));
    }
  }

  [[nodiscard]] Type type_of(const Pattern& pattern) const {
    if (pattern.kind == Pattern::Kind::variable) return variables_[pattern.variable].value_or(0);
    return pattern.is_number() ? plain_number : other_term;
  }

  /// All binders must agree on a value. It is a coordinate only if each of them says so.
  void bind(const Pattern& pattern, Type type) {
    for (std::size_t i = 0; i < pattern.arguments.size(); ++i)
      bind(pattern.arguments[i], types_[Slot::in_compound(pattern, pattern.arguments.size(), i)]);
    if (pattern.kind != Pattern::Kind::variable) return;
    const Type old = variables_[pattern.variable].value_or(type);
    const bool numbers = (old & any_number) != 0 && (type & any_number) != 0;
    variables_[pattern.variable] = (old & type & other_term) | (numbers ? (old | type) & any_number : 0);
  }

  void fill(const Pattern& pattern, Slot slot) {
    const std::vector<Pattern> parts = pattern.parts();
    for (std::size_t i = 0; i < parts.size(); ++i)
      fill(parts[i], Slot::in_compound(pattern, parts.size(), i));
    if (points_.contains(slot)) return;
    Type& type = types_[slot];
    changed_ |= (type | type_of(pattern)) != type;
    type |= type_of(pattern);
  }

  /// Two arguments of a relation are a point of the grid if some rule asks about one there: an x and a y,
  /// side by side, that it has from elsewhere. Returns whether that is news.
  bool add_asked_points(std::map<Slot, Type>& seeds) {
    const std::size_t known = points_.size();
    for (const Rule& rule : program_->rules) {
      for (const Literal& literal : rule.body) {
        if (!program_->declarations.grid || !literal.has_relation() ||
            program_->relations[literal.atom.relation].is_helper)
          continue;
        bind_variables(rule, &literal);
        const std::vector<Pattern>& arguments = literal.atom.arguments;
        for (std::size_t i = 0; i + 1 < arguments.size(); ++i) {
          const std::array slots{slots_(literal.atom.relation, i), slots_(literal.atom.relation, i + 1)};
          if (!is_along(type_of(arguments[i]), 0) || !is_along(type_of(arguments[i + 1]), 1) ||
              ((types_[slots[0]] | types_[slots[1]]) & other_term) != 0)
            continue;
          for (std::size_t axis = 0; axis < 2; ++axis) {
            if (points_.insert(slots.at(axis)).second) seeds[slots.at(axis)] = coordinate.at(axis);
          }
        }
      }
    }
    return points_.size() != known;
  }

  [[nodiscard]] Type type_of_result(const Literal& literal) const {
    const std::vector<Pattern>& arguments = literal.atom.arguments;
    if (literal.kind != Literal::Kind::evaluate) return plain_number;
    if (literal.function == Function::copy) return type_of(arguments[0]);
    const bool is_sum = literal.function == Function::add || literal.function == Function::subtract;
    return is_sum ? type_of_sum(literal.function, type_of(arguments[0]), type_of(arguments[1]))
                  : plain_number;
  }

  /// Flattening left the literals in an order in which their inputs are bound.
  void bind_variables(const Rule& rule, const Literal* ignored = nullptr) {
    variables_.assign(rule.variables.size(), std::nullopt);
    const Atom& head = rule.head;
    const std::size_t inputs = program_->relations[head.relation].inputs;
    for (std::size_t i = 0; i < inputs; ++i) bind(head.arguments[i], types_[slots_(head.relation, i)]);
    for (const Literal& literal : rule.body) {
      const std::vector<Pattern>& arguments = literal.atom.arguments;
      for (std::size_t i = literal.inputs().size(); i < arguments.size() && &literal != ignored; ++i)
        bind(arguments[i],
             literal.has_relation() ? types_[slots_(literal.atom.relation, i)] : type_of_result(literal));
    }
  }

  void infer(const Rule& rule) {
    bind_variables(rule);
    const Atom& head = rule.head;
    const std::size_t inputs = program_->relations[head.relation].inputs;
    for (const Literal& literal : rule.body) {
      for (std::size_t i = 0; i < literal.input_count && literal.has_relation(); ++i)
        fill(literal.atom.arguments[i], slots_(literal.atom.relation, i));
    }
    for (std::size_t i = inputs; i < head.arguments.size(); ++i)
      fill(head.arguments[i], slots_(head.relation, i));
  }

  void check(Literal& literal) {
    if (literal.has_relation() || !literal.supplies()) return;
    const bool takes_any = literal.function == Function::copy || literal.function == Function::mix;
    if (literal.kind == Literal::Kind::evaluate && takes_any) {
      literal.may_fail = false;
      return;
    }
    for (const Pattern& operand : literal.inputs()) {
      literal.may_fail |= (type_of(operand) & other_term) != 0;
      if (type_of(operand) != other_term) continue;
      const Span span = operand.span.source != nullptr ? operand.span : literal.atom.span;
      const char* help = operand.parts().empty() ? "a constant needs a `parameter` or a `define`"
                                                 : "there is no function of this name";
      diagnostics_->push_back(operand.kind == Pattern::Kind::variable
                                  ? error_at(span, fmt::format("`{}` is never a number here", span.text()))
                                  : error_at(span, fmt::format("`{}` is not a number", span.text()), help));
    }
  }

  void wrap_coordinates(Rule& rule, const GridAxes& axes) {
    const std::size_t inputs = program_->relations[rule.head.relation].inputs;
    for (std::size_t at = 0, end = rule.body.size(); at <= end; ++at) {
      const auto atom = [&](Rule& of) -> Atom& { return at == end ? of.head : of.body[at].atom; };
      for (std::size_t i = 0; i < atom(rule).arguments.size() && (at == end || rule.body[at].has_relation());
           ++i) {
        const Slot slot = slots_(atom(rule).relation, i);
        const auto* axis = std::ranges::find(coordinate, types_[slot]);
        const Pattern argument = atom(rule).arguments[i];
        if (axis == coordinate.end() || (type_of(argument) & any_number & ~*axis) == 0) continue;
        const Axis& along = axes.at(axis - coordinate.begin());
        if (along.kind != Axis::Kind::wrapped) continue;
        Rule wrapped = rule;
        const Emitter emit{&wrapped.variables, &wrapped.body, atom(rule).span};
        const Pattern rest = emit(Function::modulo, {argument, Pattern::of(along.size)});
        atom(wrapped).arguments[i] = rest;
        // Unless it is this very column that supplies the value.
        if (is_safe(wrapped, inputs)) rule = std::move(wrapped);
      }
    }
  }

  /// A helper that may fail makes its caller wait for the tests too. Helpers' rules precede their callers'.
  void spread_failure() {
    std::set<RelationId> failing;
    for (Rule& rule : program_->rules) {
      for (Literal& literal : rule.body) {
        literal.may_fail |= literal.has_relation() && failing.contains(literal.atom.relation);
        if (literal.may_fail && program_->relations[rule.head.relation].is_helper)
          failing.insert(rule.head.relation);
      }
    }
  }

  Program* program_;
  Diagnostics* diagnostics_;
  RelationSlots slots_;
  std::map<Slot, Type> types_;
  std::set<Slot> points_;  ///< Columns that hold coordinates, whatever is put there.
  IdVector<VariableId, std::optional<Type>> variables_;
  bool changed_ = true;
};

}  // namespace

void check_types(Program& program, Diagnostics& diagnostics) { TypeChecker(program, diagnostics).run(); }

}  // namespace ruletick::gdl
