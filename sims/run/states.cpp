#include "sims/run/states.hpp"

#include "sims/patterns/rule_string.hpp"

namespace ruletick::sims {

StateNumbers::StateNumbers(const gdl::Program& program) : program_(&program) {
  const auto& families = program.declarations.families;
  for (const gdl::FamilyId family : families.ids()) {
    if (families[family].kind != gdl::Family::Kind::cells) continue;
    const gdl::Relation& fluent = program.relations[families[family].now];
    if (fluent.arity == 2) plain_.push_back(family);
    if (fluent.arity == 3 && !numbered_) numbered_ = family;
  }
}

std::optional<Layer> StateNumbers::layer(std::size_t state) const {
  if (state <= plain_.size()) return Layer{.family = plain_[state - 1]};
  if (!numbered_) return std::nullopt;
  return Layer{*numbered_, {gdl::Term(static_cast<double>(state))}};
}

std::optional<std::size_t> StateNumbers::state(const Layer& layer) const {
  for (std::size_t number = 1; number < max_states; ++number) {
    if (this->layer(number) == layer) return number;
  }
  return std::nullopt;
}

std::optional<std::vector<Bitmap>> StateNumbers::states_of(const Snapshot& snapshot) const {
  std::vector<Bitmap> states(1);
  std::uint64_t population = 0;
  for (const auto& [layer, cells] : snapshot.layers) {
    const std::optional<std::size_t> number = state(layer);
    if (!number) return std::nullopt;
    states.resize(std::max(states.size(), *number));
    states[*number - 1] = cells;
    population += cells.population();
  }
  if (population != snapshot.occupied(*program_).population()) return std::nullopt;
  return states;
}

}  // namespace ruletick::sims
