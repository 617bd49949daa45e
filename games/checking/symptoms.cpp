#include "games/checking/symptoms.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "gdl/lint/lint.hpp"
#include "gdl/load.hpp"

namespace ruletick::games::checking {
namespace {

constexpr std::size_t most_counters = 32;

/// A relation's facts, one after another, or none if that takes long.
std::vector<Term> facts_within_budget(reasoner::Evaluator& evaluator, gdl::RelationId relation) {
  evaluator.context().work_limit = evaluator.context().work + work_unit;
  try {
    const std::span<const Term> cells = evaluator.facts(relation).cells();
    return {cells.begin(), cells.end()};
  } catch (const reasoner::Exhausted&) {
    return {};
  }
}

/// Loading drops `base` and `input` unless a rule reads them, so the file is loaded again with one that does.
std::vector<Term> declared_facts(const Game& game, const gdl::lint::Draft& draft, std::string_view name) {
  const gdl::Clause* first = find_declaration(draft, name);
  if (first == nullptr) return {};
  const std::string text = fmt::format("{}\n(<= {} ({} {}))", game.program->source().text(),
                                       gdl::lint::unused_name(game.terms(), "reader"), name,
                                       first->head.arguments.size() == 1 ? "?a" : "?a ?b");
  const auto program = gdl::load_program(std::make_shared<gdl::Source>("", text)).program;
  if (!program || program->relations[first->head.relation].level != gdl::Level::constant) return {};
  reasoner::Evaluator evaluator(*program);
  std::vector<Term> facts = facts_within_budget(evaluator, first->head.relation);
  for (Term& term : facts) term = gdl::lint::copy_term(term, game.terms());
  return facts;
}

/// The one argument in which two patterns for a fluent differ, if it is a variable in both.
std::optional<std::size_t> changed_argument(const gdl::Pattern& from, const gdl::Pattern& to) {
  if (from.term != to.term || from.arguments.size() != to.arguments.size()) return std::nullopt;
  const auto [a, b] = std::ranges::mismatch(from.arguments, to.arguments);
  if (a == from.arguments.end() || a->kind != gdl::Pattern::Kind::variable || b->kind != a->kind ||
      !std::equal(a + 1, from.arguments.end(), b + 1))
    return std::nullopt;
  return a - from.arguments.begin();
}

}  // namespace

const gdl::Clause* find_declaration(const gdl::lint::Draft& draft, std::string_view name) {
  for (const gdl::RelationId relation : draft.definitions.ids()) {
    if (draft.is_declaration(relation) && draft.is_named(relation, name) && !draft.in_play[relation] &&
        !draft.definitions[relation].empty())
      return draft.definitions[relation].front();
  }
  return nullptr;
}

std::optional<Term> Counter::fluent_in(const State& state) const {
  const std::span<const Term> mine = start.arguments();
  for (const Term fluent : state) {
    const std::span<const Term> theirs = fluent.arguments();
    if (fluent.functor() == start.functor() && theirs.size() == mine.size() &&
        std::ranges::equal(mine.first(position), theirs.first(position)) &&
        std::ranges::equal(mine.subspan(position + 1), theirs.subspan(position + 1)))
      return fluent;
  }
  return std::nullopt;
}

Watch::Watch(const Game& game, const gdl::lint::Draft& draft) : game_(&game) {
  const gdl::Program& program = *game.program;
  reasoner::Evaluator evaluator(program);
  for (const gdl::RuleId rule : program.relations[gdl::keyword::next].rules)
    add_counters(program.rules[rule], evaluator);
  for (const Term fluent : declared_facts(game, draft, "base")) base_.insert(fluent);
  const std::vector<Term> inputs = declared_facts(game, draft, "input");
  for (std::size_t i = 0; i < inputs.size(); i += 2) input_.emplace(inputs[i], inputs[i + 1]);
}

void Watch::add_counters(const gdl::Rule& rule, reasoner::Evaluator& evaluator) {
  const gdl::Pattern& after = rule.head.arguments.front();
  for (const gdl::Literal& reads : rule.body) {
    if (!reads.is_positive() || reads.atom.relation != gdl::keyword::truth) continue;
    const gdl::Pattern& before = reads.atom.arguments.front();
    const std::optional<std::size_t> changed = changed_argument(before, after);
    if (!changed) continue;
    const std::size_t position = *changed;
    const auto table = std::ranges::find_if(rule.body, [&](const gdl::Literal& literal) {
      const gdl::Relation& relation = game_->program->relations[literal.atom.relation];
      return literal.is_positive() && relation.level == gdl::Level::constant && !relation.is_helper &&
             std::ranges::count(literal.atom.arguments, before.arguments[position]) > 0 &&
             std::ranges::count(literal.atom.arguments, after.arguments[position]) > 0;
    });
    if (table == rule.body.end()) continue;
    for (const Term fluent : game_->start) {
      gdl::Bindings values(rule.variables.size());
      gdl::VariableSet bound(rule.variables.size());
      if (counters_.size() == most_counters || !gdl::match({&before, 1}, {&fluent, 1}, values, bound))
        continue;
      // With a second number it is more likely a piece, which may well leave the board.
      const auto is_number = [&](Term term) { return game_->terms().integer(term).has_value(); };
      if (!is_number(fluent.arguments()[position]) ||
          std::ranges::count_if(fluent.arguments(), is_number) > 1 ||
          std::ranges::count(counters_, fluent, &Counter::start) > 0)
        continue;
      Counter& counter = counters_.emplace_back(Counter{fluent, position, &*table});
      const std::vector<gdl::Pattern>& columns = table->atom.arguments;
      const std::vector<Term> cells = facts_within_budget(evaluator, table->atom.relation);
      for (std::size_t at = std::ranges::find(columns, before.arguments[position]) - columns.begin();
           at < cells.size(); at += columns.size())
        ++counter.rows[cells[at]];
    }
  }
}

void Watch::arrive(Walker& walker, const State* before,
                   absl::FunctionRef<void(const Symptom&)> report) const {
  const Appearance& now = walker.appearance();
  if (now.flaw != Flaw::none) report({.variant = index(now.flaw), .role = now.culprit});
  check_declarations(walker, report);
  // A counter that goes as a match ends well is not missed.
  if (before == nullptr || (now.terminal && now.flaw == Flaw::none)) return;
  for (const Counter& counter : counters_) {
    const std::optional<Term> last =
        counter.fluent_in(walker.state()) ? std::nullopt : counter.fluent_in(*before);
    if (!last || counter.rows.empty()) continue;
    // A stock that is counted down to nothing says the same by being absent.
    if (game_->terms().integer(last->arguments()[counter.position]) == 0 && *last != counter.start &&
        now.flaw == Flaw::none)
      continue;
    const auto rows = counter.rows.find(last->arguments()[counter.position]);
    if (rows == counter.rows.end() || rows->second < std::ranges::max(counter.rows | std::views::values))
      report({.kind = Symptom::Kind::counter, .variant = index(counter.start.functor()), .term = *last});
  }
}

void Watch::check_declarations(Walker& walker, absl::FunctionRef<void(const Symptom&)> report) const {
  std::optional<Term> unlisted;
  for (const Term fluent : base_.empty() ? std::span<const Term>() : walker.state()) {
    if (!base_.contains(fluent)) unlisted = std::min(fluent, unlisted.value_or(fluent));
  }
  if (unlisted) report({.kind = Symptom::Kind::base, .term = *unlisted});
  if (input_.empty() || walker.appearance().terminal) return;
  for (const RoleId role : game_->roles.ids()) {
    for (const Term move : walker.legal(role)) {
      if (input_.contains({game_->roles[role], move})) continue;
      report({.kind = Symptom::Kind::input, .term = move, .role = role});
      return;
    }
  }
}

}  // namespace ruletick::games::checking
