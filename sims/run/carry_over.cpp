#include "sims/run/carry_over.hpp"

#include <absl/strings/match.h>

#include "gdl/printer.hpp"
#include "gdl/translation.hpp"

namespace ruletick::sims {
namespace {

std::string rules_of(const gdl::Program& program, gdl::RelationId gdl::Family::* part) {
  std::vector<gdl::RelationId> relations;
  for (const gdl::Family& family : program.declarations.families) relations.push_back(family.*part);
  return gdl::to_kif(program, relations);
}

std::optional<gdl::FamilyId> namesake(const gdl::Program& before, const gdl::Family& old,
                                      const gdl::Program& after) {
  for (const gdl::FamilyId id : after.declarations.families.ids()) {
    const gdl::Family& family = after.declarations.families[id];
    if (absl::EqualsIgnoreCase(family.name, old.name) && family.kind == old.kind &&
        after.relations[family.now].dimensions == before.relations[old.now].dimensions)
      return id;
  }
  return std::nullopt;
}

bool translate_all(std::vector<gdl::Term>& terms, const gdl::Translation& translate) {
  for (gdl::Term& term : terms) {
    const std::optional<gdl::Term> translated = translate(term);
    if (!translated) return false;
    term = *translated;
  }
  return true;
}

}  // namespace

bool differ_only_at_the_start(const gdl::Program& before, const gdl::Program& after) {
  return (rules_of(before, &gdl::Family::init) != rules_of(after, &gdl::Family::init) ||
          before.declarations.pattern != after.declarations.pattern) &&
         rules_of(before, &gdl::Family::next) == rules_of(after, &gdl::Family::next);
}

std::optional<Snapshot> carry_over(const gdl::Program& before, const Snapshot& state,
                                   const gdl::Program& after) {
  if (before.declarations.grid != after.declarations.grid) return std::nullopt;
  const gdl::Translation translate(*before.terms, *after.terms);
  Snapshot result(after);
  result.tick = state.tick;
  IdVector<gdl::FamilyId, gdl::FamilyId> successors;
  for (const gdl::FamilyId id : state.rows.ids()) {
    const std::optional<gdl::FamilyId> family = namesake(before, before.declarations.families[id], after);
    if (!family) return std::nullopt;
    reasoner::Rows& rows = result.rows[successors.emplace_back(*family)] = state.rows[id];
    if (!translate_all(rows.cells, translate)) return std::nullopt;
    rows.sort();
  }
  for (const auto& [old, cells] : state.layers) {
    Layer layer{successors[old.family], old.rest};
    if (!translate_all(layer.rest, translate)) return std::nullopt;
    result.layers[layer] = cells;
  }
  return result;
}

}  // namespace ruletick::sims
