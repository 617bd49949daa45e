#include "games/match/loading.hpp"

#include <algorithm>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "gdl/load.hpp"

namespace ruletick::games {
namespace {

/// Whether the rules make or test a fluent with this name and arity.
bool is_known_fluent(const gdl::Program& program, Term fluent) {
  const auto fits = [&](const gdl::Atom& atom) {
    namespace keyword = gdl::keyword;
    if (atom.relation != keyword::init && atom.relation != keyword::next && atom.relation != keyword::truth)
      return false;
    const gdl::Pattern& pattern = atom.arguments.front();
    const std::size_t arity = pattern.arguments.size() + pattern.term.arguments().size();
    return pattern.kind == gdl::Pattern::Kind::variable ||
           (pattern.term.functor() == fluent.functor() && arity == fluent.arguments().size());
  };
  return std::ranges::any_of(program.rules, [&](const gdl::Rule& rule) {
    return fits(rule.head) || std::ranges::any_of(rule.body, [&](const gdl::Literal& l) {
             return l.has_relation() && fits(l.atom);
           });
  });
}

}  // namespace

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

State read_state(const gdl::Source& source, const Game& game) {
  State state;
  for (auto [fluent, span] : gdl::read_terms(source, game.terms())) {
    if (fluent.is_number()) throw gdl::InputError(gdl::error_at(span, "a fluent starts with its name"));
    const std::string& name = game.terms().spelling(fluent.functor());
    const bool wrapped = absl::EqualsIgnoreCase(name, "init") || absl::EqualsIgnoreCase(name, "true");
    if (wrapped && fluent.arguments().size() == 1) fluent = fluent.arguments().front();
    if (!fluent.is_number() && !is_known_fluent(*game.program, fluent)) {
      throw gdl::InputError(gdl::error_at(
          span, fmt::format("the game has no fluent `{}` with {} arguments",
                            game.terms().spelling(fluent.functor()), fluent.arguments().size())));
    }
    state.push_back(fluent);
  }
  return as_set(std::move(state));
}

}  // namespace ruletick::games
