#include "games/solving/counters.hpp"

#include <map>
#include <set>

#include <fmt/ranges.h>

#include "games/match/match.hpp"
#include "gdl/stratification.hpp"

namespace ruletick::games {
namespace {

using Names = std::set<gdl::SymbolId>;

constexpr std::size_t sampled_matches = 300;
constexpr std::size_t sampled_steps = 100;
constexpr std::size_t most_sampled_fluents = 1'000'000;

std::optional<gdl::SymbolId> fluent_name(const gdl::Atom& atom) {
  if (atom.arguments.front().kind == gdl::Pattern::Kind::variable) return std::nullopt;
  return atom.arguments.front().term.functor();
}

bool is_about(const gdl::Atom& atom, gdl::RelationId relation, const Names& names) {
  const std::optional<gdl::SymbolId> name = atom.relation == relation ? fluent_name(atom) : std::nullopt;
  return name && names.contains(*name);
}

Names all_fluent_names(const Game& game) {
  Names names;
  for (const Term fluent : game.start) names.insert(fluent.functor());
  for (const gdl::RuleId rule : game.program->relations[gdl::keyword::next].rules) {
    if (const std::optional<gdl::SymbolId> name = fluent_name(game.program->rules[rule].head))
      names.insert(*name);
  }
  names.erase(Term(0.0).functor());
  return names;
}

/// The rules, with the fluents moved from the state into a constant relation, which is the last.
gdl::Program hold_constant(const Game& game, const Names& names) {
  gdl::Program program = *game.program;
  gdl::Relation constant = program.relations[gdl::keyword::truth];
  constant.name = "ignored#";
  const gdl::RelationId held = program.relations.add(std::move(constant));
  std::erase_if(program.rules, [&](const gdl::Rule& rule) {
    return is_about(rule.head, gdl::keyword::next, names) || is_about(rule.head, gdl::keyword::init, names);
  });
  for (gdl::Rule& rule : program.rules) {
    for (gdl::Literal& literal : rule.body) {
      if (literal.has_relation() && is_about(literal.atom, gdl::keyword::truth, names))
        literal.atom.relation = held;
    }
  }
  for (const Term fluent : game.start) {
    if (names.contains(fluent.functor()))
      program.rules.add({.head = {held, {{.term = fluent}}, {.source = &program.source()}}});
  }
  gdl::stratify(program);
  return program;
}

/// A literal through which the relation depends on what `hold_constant` has held.
const gdl::Literal* find_reader(const gdl::Program& program, gdl::RelationId relation) {
  const auto held = static_cast<gdl::RelationId>(program.relations.size() - 1);
  const std::vector<bool> supplies = gdl::suppliers_of(program, {relation});
  for (const gdl::Rule& rule : program.rules) {
    for (const gdl::Literal& literal : rule.body) {
      if (supplies[index(rule.head.relation)] && literal.has_relation() && literal.atom.relation == held)
        return &literal;
    }
  }
  return nullptr;
}

std::vector<std::vector<State>> sample_matches(const Engine& engine) {
  const std::unique_ptr<reasoner::Machine> machine = engine.make_machine();
  reasoner::RandomWords random(0, 0);
  std::vector<std::vector<State>> matches;
  for (std::size_t fluents = 0; matches.size() < sampled_matches && fluents < most_sampled_fluents;) {
    std::vector<State>& states = matches.emplace_back();
    for (Match match(engine.game(), *machine);; match.make(random_moves(match, random))) {
      fluents += states.emplace_back(as_set(match.state())).size();
      if (match.is_over() || match.step() == sampled_steps) break;
    }
  }
  return matches;
}

bool multiplies_positions(gdl::SymbolId name, const std::vector<std::vector<State>>& matches) {
  absl::flat_hash_map<std::vector<Term>, std::vector<Term>> count_with;
  bool recurs = false;
  for (const std::vector<State>& states : matches) {
    absl::flat_hash_set<std::vector<Term>> passed;
    State previous;
    for (const State& state : states) {
      State count;
      State rest;
      for (const Term fluent : state) (fluent.functor() == name ? count : rest).push_back(fluent);
      // A counter of rounds stays for a move or two, but none comes back.
      if (count.size() != 1 || (count != previous && !passed.insert(count).second)) return false;
      recurs |= count_with.try_emplace(std::move(rest), count).first->second != count;
      previous = std::move(count);
    }
    if (passed.size() < states.size() / 8) return false;
  }
  return recurs;
}

/// Whether it has the same value at the same step of every match.
bool follows_the_clock(gdl::SymbolId name, const std::vector<std::vector<State>>& matches) {
  std::map<std::size_t, Term> at_step;
  for (const std::vector<State>& states : matches) {
    for (std::size_t step = 0; step < states.size(); ++step) {
      const auto fluent = std::ranges::find(states[step], name, &Term::functor);
      if (fluent == states[step].end() || at_step.try_emplace(step, *fluent).first->second != *fluent)
        return false;
    }
  }
  return true;
}

}  // namespace

ReducedGame ignore_fluents(const Game& game, const std::vector<std::string>& names) {
  const Names known = all_fluent_names(game);
  Names ignored;
  for (const std::string& name : names) {
    const std::optional<gdl::SymbolId> symbol = game.terms().find(name);
    if (!symbol || !known.contains(*symbol)) {
      std::vector<std::string> spellings(known.size());
      std::ranges::transform(known, spellings.begin(),
                             [&](auto each) { return game.terms().spelling(each); });
      throw std::invalid_argument(fmt::format("there is no fluent `{}` to ignore; the fluents are: {}", name,
                                              fmt::join(spellings, ", ")));
    }
    ignored.insert(*symbol);
  }
  ReducedGame reduced{game};
  if (ignored.empty()) return reduced;
  reduced.game.program = std::make_shared<const gdl::Program>(hold_constant(game, ignored));
  std::erase_if(reduced.game.start, [&](Term fluent) { return ignored.contains(fluent.functor()); });
  for (const gdl::RelationId relation : {gdl::keyword::legal, gdl::keyword::next, gdl::keyword::goal}) {
    if (const gdl::Literal* reader = find_reader(*reduced.game.program, relation)) {
      reduced.warnings.push_back(gdl::error_at(
          reader->atom.span,
          fmt::format("`{}` depends on an ignored fluent, which keeps the value that it has at the start",
                      game.program->relations[relation].name)));
      reduced.warnings.back().severity = gdl::Severity::warning;
    }
  }
  return reduced;
}

std::optional<std::string> find_multiplying_counter(const Engine& engine) {
  const std::vector<std::vector<State>> matches = sample_matches(engine);
  for (const gdl::SymbolId name : all_fluent_names(engine.game())) {
    if (follows_the_clock(name, matches) && multiplies_positions(name, matches) &&
        find_reader(hold_constant(engine.game(), {name}), gdl::keyword::legal) == nullptr)
      return engine.game().terms().spelling(name);
  }
  return std::nullopt;
}

}  // namespace ruletick::games
