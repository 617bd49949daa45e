#include "gdl/lint/lint.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "gdl/lint/passes.hpp"
#include "gdl/lint/spelling.hpp"
#include "gdl/stratification.hpp"

namespace ruletick::gdl::lint {
namespace {

/// Turns `(not (true (card ?c)))` into `(<= any_card (true (card ?c)))` and `(not any_card)`.
std::string helper_for(const Draft& draft, const Atom& negated, const VariableSet& bound) {
  const Pattern& last = negated.arguments.back();
  const bool is_wrapped = index(negated.relation) < keyword::count && last.kind == Pattern::Kind::compound;
  std::string head = unused_name(draft.terms, "any_" + (is_wrapped ? draft.terms.spelling(last.term.functor())
                                                                   : draft.name(negated.relation)));
  VariableSet wanted = bound;
  for_each_variable(negated.arguments, [&](const Pattern& use) {
    if (wanted[use.variable]) head.append(" ").append(use.span.text());
    wanted[use.variable] = false;
  });
  if (wanted != bound) head = '(' + head + ')';
  return fmt::format("to say that there is none, add the helper `(<= {0} {1})` and write `(not {0})` here",
                     head, one_line(negated.span));
}

/// Of a word in the clause that was meant to bind the variable, if there is one.
std::string slip_for(const Draft& draft, const Clause& clause, const Pattern& use, const VariableSet& bound) {
  const std::string name = lower_case(use.span.text());
  std::string help;
  for_each_pattern(clause, [&](const Pattern& other) {
    const std::string_view word = other.span.text();
    if (other.kind == Pattern::Kind::variable && bound[other.variable] && is_slip_for(name, word))
      help = fmt::format("did you mean `{}`?", word);
    if (other.kind == Pattern::Kind::ground &&
        '?' + lower_case(draft.terms.spelling(other.term.functor())) == name)
      help = fmt::format("the rule has a constant `{0}`; did you mean `?{0}` there?", word);
  });
  return help;
}

/// If the error is that no rule has some keyword for its head, points to a head that misspells it.
void suggest_keyword(const Draft& draft, Diagnostic& error) {
  constexpr std::array lacks{std::pair{"the game has no role", keyword::role},
                             std::pair{"no rule makes a move legal", keyword::legal},
                             std::pair{"no rule ends the game", keyword::terminal},
                             std::pair{"no rule gives a goal value", keyword::goal}};
  for (const auto& [message, wanted] : lacks) {
    if (error.message != message) continue;
    const std::array<std::string_view, 1> meant{draft.name(wanted)};
    for (const Clause& clause : draft.description.clauses) {
      const std::string& name = draft.name(clause.head.relation);
      if (draft.in_play[clause.head.relation] || nearest_name(name, meant).empty()) continue;
      error.place = place_of(clause.head.span);
      error.help = fmt::format("no rule asks for `{}`; did you mean `{}`?", name, meant.front());
      return;
    }
  }
}

}  // namespace

void find_changing_declarations(const Draft& draft, Warnings& warnings) {
  const Dependencies graph(draft.description);
  const std::size_t count = draft.description.relations.size();
  for (const RelationId declared : draft.description.relations.ids()) {
    if (!draft.is_declaration(declared) || draft.in_play[declared]) continue;
    const auto root = static_cast<std::uint32_t>(declared);
    const std::vector<bool> suppliers = reachable(count, graph.edges, {root});
    const RelationId target = suppliers[index(keyword::truth)] ? keyword::truth : keyword::does;
    if (!suppliers[index(target)]) continue;
    const std::vector<std::size_t> path = shortest_path(count, graph.edges, root, index(target));
    std::string chain = draft.name(declared);
    std::vector<Note> notes;
    for (const std::size_t step : path) {
      const Atom& atom = graph.literals[step]->atom;
      chain += " -> " + draft.name(atom.relation);
      if (step == path.front()) continue;
      notes.push_back({fmt::format("`{}` depends on `{}` here",
                                   draft.name(graph.clauses[step]->head.relation), draft.name(atom.relation)),
                       place_of(atom.span)});
    }
    notes.push_back(
        {fmt::format("play does not use `{}`, but programs that do will miss {}", draft.name(declared),
                     draft.is_named(declared, "base") ? "fluents" : "moves")});
    warnings
        .add(Warnings::Kind::declaration, graph.literals[path.front()]->atom.span,
             fmt::format("`{}` must not depend on `{}`: {}", draft.name(declared), draft.name(target), chain),
             "list all that is ever possible, from facts that never change")
        .notes = std::move(notes);
  }
}

Warnings find_warnings(const Draft& draft) {
  Warnings warnings;
  if (!draft.is_plain) {
    find_misspelt_variables(draft, warnings);
    return warnings;
  }
  const Domains domains(draft);
  find_forgotten_marks(draft, domains, warnings);
  find_wrong_names(draft, domains, warnings);
  find_dead_rules(draft, domains, warnings);
  find_misspelt_variables(draft, warnings);
  find_unjoined_variables(draft, domains, warnings);
  find_changing_declarations(draft, warnings);
  find_unportable_rules(draft, domains, warnings);
  return warnings;
}

void suggest_repairs(const Draft& draft, Diagnostics& errors) {
  std::map<std::pair<std::size_t, std::size_t>, Diagnostic*> unbound;
  for (Diagnostic& error : errors) {
    suggest_keyword(draft, error);
    if (error.message.ends_with("is never bound")) unbound[{error.place.line, error.place.column}] = &error;
  }
  if (unbound.empty()) return;
  for (const Clause& clause : draft.description.clauses) {
    VariableSet bound(clause.variables.size());
    add_certain_variables(clause.body, &Literal::supplies, bound);
    const IdVector<VariableId, std::size_t> uses = count_uses(clause);
    const auto advise = [&](const Atom& atom, bool is_negated) {
      IdVector<VariableId, std::size_t> elsewhere = uses;
      for_each_variable(atom.arguments, [&](const Pattern& use) { --elsewhere[use.variable]; });
      for_each_variable(atom.arguments, [&](const Pattern& use) {
        if (bound[use.variable]) return;
        const Place place = place_of(use.span);
        const auto error = unbound.find({place.line, place.column});
        if (error == unbound.end()) return;
        std::string help = slip_for(draft, clause, use, bound);
        if (help.empty() && is_negated && elsewhere[use.variable] == 0) help = helper_for(draft, atom, bound);
        if (!help.empty()) error->second->help = std::move(help);
      });
    };
    advise(clause.head, false);
    for_each_literal(clause.body, [&](const Literal& literal) {
      advise(literal.atom, literal.kind == Literal::Kind::negative);
    });
  }
}

std::string unused_name(const TermPool& terms, const std::string& stem) {
  std::string name = stem;
  for (int number = 2; terms.find(name); ++number) name = stem + std::to_string(number);
  return name;
}

}  // namespace ruletick::gdl::lint
