#include "reasoner/grid/stencil_specialiser.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "gdl/stratification.hpp"

namespace ruletick::reasoner {
namespace {

constexpr std::int64_t max_reach = 256;
constexpr std::size_t max_totals = 4096;

std::vector<gdl::RelationId> grid_relations(const gdl::Declarations& declared,
                                            const std::set<FamilyId>& families) {
  std::vector<gdl::RelationId> relations;
  if (declared.cell) relations.push_back(*declared.cell);
  for (const FamilyId family : families) relations.push_back(declared.families[family].now);
  return relations;
}

}  // namespace

StencilSpecialiser::StencilSpecialiser(const gdl::Program& program, Evaluator& evaluator, Stencil& stencil,
                                       const std::set<FamilyId>& families, std::size_t strip_axis)
    : Specialiser(program, evaluator, stencil.circuit, stencil.uniforms,
                  grid_relations(program.declarations, families)),
      stencil_(&stencil),
      axes_(program.declarations.axes()),
      strip_axis_(strip_axis),
      uses_cell_(gdl::users_of(program, grid_relations(program.declarations, {}))) {
  stencil.position = {circuit_->add_input(with_lane), circuit_->add_input(with_lane)};
}

Expansion StencilSpecialiser::next_state(gdl::RuleId rule) {
  const gdl::Atom& head = program_->rules[rule].head;
  Symbolics arguments{Coordinate{.axis = 0}, Coordinate{.axis = 1}};
  arguments.resize(head.arguments.size());
  Expansion result = expand(rule, arguments, {});
  for (const Case& each : result.cases) {
    if (std::ranges::any_of(std::span(each.values).subspan(2),
                            [](const auto& v) { return get_if<Term>(v) == nullptr; }))
      throw Unsupported(head.span, "it stores a computed number in the cell, and a lane holds only bits");
  }
  return result;
}

void StencilSpecialiser::leave_rule(gdl::RuleId /*rule*/, Expansion& expansion, const Scope& /*outer*/) {
  if (!expansion.faults.empty())
    throw Unsupported(expansion.faults.front().span,
                      fmt::format("this could fail: {}", expansion.faults.front().message));
}

Signal StencilSpecialiser::input(const Stencil::Read& read) {
  const auto [entry, added] = inputs_.try_emplace(read);
  if (added) stencil_->reads[(entry->second = circuit_->add_input(with_lane)).node()] = read;
  return entry->second;
}

Signal StencilSpecialiser::as_guard(Signal test) {
  if (test.is_constant()) return test;
  const bool is_flag = circuit_->variation(test) == 0;
  Signals& tests = is_flag ? stencil_->flags : stencil_->computed;
  const std::size_t number = std::ranges::find(tests, Signal(test.node())) - tests.begin();
  if (number == tests.size()) tests.emplace_back(test.node());
  return input({is_flag ? Stencil::Source::flag : Stencil::Source::computed, number})
      .negated_if(test.is_negated());
}

/// A fluent holds only points of the grid, so there a residue names the one point in its class.
std::int64_t StencilSpecialiser::offset_of(const std::optional<Symbolic>& value, std::size_t axis,
                                           bool of_fluent) const {
  const auto* coordinate = get_if<Coordinate>(value);
  const bool wraps = axes_.at(axis).kind == gdl::Axis::Kind::wrapped;
  if (coordinate == nullptr || coordinate->axis != axis ||
      (wraps && !(of_fluent ? coordinate->can_be_on_torus() : coordinate->is_on_torus())))
    unsupported("this is not at a fixed offset from the cell that the rule is about");
  if (std::abs(coordinate->offset) > max_reach)
    unsupported(fmt::format("this is more than {} cells away", max_reach));
  return coordinate->offset;
}

std::vector<Case> StencilSpecialiser::read(const Call& call) {
  const std::array offset{offset_of(call.arguments[0], 0, true), offset_of(call.arguments[1], 1, true)};
  const Case found{.values = call.arguments};
  std::vector<Case> cases;
  if (call.literal->atom.relation == program_->declarations.cell) {
    stencil_->cell_reach = std::max({stencil_->cell_reach, std::abs(offset[0]), std::abs(offset[1])});
    const auto may_leave = [&](std::size_t axis) {
      return axes_.at(axis).kind == gdl::Axis::Kind::bounded && offset.at(axis) != 0;
    };
    cases.emplace_back(found).guard =
        may_leave(0) || may_leave(1) ? input({Stencil::Source::inside, 0, offset}) : always;
    return cases;
  }
  for (std::size_t i = 0; i < stencil_->layers.size(); ++i) {
    const Layer& layer = stencil_->layers[i];
    if (program_->declarations.families[layer.family].now != call.literal->atom.relation) continue;
    Case& each = cases.emplace_back(found);
    each.guard = input({Stencil::Source::layer, i, offset});
    std::ranges::copy(layer.rest, each.values.begin() + 2);
  }
  return cases;
}

/// A relation that is asked about a point becomes a plane.
Expansion StencilSpecialiser::ask(const Call& call) {
  const gdl::Atom& atom = call.literal->atom;
  at_ = atom.span;
  if (uses_cell_[index(atom.relation)] && !program_->declarations.has_finite_grid())
    unsupported("this ranges over all cells");
  const auto column_of = [&](std::size_t axis) -> std::size_t {
    return std::ranges::find_if(call.arguments,
                                [&](const auto& value) {
                                  return get_if<Coordinate>(value) != nullptr &&
                                         get_if<Coordinate>(value)->axis == axis;
                                }) -
           call.arguments.begin();
  };
  const std::array columns{column_of(0), column_of(1)};
  if (std::ranges::max(columns) == call.arguments.size() || call.literal->input_count != 0)
    return Specialiser::ask(call);

  Query query = query_for(call);
  for (const gdl::VariableId output : query.outputs) {
    const gdl::Pattern& argument = atom.arguments[index(output)];
    const bool is_unused = gdl::is_singleton(argument, call.rule->head.arguments, call.rule->body);
    if (!is_unused && std::ranges::count(columns, index(output)) == 0)
      unsupported("this is not stored on the grid, and gives the rule more than a point");
  }
  query.outputs = {static_cast<gdl::VariableId>(columns[0]), static_cast<gdl::VariableId>(columns[1])};
  const std::array offset{offset_of(call.arguments[columns[0]], 0, false),
                          offset_of(call.arguments[columns[1]], 1, false)};
  const std::size_t number =
      std::ranges::find_if(stencil_->painted,
                           [&](const Query& other) {
                             return other.literal.atom.relation == atom.relation &&
                                    other.outputs == query.outputs &&
                                    other.literal.atom.arguments == query.literal.atom.arguments;
                           }) -
      stencil_->painted.begin();
  if (number == stencil_->painted.size()) stencil_->painted.push_back(std::move(query));
  return {.cases = {{.guard = input({Stencil::Source::painted, number, offset}), .values = call.arguments}}};
}

StencilSpecialiser::Extent StencilSpecialiser::extent_of(Signal signal) {
  while (extents_.size() < circuit_->nodes().size()) {
    const Circuit::Node& node = circuit_->nodes()[extents_.next_id()];
    Extent extent;
    if (const auto read = stencil_->reads.find(extents_.next_id()); read != stencil_->reads.end()) {
      const std::array<std::int64_t, 2>& offset = read->second.offset;
      extent = {offset.at(strip_axis_), offset.at(strip_axis_), std::abs(offset.at(1 - strip_axis_))};
    } else if (node.is_gate()) {
      const Extent a = extents_[node.a.node()];
      const Extent b = extents_[node.b.node()];
      extent = {std::min(a.first_line, b.first_line), std::max(a.last_line, b.last_line),
                std::max(a.across, b.across)};
    }
    extents_.add(extent);
  }
  return extents_[signal.node()];
}

bool StencilSpecialiser::is_on_one_line(NodeId node) {
  const Extent extent = extent_of(Signal(node));
  return extent.first_line == extent.last_line;
}

std::pair<Number, std::int64_t> StencilSpecialiser::sum(std::vector<Case> facts, std::size_t column) {
  // The middle cell of a line is added to the sum of the others, which a line that leaves it out then shares.
  std::ranges::stable_sort(facts, {}, [&](const Case& fact) { return extent_of(fact.guard).across; });
  std::map<std::int64_t, std::vector<Number>> lines;
  std::int64_t least = 0;
  for (const Case& fact : facts) {
    const std::optional<std::int64_t> weight = whole_number(fact.values[column]);
    if (!weight) unsupported("it adds up more than constant whole numbers, and a lane holds only bits");
    // A negative weight is taken off once, and put back where its fact does not hold.
    least += std::min<std::int64_t>(*weight, 0);
    lines[extent_of(fact.guard).first_line].push_back(
        only_if(*circuit_, fact.guard.negated_if(*weight < 0), Number::of(std::abs(*weight))));
  }
  std::vector<Number> sums;
  sums.reserve(lines.size());
  for (const auto& [line, numbers] : lines) sums.push_back(add_all(*circuit_, numbers));
  return {add_all(*circuit_, sums), least};
}

/// A case for each total, so that all that follows from it is constant.
std::vector<Case> StencilSpecialiser::fold(const Call& call, std::vector<Case> facts) {
  const std::size_t keys = call.literal->input_count;
  if (call.literal->function == gdl::Function::minimum) {
    for (Case& fact : facts) fact.values.resize(call.arguments.size());
    if (!least_of_constants(facts, keys))
      unsupported("it compares computed numbers, and a lane holds only bits");
    return facts;
  }
  make_distinct(facts);
  std::vector<Case> cases{
      {.values = Symbolics(call.arguments.begin(), call.arguments.begin() + call.literal->input_count)}};
  for (std::size_t column = keys; column < call.arguments.size(); ++column) {
    const auto [total, least] = sum(facts, column);
    if (total.most >= max_totals / std::max<std::size_t>(cases.size(), 1))
      unsupported(fmt::format("it has more than {} results", max_totals));
    std::vector<Case> longer;
    for (const Case& each : cases) {
      for (std::uint64_t value = 0; value <= total.most; ++value) {
        Case& with_value = longer.emplace_back(each);
        with_value.guard = circuit_->both(each.guard, equals(*circuit_, total, value));
        with_value.values.emplace_back(Term(static_cast<double>(least) + static_cast<double>(value)));
      }
    }
    cases = std::move(longer);
  }
  return cases;
}

}  // namespace ruletick::reasoner
