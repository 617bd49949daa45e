#include "reasoner/grid/stencil.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "gdl/diagnostic.hpp"
#include "gdl/stratification.hpp"
#include "reasoner/circuit/resubstitution.hpp"
#include "reasoner/grid/stencil_specialiser.hpp"

namespace ruletick::reasoner {
namespace {

using Source = Stencil::Source;

class StencilBuilder {
 public:
  StencilBuilder(const gdl::Program& program, Evaluator& evaluator, const std::set<FamilyId>& families,
                 const std::set<Layer>& layers, std::size_t strip_axis)
      : program_(&program),
        stencil_{.layers = {layers.begin(), layers.end()}},
        specialiser_(program, evaluator, stencil_, families, strip_axis) {
    const gdl::Declarations& declared = program.declarations;
    const std::vector<bool> uses_cell =
        gdl::users_of(program, declared.cell ? std::vector{*declared.cell} : std::vector<gdl::RelationId>{});
    for (const FamilyId family : declared.families.ids()) {
      if (declared.families[family].kind != gdl::Family::Kind::cells) continue;
      for (const gdl::RuleId id : program.relations[declared.families[family].next].rules) {
        const bool roams = std::ranges::any_of(program.rules[id].body, [&](const gdl::Literal& literal) {
          return literal.has_relation() && uses_cell[index(literal.atom.relation)];
        });
        try_rule(id, families.contains(family) ? std::optional(family) : std::nullopt, roams);
      }
    }
  }

  [[nodiscard]] const std::map<Layer, Signal>& next() const { return next_; }

  Stencil finish() && {
    for (const Layer& layer : stencil_.layers) stencil_.next.push_back(next_[layer]);
    stencil_.next = resubstitute(stencil_.circuit, stencil_.next,
                                 [&](NodeId node) { return specialiser_.is_on_one_line(node); });
    const IdVector<NodeId, bool> used = stencil_.circuit.cone(stencil_.next);
    std::erase_if(stencil_.reads, [&](const auto& entry) { return !used[entry.first]; });
    keep_used(Source::painted, stencil_.painted);
    keep_used(Source::computed, stencil_.computed);
    keep_used(Source::flag, stencil_.flags);
    for (const auto& [node, read] : stencil_.reads) {
      for (std::size_t axis = 0; axis < 2; ++axis)
        stencil_.reach.at(axis) = std::max(stencil_.reach.at(axis), std::abs(read.offset.at(axis)));
    }
    return std::move(stencil_);
  }

 private:
  /// A rule `roams` if it rests on `cell`. On an unbounded grid only a stencil says how far that need go.
  void try_rule(gdl::RuleId id, std::optional<FamilyId> family, bool roams) {
    const gdl::Span head = program_->rules[id].head.span;
    try {
      if (!family) throw Unsupported(head, fmt::format("its fluent has more than {} states", max_layers));
      const Expansion expansion = specialiser_.next_state(id);
      const bool fills = std::ranges::any_of(
          expansion.cases, [&](const Case& each) { return holds_in_empty_space(each.guard); });
      if (fills && !roams) throw Unsupported(head, "it sets cells whatever the grid holds");
      if (fills && !program_->declarations.has_finite_grid()) {
        throw gdl::InputError(
            gdl::error_at(head, "this rule gives birth in empty space, of which an unbounded grid has no end",
                          "bound or wrap both axes"));
      }
      stencil_.fills_empty_space |= fills;
      for (const Case& each : expansion.cases) {
        Layer layer{.family = *family};
        for (const auto& value : std::span(each.values).subspan(2))
          layer.rest.push_back(*get_if<Term>(value));
        next_[layer] = stencil_.circuit.either(next_[layer], each.guard);
      }
      stencil_.coverage.taken.insert(id);
      stencil_.coverage.inlined.insert(expansion.rules.begin(), expansion.rules.end());
    } catch (const Unsupported& reason) {
      stencil_.coverage.refused.emplace(id, reason);
      if (program_->declarations.has_finite_grid() || !roams) return;
      gdl::Diagnostic error = gdl::error_at(
          head, "on an unbounded grid, a rule that uses `cell` must read the grid only at fixed offsets",
          "bound or wrap both axes");
      error.notes.push_back({reason.what(), gdl::place_of(reason.span)});
      throw gdl::InputError(std::move(error));
    }
  }

  [[nodiscard]] bool holds_in_empty_space(Signal guard) const {
    Circuit empty;
    return empty
               .add_copy(stencil_.circuit, {&guard, 1},
                         [&](NodeId input) {
                           return stencil_.reads.at(input).source <= Source::painted ? never
                                                                                     : empty.add_input();
                         })
               .front() != never;
  }

  template <class T>
  void keep_used(Source source, std::vector<T>& items) {
    std::vector<T> kept;
    std::map<std::size_t, std::size_t> numbers;
    for (auto& [node, read] : stencil_.reads) {
      if (read.source != source) continue;
      const auto [entry, added] = numbers.try_emplace(read.number, kept.size());
      if (added) kept.push_back(items[read.number]);
      read.number = entry->second;
    }
    items = std::move(kept);
  }

  const gdl::Program* program_;
  Stencil stencil_;
  StencilSpecialiser specialiser_;
  std::map<Layer, Signal> next_;
};

}  // namespace

Stencil make_stencil(const gdl::Program& program, Evaluator& evaluator, std::set<FamilyId>& families,
                     std::set<Layer> layers, std::size_t strip_axis) {
  // A layer that the rules make may let them make another.
  while (true) {
    std::erase_if(families, [&](FamilyId family) {
      return static_cast<std::size_t>(std::ranges::count(layers, family, &Layer::family)) > max_layers;
    });
    std::erase_if(layers, [&](const Layer& layer) { return !families.contains(layer.family); });
    StencilBuilder builder(program, evaluator, families, layers, strip_axis);
    const std::size_t known = layers.size();
    for (const auto& [layer, signal] : builder.next()) layers.insert(layer);
    if (layers.size() == known) return std::move(builder).finish();
  }
}

}  // namespace ruletick::reasoner
