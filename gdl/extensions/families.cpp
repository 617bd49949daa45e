#include "gdl/extensions/families.hpp"

#include <algorithm>
#include <map>

#include <absl/strings/match.h>
#include <fmt/core.h>

namespace ruletick::gdl {
namespace {

std::string arguments_text(std::size_t count) {
  return fmt::format("{} argument{}", count, count == 1 ? "" : "s");
}

class Splitter {
 public:
  Splitter(Description& description, const TermPool& terms, Diagnostics& diagnostics)
      : description_(&description),
        families_(&description.declarations.families),
        terms_(&terms),
        diagnostics_(&diagnostics) {
    for (const FamilyId id : families_->ids()) ids_[lower_case((*families_)[id].name)] = id;
  }

  void run() {
    // Heads first, so that it is a body that gets the blame for another number of arguments.
    for (Clause& clause : description_->clauses) split(clause.head);
    for (Clause& clause : description_->clauses) {
      for_each_literal(clause.body, [&](Literal& literal) {
        if (literal.has_relation()) split(literal.atom);
      });
    }
    for (const FamilyId id : families_->ids()) {
      const Family& family = (*families_)[id];
      if (!first_uses_.contains(id))
        report(family.span, fmt::format("no rule mentions the fluent `{}`", family.name));
    }
  }

 private:
  void report(Span span, std::string message, std::string help = {}) {
    diagnostics_->push_back(error_at(span, std::move(message), std::move(help)));
  }

  void split(Atom& atom) {
    if (atom.relation != keyword::init && atom.relation != keyword::truth && atom.relation != keyword::next)
      return;
    const Pattern fluent = atom.arguments.front();
    if (fluent.kind == Pattern::Kind::variable || fluent.is_number()) {
      report(fluent.span, "a simulation's fluent must start with its name",
             "write it as `(NAME ARGUMENT...)`");
      return;
    }
    const std::string& name = terms_->spelling(fluent.term.functor());
    const auto [entry, is_new] = ids_.try_emplace(lower_case(name), families_->next_id());
    if (is_new) families_->add({.name = name, .span = fluent.span});
    Family& family = (*families_)[entry->second];
    atom.arguments = fluent.parts();
    const auto [first_use, is_first] = first_uses_.try_emplace(entry->second, fluent.span);
    if (is_first) add_relations(family, atom, fluent.span);
    if (const std::size_t arity = description_->relations[family.now].arity; arity != atom.arguments.size()) {
      report(fluent.span, fmt::format("the fluent `{}` has {}, not {}", name, arguments_text(arity),
                                      atom.arguments.size()));
      diagnostics_->back().notes.push_back({"as it has here", place_of(first_use->second)});
    }
    if (atom.relation == keyword::truth) {
      atom.relation = family.now;
    } else {
      atom.relation = atom.relation == keyword::init ? family.init : family.next;
    }
  }

  void add_relations(Family& family, const Atom& atom, Span span) {
    const std::size_t arity = atom.arguments.size();
    if (family.kind == Family::Kind::cells && arity < 2)
      report(span, fmt::format("`{}` is on the grid, so its first two arguments are x and y", family.name));
    if (family.kind == Family::Kind::agents && arity < 1)
      report(span, fmt::format("`{}` is an agent, so its first argument is its identity", family.name));
    // A pattern file can fill the grid.
    if (family.kind != Family::Kind::cells && atom.relation == keyword::truth)
      report(span, fmt::format("no `init` or `next` rule makes the fluent `{}`", family.name));
    auto& relations = description_->relations;
    family.init = relations.add({.name = family.name, .arity = arity});
    family.now = relations.add({.name = family.name, .arity = arity, .is_given = true});
    family.next = relations.add({.name = family.name, .arity = arity});
  }

  Description* description_;
  IdVector<FamilyId, Family>* families_;
  const TermPool* terms_;
  Diagnostics* diagnostics_;
  std::map<std::string, FamilyId> ids_;
  std::map<FamilyId, Span> first_uses_;
};

void find_cell(Description& description, Diagnostics& diagnostics) {
  Declarations& declared = description.declarations;
  if (!declared.grid) return;
  for (const RelationId id : description.relations.ids()) {
    Relation& relation = description.relations[id];
    if (relation.arity != 2 || lower_case(relation.name) != "cell") continue;
    declared.cell = id;
    relation.is_given = !declared.has_finite_grid();
  }
  for (const Clause& clause : description.clauses) {
    if (clause.head.relation == declared.cell)
      diagnostics.push_back(
          error_at(clause.head.span, "`cell` is the grid's points, so no rule can define it"));
  }
}

}  // namespace

void check_relations_exist(Description& description, Diagnostics& diagnostics) {
  find_cell(description, diagnostics);
  const auto& relations = description.relations;
  IdVector<RelationId, const Atom*> definitions(relations.size(), nullptr);
  for (const Clause& clause : description.clauses | std::views::reverse)
    definitions[clause.head.relation] = &clause.head;
  for (const Clause& clause : description.clauses) {
    for_each_literal(clause.body, [&](const Literal& literal) {
      const RelationId id = literal.atom.relation;
      const Relation& relation = relations[id];
      if (!literal.has_relation() || index(id) < keyword::count || definitions[id] != nullptr ||
          relation.is_helper || relation.is_given || id == description.declarations.cell)
        return;
      const auto namesake = std::ranges::find_if(definitions, [&](const Atom* head) {
        return head != nullptr && absl::EqualsIgnoreCase(relations[head->relation].name, relation.name);
      });
      if (namesake == definitions.end()) {
        diagnostics.push_back(error_at(literal.atom.span, fmt::format("no rule defines `{}`", relation.name),
                                       "check its spelling; a fluent is asked for with `(true ...)`"));
        return;
      }
      diagnostics.push_back(error_at(
          literal.atom.span, fmt::format("`{}` takes {}, not {}", relation.name,
                                         arguments_text((*namesake)->arguments.size()), relation.arity)));
      diagnostics.back().notes.push_back({"it is defined here", place_of((*namesake)->span)});
    });
  }
}

void split_into_families(Description& description, const TermPool& terms, Diagnostics& diagnostics) {
  Splitter(description, terms, diagnostics).run();
}

}  // namespace ruletick::gdl
