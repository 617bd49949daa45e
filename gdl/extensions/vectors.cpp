#include "gdl/extensions/vectors.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "gdl/extensions/slots.hpp"
#include "gdl/extensions/vector_arithmetic.hpp"

namespace ruletick::gdl {
namespace {

struct Shape {
  std::size_t dimension = 0;
  Span origin;  ///< Where a value first stood in the slot.
};

/// What all rules share.
struct Shapes {
  RelationSlots slots;
  std::map<Slot, Shape> known;
};

/// Thrown for a slot that no rule has filled so far.
struct NotKnownYet : std::exception {};

/// Follows one rule's values from the literals that bind them to its head.
class RuleFlattener {
 public:
  /// With `insist`, a slot that nothing fills is taken to hold no vector.
  RuleFlattener(const Program& program, Shapes& shapes, const Rule& rule, bool insist)
      : program_(&program),
        shapes_(&shapes),
        rule_(&rule),
        insist_(insist),
        vec_(program.terms->find("vec")),
        bound_(rule.variables.size()),
        values_(rule.variables.size()),
        result_{.variables = rule.variables} {}

  Rule run() && {
    const Atom& head = rule_->head;
    const std::size_t inputs = program_->relations[head.relation].inputs;
    for (std::size_t i = 0; i < inputs; ++i) receive(head.arguments[i], shapes_->slots(head.relation, i));
    std::vector<const Literal*> remaining;
    remaining.reserve(rule_->body.size());
    for (const Literal& literal : rule_->body) remaining.push_back(&literal);
    while (!remaining.empty()) {
      const auto next =
          std::ranges::find_if(remaining, [&](const Literal* l) { return all_bound(l->inputs(), bound_); });
      add(**next);
      remaining.erase(next);
    }
    result_.head = {.relation = head.relation, .span = head.span};
    for (std::size_t i = 0; i < head.arguments.size(); ++i)
      append(send(head.arguments[i], shapes_->slots(head.relation, i)), result_.head);
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_vector(const Pattern& pattern) const {
    return pattern.kind != Pattern::Kind::variable && pattern.term.functor() == vec_ &&
           !pattern.parts().empty();
  }
  Emitter emitter(Span span) { return {&result_.variables, &result_.body, span}; }
  static void append(const Value& value, Atom& atom) {
    atom.arguments.insert(atom.arguments.end(), value.components.begin(), value.components.end());
  }

  std::size_t dimension_of(Slot slot, Span span) {
    if (!insist_ && !shapes_->known.contains(slot)) throw NotKnownYet();
    return shapes_->known.try_emplace(slot, Shape{.origin = span}).first->second.dimension;
  }

  static void require(const Value& value, const Shape& shape, Span span) {
    if (value.dimension() == shape.dimension) return;
    Diagnostic error =
        error_at(span, fmt::format("{} belongs here, not {}", describe_dimension(shape.dimension),
                                   describe_dimension(value.dimension())));
    if (shape.origin.source != nullptr)
      error.notes.push_back({"this is what goes there", place_of(shape.origin)});
    throw InputError(std::move(error));
  }

  /// A bound pattern, which fills the slot.
  Value send(const Pattern& pattern, Slot slot) {
    Value value = value_of(pattern, std::nullopt);
    require(value, shapes_->known.try_emplace(slot, Shape{value.dimension(), pattern.span}).first->second,
            pattern.span);
    return value;
  }

  /// A pattern that matches what stands in the slot.
  Value receive(const Pattern& pattern, Slot slot) {
    Value value = value_of(pattern, dimension_of(slot, pattern.span));
    require(value, shapes_->known.at(slot), pattern.span);
    return value;
  }

  /// A variable without a value gets new ones, of the `expected` dimension.
  Value value_of(const Pattern& pattern, std::optional<std::size_t> expected) {
    if (pattern.kind == Pattern::Kind::variable) {
      if (!bound_[pattern.variable]) define(pattern.variable, fresh(pattern, expected.value_or(0)));
      Value value = values_[pattern.variable];
      for (Pattern& component : value.components) component.span = pattern.span;
      return value;
    }
    const std::vector<Pattern> parts = pattern.parts();
    Value value{.is_vector = is_vector(pattern)};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Slot slot = Slot::in_compound(pattern, parts.size(), i);
      if (value.is_vector) shapes_->known.try_emplace(slot);
      const Value part = expected ? receive(parts[i], slot) : send(parts[i], slot);
      value.components.push_back(part.is_vector ? whole(*vec_, part.components, parts[i].span)
                                                : part.components[0]);
    }
    if (parts.empty()) return {{pattern}};
    return value.is_vector ? value : Value{{whole(pattern.term.functor(), value.components, pattern.span)}};
  }

  [[nodiscard]] Pattern whole(SymbolId functor, std::vector<Pattern> parts, Span span) const {
    Pattern result = Pattern::of(functor, std::move(parts), *program_->terms);
    result.span = span;
    return result;
  }

  Value fresh(const Pattern& variable, std::size_t dimension) {
    if (dimension == 0) return {{variable}};
    Value value{.is_vector = true};
    for (std::size_t i = 0; i < dimension; ++i) {
      value.components.push_back(
          Pattern::of(result_.variables.add(fmt::format("{}.{}", rule_->variables[variable.variable], i))));
    }
    return value;
  }

  void define(VariableId variable, Value value) {
    values_[variable] = std::move(value);
    bound_[variable] = true;
  }

  void add(const Literal& literal) {
    const std::vector<Pattern>& arguments = literal.atom.arguments;
    if (literal.has_relation()) {
      Literal flat = literal;
      flat.atom.arguments.clear();
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Slot slot = shapes_->slots(literal.atom.relation, i);
        append(i < literal.input_count ? send(arguments[i], slot) : receive(arguments[i], slot), flat.atom);
        if (i + 1 == literal.input_count)
          flat.input_count = static_cast<std::uint32_t>(flat.atom.arguments.size());
      }
      result_.body.push_back(std::move(flat));
      return;
    }
    std::vector<Value> operands;
    for (const Pattern& input : literal.inputs()) operands.push_back(value_of(input, std::nullopt));
    if (literal.kind == Literal::Kind::range) operands.push_back(value_of(arguments.back(), 0));
    const Emitter emit = emitter(literal.atom.span);
    if (literal.kind != Literal::Kind::evaluate || literal.input_count == arguments.size()) {
      test_components(emit, literal, operands);
    } else {
      assign(emit, compute_components(emit, literal, operands, program_->declarations.space),
             arguments.back());
    }
  }

  void assign(const Emitter& emit, Value value, const Pattern& target) {
    if (target.kind == Pattern::Kind::variable && !bound_[target.variable]) {
      define(target.variable, std::move(value));
      return;
    }
    const Value place = value_of(target, value.dimension());
    require(place, {.dimension = value.dimension()}, target.span);
    for (std::size_t i = 0; i < value.components.size(); ++i)
      emit.copy(value.components[i], place.components[i]);
  }

  const Program* program_;
  Shapes* shapes_;
  const Rule* rule_;
  bool insist_;
  std::optional<SymbolId> vec_;
  VariableSet bound_;
  IdVector<VariableId, Value> values_;
  Rule result_;
};

void seed_shapes(Program& program, Shapes& shapes) {
  // An observer's imports come with their dimensions.
  for (const RelationId id : program.relations.ids()) {
    const std::vector<std::size_t> dimensions = std::exchange(program.relations[id].dimensions, {});
    for (std::size_t i = 0; i < dimensions.size(); ++i) shapes.known[shapes.slots(id, i)] = {dimensions[i]};
  }
  const Declarations& declared = program.declarations;
  const auto single = [&](RelationId relation, std::size_t columns) {
    for (std::size_t i = 0; i < columns; ++i) shapes.known[shapes.slots(relation, i)] = {};
  };
  if (declared.cell) single(*declared.cell, 2);
  if (declared.chance) single(*declared.chance, 1);
  for (const Family& family : declared.families) {
    if (family.kind != Family::Kind::plain) single(family.now, family.kind == Family::Kind::cells ? 2 : 1);
  }
  if (declared.is_simulation) return;
  single(keyword::truth, 1);
  for (const RelationId relation : {keyword::legal, keyword::goal}) single(relation, 2);
  single(keyword::role, 1);
}

void widen_relations(Program& program, const Shapes& shapes) {
  for (const RelationId id : program.relations.ids()) {
    Relation& relation = program.relations[id];
    std::size_t columns = 0;
    std::size_t inputs = 0;
    for (std::size_t i = 0; i < relation.arity; ++i) {
      const auto shape = shapes.known.find(shapes.slots(id, i));
      relation.dimensions.push_back(shape == shapes.known.end() ? 0 : shape->second.dimension);
      columns += std::max<std::size_t>(relation.dimensions.back(), 1);
      if (i < relation.inputs) inputs = columns;
    }
    relation.arity = columns;
    relation.inputs = inputs;
  }
}

}  // namespace

void flatten_vectors(Program& program, Diagnostics& diagnostics) {
  Shapes shapes{.slots = RelationSlots(program)};
  seed_shapes(program, shapes);
  std::vector<RuleId> waiting;
  for (const RuleId id : program.rules.ids()) waiting.push_back(id);
  bool insist = false;
  const auto is_done = [&](RuleId id) {
    try {
      program.rules[id] =
          RuleFlattener(program, shapes, program.rules[id], std::exchange(insist, false)).run();
    } catch (const NotKnownYet&) {
      return false;
    } catch (const InputError& error) {
      diagnostics.push_back(error.diagnostics().front());
    }
    return true;
  };
  while (!waiting.empty()) {
    const std::size_t known = shapes.known.size();
    const bool stuck = std::erase_if(waiting, is_done) == 0 && known == shapes.known.size();
    // After an error, what is unknown may be so because of it.
    if (stuck && has_errors(diagnostics)) return;
    insist = stuck;
  }
  widen_relations(program, shapes);
}

}  // namespace ruletick::gdl
