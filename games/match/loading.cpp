#include "games/match/loading.hpp"

#include <algorithm>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "gdl/load.hpp"

namespace ruletick::games {

Game load_game(std::shared_ptr<const gdl::Source> source, const gdl::Settings& settings) {
  const std::shared_ptr<const gdl::Program> program = gdl::require_program(std::move(source), settings);
  if (program->declarations.is_simulation)
    throw gdl::InputError(program->source().name(),
                          "this has no roles, so it is a simulation: `ruletick run` runs it");
  return Game(program);
}

State as_set(State fluents) {
  std::ranges::sort(fluents);
  fluents.erase(std::ranges::unique(fluents).begin(), fluents.end());
  return fluents;
}

State without(const State& state, const State& other) {
  State rest;
  std::ranges::set_difference(state, other, std::back_inserter(rest));
  return rest;
}

State read_state(const gdl::Source& source, const Game& game) {
  State state;
  for (auto [fluent, span] : gdl::read_terms(source, game.terms())) {
    if (fluent.is_number()) throw gdl::InputError(gdl::error_at(span, "a fluent starts with its name"));
    const std::string& name = game.terms().spelling(fluent.functor());
    const bool wrapped = absl::EqualsIgnoreCase(name, "init") || absl::EqualsIgnoreCase(name, "true");
    if (wrapped && fluent.arguments().size() == 1) fluent = fluent.arguments().front();
    if (!fluent.is_number() && !gdl::has_fluent(*game.program, fluent.functor(), fluent.arguments().size())) {
      throw gdl::InputError(gdl::error_at(
          span, fmt::format("the game has no fluent `{}` with {} arguments",
                            game.terms().spelling(fluent.functor()), fluent.arguments().size())));
    }
    state.push_back(fluent);
  }
  return as_set(std::move(state));
}

}  // namespace ruletick::games
