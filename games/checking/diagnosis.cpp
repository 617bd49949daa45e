#include "games/checking/diagnosis.hpp"

#include <algorithm>

#include <absl/strings/match.h>
#include <fmt/format.h>

#include "gdl/lint/lint.hpp"
#include "gdl/stratification.hpp"

namespace ruletick::games::checking {
namespace {

using gdl::lint::warning_at;

/// Whether the rule has a literal that asks `true` for a fluent of that name.
bool reads_fluent(const gdl::Rule& rule, gdl::SymbolId name) {
  return std::ranges::any_of(rule.body, [&](const gdl::Literal& literal) {
    return literal.has_relation() && literal.atom.relation == gdl::keyword::truth &&
           (literal.atom.arguments.front().kind == gdl::Pattern::Kind::variable ||
            literal.atom.arguments.front().term.functor() == name);
  });
}

/// Whether a `next` rule passes such a fluent on as it is.
bool has_frame_rule(const gdl::Program& program, gdl::SymbolId name) {
  return std::ranges::any_of(program.relations[gdl::keyword::next].rules, [&](gdl::RuleId id) {
    const gdl::Rule& rule = program.rules[id];
    const gdl::Pattern& head = rule.head.arguments.front();
    return (head.kind == gdl::Pattern::Kind::variable || head.term.functor() == name) &&
           std::ranges::any_of(rule.body, [&](const gdl::Literal& literal) {
             return literal.is_positive() && literal.atom.relation == gdl::keyword::truth &&
                    literal.atom.arguments == rule.head.arguments;
           });
  });
}

/// Like `(cell ?v1 ?v2)`.
std::string open_term(std::string name, std::size_t arity) {
  for (std::size_t i = 0; i < arity; ++i) name += fmt::format(" ?v{}", i + 1);
  return '(' + name + ')';
}

/// What to do about a lost compound fluent that has no frame rule.
std::string advice_on_lost(const Game& game, Term lost) {
  const gdl::Program& program = *game.program;
  const std::string name = game.terms().spelling(lost.functor());
  const std::size_t arity = lost.arguments().size();
  const bool is_made = std::ranges::any_of(program.relations[gdl::keyword::next].rules, [&](gdl::RuleId id) {
    const gdl::Pattern& head = program.rules[id].head.arguments.front();
    return head.kind == gdl::Pattern::Kind::variable || head.term.functor() == lost.functor();
  });
  // To keep a fluent that only names a role would freeze the turn.
  const bool is_turn = arity == 1 && std::ranges::count(game.roles, lost.arguments().front()) > 0;
  if (is_turn && is_made)
    return fmt::format("add a `next` rule that says what `{}` becomes in that move", name);
  std::string unmade = fmt::format("no `next` rule makes `{}`: add rules that say what it becomes", name);
  if (is_turn) return unmade;
  const std::string any = open_term(name, arity);
  if (!is_made)
    return fmt::format("{0}, or the frame rule `(<= (next {1}) (true {1}))` if it never changes", unmade,
                       any);
  return fmt::format(
      "add a frame rule that keeps it unless it changes, such as `(<= (next {0}) (true {0}) (not {1}))`, and "
      "rules that say which moves change it",
      any, open_term(gdl::lint::unused_name(game.terms(), "changes"), arity));
}

/// What the moves mention is likely meant to go, so that comes last.
State lost_fluents(const State& before, const State& after, const JointMove& moves) {
  absl::flat_hash_set<Term> mentioned;
  for (const Term move : moves) mentioned.insert(move.arguments().begin(), move.arguments().end());
  State lost = without(before, as_set(after));
  std::ranges::stable_sort(lost, {}, [&](Term fluent) {
    return std::ranges::count_if(fluent.arguments(), [&](Term part) { return mentioned.contains(part); });
  });
  return lost;
}

/// Whether some `legal` rule gives the role `noop`, or another plain move that no rule reacts to.
bool has_waiting_move(const Game& game, RoleId role) {
  const gdl::Program& program = *game.program;
  const auto is_asked = [&](const gdl::Pattern& move) {
    return std::ranges::any_of(program.rules, [&](const gdl::Rule& rule) {
      return std::ranges::any_of(rule.body, [&](const gdl::Literal& literal) {
        return literal.has_relation() && literal.atom.relation == gdl::keyword::does &&
               literal.atom.arguments.back() == move;
      });
    });
  };
  return std::ranges::any_of(program.relations[gdl::keyword::legal].rules, [&](gdl::RuleId id) {
    const gdl::Pattern& who = program.rules[id].head.arguments.front();
    const gdl::Pattern& move = program.rules[id].head.arguments.back();
    return (who.kind != gdl::Pattern::Kind::ground || who.term == game.roles[role]) &&
           move.kind == gdl::Pattern::Kind::ground && !move.term.is_compound() &&
           (absl::EqualsIgnoreCase(game.terms().text(move.term), "noop") || !is_asked(move));
  });
}

}  // namespace

std::vector<gdl::Span> Diagnosis::heads_of(gdl::RelationId keyword, std::optional<RoleId> role) const {
  std::vector<gdl::Span> heads;
  for (const gdl::RuleId id : game_->program->relations[keyword].rules) {
    const gdl::Atom& head = game_->program->rules[id].head;
    if (!role || head.arguments.front().kind != gdl::Pattern::Kind::ground ||
        head.arguments.front().term == game_->roles[*role])
      heads.push_back(head.span);
  }
  return heads;
}

gdl::Span Diagnosis::place_for(gdl::RelationId keyword, std::optional<RoleId> role) const {
  const std::vector<gdl::Span> heads = heads_of(keyword, role);
  if (!heads.empty()) return heads.front();
  return role ? place_for(keyword) : gdl::Span{.source = &game_->program->source()};
}

gdl::Note Diagnosis::route(const Moves& moves) {
  constexpr std::size_t at_each_end = 10;
  std::string text = moves.empty() ? "this is the initial state" : "these moves lead there";
  walker_->restart();
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (i < at_each_end || i + at_each_end >= moves.size() || moves.size() <= 3 * at_each_end) {
      text += fmt::format("\n{:7}. {}", i + 1, active_moves_text(*walker_, moves[i]));
    } else if (i == at_each_end) {
      text += "\n         ... (`--trace` saves them all)";
    }
    walker_->make(moves[i]);
  }
  return {text};
}

gdl::Note Diagnosis::state_note() const {
  return {"the state is " +
          (walker_->state().empty() ? "empty" : describe(game_->terms(), walker_->state()))};
}

gdl::Diagnostic Diagnosis::explain(const Symptom& symptom, const Moves& moves) {
  using Kind = Symptom::Kind;
  if (symptom.kind == Kind::flaw)
    return symptom.variant == index(Flaw::no_move) ? explain_stuck_role(symptom.role, moves)
                                                   : explain_goals(symptom.role, moves);
  if (symptom.kind == Kind::repetition || symptom.kind == Kind::no_end)
    return explain_endless_play(symptom, moves);
  const std::string term = game_->terms().text(symptom.term);
  gdl::Diagnostic warning;
  if (symptom.kind == Kind::counter) {
    warning = explain_counter(symptom.term);
  } else if (symptom.kind == Kind::base) {
    warning = warning_at(find_declaration(*draft_, "base")->head.span,
                         fmt::format("`base` does not list the fluent `{}`, which play reaches", term),
                         "add it; programs that rely on `base` lose the fluent");
  } else {
    warning = warning_at(find_declaration(*draft_, "input")->head.span,
                         fmt::format("`input` does not list the move `{}`, which is legal for `{}`", term,
                                     name_of(symptom.role)),
                         "add it; programs that rely on `input` miss the move");
  }
  warning.notes.push_back(route(moves));
  return warning;
}

gdl::Diagnostic Diagnosis::explain_stuck_role(RoleId role, const Moves& moves) {
  gdl::Diagnostic error =
      gdl::error_at(place_for(gdl::keyword::legal, role),
                    fmt::format("`{}` has no legal move, but the state is not terminal", name_of(role)));
  error.notes = {route(moves), state_note()};
  const bool others_move = std::ranges::any_of(walker_->appearance().choices, std::identity());
  const std::vector<gdl::Span> heads = heads_of(gdl::keyword::legal, role);
  if (heads.size() > 1)
    error.notes.push_back({"the `legal` rules for it are on " + gdl::lint::lines_text(heads)});
  error.help = others_move && !has_waiting_move(*game_, role)
                   ? fmt::format(
                         "every role moves at every step: give `{}` a move such as `noop` while it "
                         "waits, or end the game",
                         name_of(role))
                   : "make a move legal in this state, or end the game";
  add_lost_fluents(error, {gdl::keyword::legal, gdl::keyword::terminal}, moves);
  return error;
}

gdl::Diagnostic Diagnosis::explain_goals(RoleId role, const Moves& moves) {
  const gdl::Note way = route(moves);
  const std::vector<Term> values(walker_->goals(role).begin(), walker_->goals(role).end());
  const std::vector<gdl::Span> fired =
      probes_->fired_in(walker_->state(), gdl::keyword::goal, game_->roles[role]);
  gdl::Diagnostic error =
      gdl::error_at(fired.empty() ? place_for(gdl::keyword::goal, role) : fired.front(), {});
  for (const gdl::Span other : fired | std::views::drop(1) | std::views::take(3))
    error.notes.push_back({"this rule fires too", gdl::place_of(other)});
  error.notes.insert(error.notes.end(), {way, state_note()});
  const std::string listed = describe(game_->terms(), values);
  if (values.size() > 1) {
    error.message =
        fmt::format("`{}` has {} goal values ({}) in a terminal state", name_of(role), values.size(), listed);
    error.help = "make the goal rules exclude each other, for instance with `not`";
  } else if (values.size() == 1) {
    error.message = fmt::format("`{}` has the goal value `{}`, which is not a whole number from 0 to 100",
                                name_of(role), listed);
  } else {
    error.message = fmt::format("`{}` has no goal value in a terminal state", name_of(role));
    for (const gdl::Span ending :
         probes_->fired_in(walker_->state(), gdl::keyword::terminal) | std::views::take(1))
      error.notes.push_back({"this rule ends the match", gdl::place_of(ending)});
    if (const std::vector<gdl::Span> heads = heads_of(gdl::keyword::goal, role); heads.size() > 1)
      error.notes.push_back({"the `goal` rules for it are on " + gdl::lint::lines_text(heads)});
    error.help = "give each role a goal for each way in which the game can end";
    add_lost_fluents(error, {gdl::keyword::goal}, moves);
  }
  return error;
}

/// A forgotten frame rule shows only later, where a rule asks for what has gone.
void Diagnosis::add_lost_fluents(gdl::Diagnostic& error, const std::vector<gdl::RelationId>& askers,
                                 const Moves& moves) {
  const gdl::Program& program = *game_->program;
  const gdl::TermPool& terms = game_->terms();
  const std::vector<bool> needed = gdl::suppliers_of(program, askers);
  const auto count_like = [](const State& state, Term fluent) {
    return std::ranges::count(state, fluent.functor(), &Term::functor);
  };
  const State last = walker_->state();
  std::set<gdl::SymbolId> judged;
  walker_->restart();
  for (std::size_t step = 0; step < moves.size(); ++step) {
    const State before = as_set(walker_->state());
    walker_->make(moves[step]);
    for (const Term lost : lost_fluents(before, walker_->state(), moves[step])) {
      const gdl::SymbolId name = lost.functor();
      if (judged.contains(name) || count_like(walker_->state(), lost) >= count_like(before, lost) ||
          count_like(last, lost) >= count_like(game_->start, lost))
        continue;
      judged.insert(name);
      const bool is_asked = std::ranges::any_of(program.rules, [&](const gdl::Rule& rule) {
        return needed[index(rule.head.relation)] && reads_fluent(rule, name);
      });
      const bool is_kept = has_frame_rule(program, name);
      if (!is_asked || (is_kept && count_like(last, lost) > 0)) continue;
      error.notes.push_back({fmt::format("`{}` is lost in move {}: no `next` rule carries it over",
                                         terms.text(lost), step + 1)});
      const bool is_counter = std::ranges::any_of(
          watch_->counters(), [&](const Counter& c) { return c.start.functor() == name; });
      if (is_kept || is_counter || !lost.is_compound()) continue;
      error.help = advice_on_lost(*game_, lost);
    }
  }
}

gdl::Diagnostic Diagnosis::explain_endless_play(const Symptom& symptom, const Moves& moves) {
  std::string message =
      fmt::format("a random match has not ended after {} moves", fmt::group_digits(moves.size()));
  if (symptom.kind == Symptom::Kind::repetition) {
    message =
        fmt::format("play need not end: move {} returns to {}", moves.size(),
                    symptom.first_step == 0 ? "the initial state"
                                            : fmt::format("the state after move {}", symptom.first_step));
  }
  const std::string step = gdl::lint::unused_name(game_->terms(), "step");
  const std::string help = game_->terms().has_numbers()
                               ? fmt::format(
                                     "count the steps, and see that each role has a goal at the limit:\n"
                                     "         (init ({0} 0))\n"
                                     "         (<= (next ({0} (+ ?n 1))) (true ({0} ?n)) (< ?n 100))\n"
                                     "         (<= terminal (true ({0} 100)))",
                                     step)
                               : fmt::format(
                                     "count the steps, and see that each role has a goal at the limit:\n"
                                     "         (init ({0} 0))\n"
                                     "         (<= (next ({0} ?m)) (true ({0} ?n)) ({1} ?n ?m))\n"
                                     "         (<= terminal (true ({0} 100)))\n"
                                     "         ({1} 0 1) ({1} 1 2) ... ({1} 99 100)",
                                     step, gdl::lint::unused_name(game_->terms(), "one_later"));
  gdl::Diagnostic warning = warning_at(place_for(gdl::keyword::terminal), std::move(message), help);
  warning.notes.push_back(route(moves));
  for (const Counter& counter : watch_->counters()) {
    const std::optional<Term> now = counter.fluent_in(walker_->state());

    if (!now)
      warning.help = fmt::format("the counter `{}` has run out on the way; end the game before it does",
                                 game_->terms().spelling(counter.start.functor()));
  }
  return warning;
}

gdl::Diagnostic Diagnosis::explain_counter(Term last) const {
  const gdl::TermPool& terms = game_->terms();
  const Counter& counter = *std::ranges::find_if(
      watch_->counters(), [&](const Counter& c) { return c.fluent_in({last}).has_value(); });
  const std::string& table = game_->program->relations[counter.table->atom.relation].name;
  return warning_at(
      counter.table->atom.span,
      fmt::format("the counter `{}` runs out: `{}` does not lead on from {}, so `{}` vanishes",
                  terms.spelling(last.functor()), table, terms.text(last.arguments()[counter.position]),
                  terms.text(last)),
      fmt::format("add more `{}` facts, keep the last value with a rule of its own, or end the game there",
                  table));
}

}  // namespace ruletick::games::checking
