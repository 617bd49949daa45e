#include "gdl/observer.hpp"

#include <algorithm>
#include <map>

#include <absl/strings/match.h>
#include <fmt/core.h>

namespace ruletick::gdl {
namespace {

/// As they are written: a vector is one.
std::size_t argument_count(const Relation& relation) {
  return relation.dimensions.empty() ? relation.arity : relation.dimensions.size();
}

class Linker {
 public:
  Linker(Description& description, const TermPool& terms, const Program& subject, Diagnostics& diagnostics)
      : description_(&description), terms_(&terms), subject_(&subject), diagnostics_(&diagnostics) {}

  Observer run(std::span<const std::string_view> outputs) && {
    auto& relations = description_->relations;
    IdVector<RelationId, bool> is_defined(relations.size());
    for (Clause& clause : description_->clauses) {
      RelationId& head = clause.head.relation;
      if (index(head) < keyword::count) {
        report(clause.head.span,
               fmt::format("only {} can define `{}`", subject_name(), relations[head].name));
      } else if (std::ranges::count(outputs, lower_case(relations[head].name)) > 0) {
        head = result_.outputs.emplace_back(relations.add(relations[head]));
      } else {
        is_defined[head] = true;
      }
    }
    for (Clause& clause : description_->clauses) {
      for_each_literal(clause.body, [&](Literal& literal) {
        const RelationId id = literal.atom.relation;
        if (literal.has_relation() && !is_defined[id] && !relations[id].is_helper && !relations[id].is_given)
          link(literal.atom);
      });
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::string subject_name() const { return subject_->source().name(); }
  void report(Span span, std::string message, std::string help = {}) {
    diagnostics_->push_back(error_at(span, std::move(message), std::move(help)));
  }

  void link(Atom& atom) {
    const Relation asked = description_->relations[atom.relation];
    const bool is_former = lower_case(asked.name) == "was" && asked.arity == 1;
    if (is_former || atom.relation == keyword::truth) {
      link_fluent(atom, is_former);
    } else if (atom.relation == keyword::init || atom.relation == keyword::next) {
      report(atom.span, fmt::format("`{}` cannot be observed", asked.name), "`true` asks about the state");
    } else if (const std::optional<RelationId> theirs = find_relation(asked)) {
      import(atom, *theirs, false);
    } else {
      report(atom.span,
             fmt::format("neither this file nor {} defines `{}` with {} argument{}", subject_name(),
                         asked.name, asked.arity, asked.arity == 1 ? "" : "s"),
             "check its spelling; a fluent is asked for with `(true ...)`");
    }
  }

  [[nodiscard]] std::optional<RelationId> find_relation(const Relation& asked) const {
    const Declarations& declared = subject_->declarations;
    for (const RelationId id : subject_->relations.ids()) {
      const Relation& relation = subject_->relations[id];
      const bool is_state = std::ranges::any_of(
          declared.families, [&](const Family& f) { return id == f.init || id == f.now || id == f.next; });
      const bool has_facts = index(id) < keyword::count || !relation.rules.empty() || id == declared.cell;
      if (has_facts && !is_state && !relation.is_helper && argument_count(relation) == asked.arity &&
          absl::EqualsIgnoreCase(relation.name, asked.name))
        return id;
    }
    return std::nullopt;
  }

  /// A game's fluent stays one term, and a simulation's becomes a row of its family.
  void link_fluent(Atom& atom, bool is_former) {
    const Pattern fluent = atom.arguments.front();
    const bool is_simulation = subject_->declarations.is_simulation;
    if (is_former && is_simulation) {
      report(atom.span, "`was` is for games: a simulation keeps no earlier state");
      return;
    }
    if (fluent.kind == Pattern::Kind::variable && !is_simulation) {
      import(atom, keyword::truth, is_former);
      return;
    }
    if (fluent.kind == Pattern::Kind::variable || fluent.is_number()) {
      report(fluent.span, "a fluent must start with its name", "write it as `(NAME ARGUMENT...)`");
      return;
    }
    const std::string& name = terms_->spelling(fluent.term.functor());
    const std::vector<Pattern> parts = fluent.parts();
    const auto& families = subject_->declarations.families;
    const auto family = std::ranges::find_if(families, [&](const Family& f) {
      return absl::EqualsIgnoreCase(f.name, name) &&
             argument_count(subject_->relations[f.now]) == parts.size();
    });
    const std::optional<SymbolId> symbol = subject_->terms->find(name);
    if (family != families.end()) {
      atom.arguments = parts;
      import(atom, family->now, false);
    } else if (symbol && has_fluent(*subject_, *symbol, parts.size())) {
      import(atom, keyword::truth, is_former);
    } else {
      report(fluent.span, fmt::format("{} has no fluent `{}` with {} argument{}", subject_name(), name,
                                      parts.size(), parts.size() == 1 ? "" : "s"));
    }
  }

  void import(Atom& atom, RelationId theirs, bool is_former) {
    auto& relations = description_->relations;
    const auto [entry, is_new] = imported_.try_emplace({theirs, is_former}, relations.next_id());
    atom.relation = entry->second;
    if (!is_new) return;
    const Relation& original = subject_->relations[theirs];
    Relation relation{.name = original.name,
                      .arity = argument_count(original),
                      .is_given = true,
                      .dimensions = original.dimensions,
                      .numeric = original.numeric};
    relation.dimensions.resize(relation.arity);
    relation.numeric.resize(original.arity);
    result_.imports.push_back({relations.add(std::move(relation)), theirs, is_former});
  }

  Description* description_;
  const TermPool* terms_;
  const Program* subject_;
  Diagnostics* diagnostics_;
  std::map<std::pair<RelationId, bool>, RelationId> imported_;
  Observer result_;
};

}  // namespace

std::string parameters_as_kif(const Program& subject) {
  std::string text;
  for (const Parameter& parameter : subject.declarations.parameters)
    text += fmt::format("(define {} {})\n", parameter.name, subject.terms->text(parameter.value));
  return text;
}

Observer link_to_subject(Description& description, const TermPool& terms, const Program& subject,
                         std::span<const std::string_view> outputs, Diagnostics& diagnostics) {
  Declarations& declared = description.declarations;
  if (declared.grid || !declared.families.empty() || !declared.pattern.empty() || declared.ticks_per_second) {
    diagnostics.push_back(error_at(
        {.source = description.sources.front().get()},
        fmt::format("only {} can declare a grid, agents, a pattern or a pace", subject.source().name())));
  }
  return Linker(description, terms, subject, diagnostics).run(outputs);
}

}  // namespace ruletick::gdl
