#include "gdl/stratification.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

namespace ruletick::gdl {
namespace {

Edge edge(RelationId from, RelationId to) { return {index(from), index(to)}; }

std::vector<Edge> edges_of(const Program& program) {
  std::vector<Edge> edges;
  for (const Rule& rule : program.rules) {
    for (const Literal& literal : rule.body) {
      if (literal.has_relation()) edges.push_back(edge(rule.head.relation, literal.atom.relation));
    }
  }
  return edges;
}

std::vector<std::uint32_t> vertices_of(const std::vector<RelationId>& relations) {
  std::vector<std::uint32_t> vertices(relations.size());
  std::ranges::transform(relations, vertices.begin(), index<RelationId>);
  return vertices;
}

bool may_match(const Pattern& pattern, Term term) {
  if (pattern.kind == Pattern::Kind::variable) return true;
  if (pattern.kind == Pattern::Kind::ground) return pattern.term == term;
  return pattern.term.functor() == term.functor() &&
         std::ranges::equal(pattern.arguments, term.arguments(), may_match);
}

/// False only if constants or functors rule it out; repeated variables are not followed.
bool may_unify(std::span<const Pattern> a, std::span<const Pattern> b) {
  return std::ranges::equal(a, b, [](const Pattern& x, const Pattern& y) {
    if (x.kind == Pattern::Kind::variable || y.kind == Pattern::Kind::variable) return true;
    if (x.kind == Pattern::Kind::ground) return may_match(y, x.term);
    if (y.kind == Pattern::Kind::ground) return may_match(x, y.term);
    return x.term == y.term && may_unify(x.arguments, y.arguments);
  });
}

/// The clauses of some relations whose names form a cycle through negation, and which can feed which.
class Knot {
 public:
  Knot(Description& description, std::vector<std::size_t> members)
      : description_(&description), members_(std::move(members)) {
    for (std::uint32_t i = 0; i < members_.size(); ++i) {
      defining_[clause(i).head.relation].push_back(i);
      has_helpers_ |= description.relations[clause(i).head.relation].is_helper;
    }
    for (std::uint32_t user = 0; user < members_.size(); ++user) {
      for_each_literal(clause(user).body, [&](const Literal& literal) {
        for (const std::uint32_t supplier : suppliers(literal)) {
          edges_.emplace_back(user, supplier);
          literals_.push_back(&literal);
        }
      });
    }
  }

  /// One error for each set of clauses that depend on each other through negation.
  [[nodiscard]] Diagnostics cycles() const {
    const std::vector<std::uint32_t> components = strong_components(members_.size(), edges_);
    Diagnostics errors;
    std::set<std::uint32_t> reported;
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      const auto [user, supplier] = edges_[i];
      if (literals_[i]->is_positive() || components[user] != components[supplier]) continue;
      if (reported.insert(components[user]).second) errors.push_back(spell_out(i));
    }
    return errors;
  }

  void split() {
    std::vector<RelationId> parts;
    parts.reserve(members_.size());
    for (std::uint32_t i = 0; i < members_.size(); ++i) parts.push_back(add_part(clause(i).head.relation));
    std::vector<Clause> unions;
    const auto include = [&](RelationId whole, std::uint32_t i) {
      const std::size_t arity = clause(i).head.arguments.size();
      Clause& copy = unions.emplace_back();
      for (std::size_t k = 0; k < arity; ++k) copy.variables.push_back(fmt::format("?{}", k));
      const std::vector<VariableId> all = members(VariableSet(arity, true));
      copy.head = atom_over(whole, all);
      copy.head.span = clause(i).head.span;
      copy.body.parts.push_back(Formula::of({.atom = atom_over(parts[i], all)}));
    };
    for (std::uint32_t user = 0; user < members_.size(); ++user) {
      for_each_literal(clause(user).body, [&](Literal& literal) {
        if (!literal.has_relation() || !defining_.contains(literal.atom.relation)) return;
        const RelationId whole = add_part(literal.atom.relation);
        for (const std::uint32_t supplier : suppliers(literal)) include(whole, supplier);
        literal.atom.relation = whole;
      });
    }
    for (std::uint32_t i = 0; i < members_.size(); ++i)
      include(std::exchange(clause(i).head.relation, parts[i]), i);
    std::ranges::move(unions, std::back_inserter(description_->clauses));
  }

 private:
  [[nodiscard]] Clause& clause(std::uint32_t member) const { return description_->clauses[members_[member]]; }
  [[nodiscard]] const std::string& name(const Atom& atom) const {
    return description_->relations[atom.relation].name;
  }

  [[nodiscard]] std::vector<std::uint32_t> suppliers(const Literal& literal) const {
    const auto entry = defining_.find(literal.atom.relation);
    if (!literal.has_relation() || entry == defining_.end()) return {};
    std::vector<std::uint32_t> result = entry->second;
    std::erase_if(result, [&](std::uint32_t i) {
      return !has_helpers_ && !may_unify(literal.atom.arguments, clause(i).head.arguments);
    });
    return result;
  }

  RelationId add_part(RelationId whole) {
    auto& relations = description_->relations;
    return relations.add({.name = fmt::format("{}#{}", relations[whole].name, relations.size()),
                          .arity = relations[whole].arity});
  }

  [[nodiscard]] Diagnostic spell_out(std::size_t negation) const {
    const auto [user, supplier] = edges_[negation];
    const Atom& negated = literals_[negation]->atom;
    const bool folds = literals_[negation]->kind == Literal::Kind::fold;
    std::string cycle =
        fmt::format("{} -> {}{}", name(clause(user).head), folds ? "" : "not ", name(negated));
    Diagnostic error = error_at(negated.span, {},
                                fmt::format("a fact can be {} only once it is settled; break the cycle",
                                            folds ? "aggregated" : "negated"));
    for (const std::size_t step : shortest_path(members_.size(), edges_, supplier, user)) {
      const Literal& literal = *literals_[step];
      const char* sign = literal.kind == Literal::Kind::negative ? "not " : "";
      cycle += fmt::format(" -> {}{}", sign, name(literal.atom));
      error.notes.push_back({fmt::format("`{}` depends on `{}{}` here", name(clause(edges_[step].first).head),
                                         sign, name(literal.atom)),
                             place_of(literal.atom.span)});
    }
    error.message = fmt::format("`{}` depends on {}: {}", name(clause(user).head),
                                folds ? "an aggregate over itself" : "its own negation", cycle);
    return error;
  }

  Description* description_;
  std::vector<std::size_t> members_;  ///< Positions among the description's clauses.
  std::map<RelationId, std::vector<std::uint32_t>> defining_;
  bool has_helpers_ = false;  ///< They cannot be split, so then names alone decide.
  std::vector<Edge> edges_;
  std::vector<const Literal*> literals_;  ///< Of each edge.
};

}  // namespace

Dependencies::Dependencies(const Description& description) {
  for (const Clause& clause : description.clauses) {
    for_each_literal(clause.body, [&](const Literal& literal) {
      if (!literal.has_relation()) return;
      edges.push_back(edge(clause.head.relation, literal.atom.relation));
      clauses.push_back(&clause);
      literals.push_back(&literal);
    });
  }
  components = strong_components(description.relations.size(), edges);
}

void break_negation_cycles(Description& description, Diagnostics& diagnostics) {
  const Dependencies graph(description);
  std::map<std::uint32_t, std::vector<std::size_t>> knots;
  for (std::size_t i = 0; i < graph.edges.size(); ++i) {
    const auto [user, supplier] = graph.edges[i];
    if (!graph.literals[i]->is_positive() && graph.components[user] == graph.components[supplier]) {
      knots.try_emplace(graph.components[user]);
    }
  }
  for (std::size_t i = 0; i < description.clauses.size(); ++i) {
    const auto knot = knots.find(graph.components[index(description.clauses[i].head.relation)]);
    if (knot != knots.end()) knot->second.push_back(i);
  }
  for (auto& [component, members] : knots) {
    Knot knot(description, std::move(members));
    const Diagnostics errors = knot.cycles();
    if (errors.empty()) knot.split();
    diagnostics.insert(diagnostics.end(), errors.begin(), errors.end());
  }
}

std::vector<bool> users_of(const Program& program, const std::vector<RelationId>& relations) {
  std::vector<Edge> edges = edges_of(program);
  for (Edge& each : edges) std::swap(each.first, each.second);
  return reachable(program.relations.size(), edges, vertices_of(relations));
}

std::vector<bool> suppliers_of(const Program& program, const std::vector<RelationId>& relations) {
  return reachable(program.relations.size(), edges_of(program), vertices_of(relations));
}

void stratify(Program& program) {
  std::vector<Edge> edges = edges_of(program);
  for (Relation& relation : program.relations) relation.rules.clear();
  for (const RuleId id : program.rules.ids())
    program.relations[program.rules[id].head.relation].rules.push_back(id);
  const std::vector<std::uint32_t> components = strong_components(program.relations.size(), edges);
  program.strata.assign(std::ranges::max(components) + 1, {});
  for (const RelationId id : program.relations.ids()) {
    program.relations[id].stratum = StratumId{components[index(id)]};
    program.strata[program.relations[id].stratum].relations.push_back(id);
  }

  IdVector<StratumId, Level> levels(program.strata.size(), Level::constant);
  IdVector<StratumId, std::size_t> depths(program.strata.size(), 0);
  levels[program.relations[keyword::truth].stratum] = Level::state;
  levels[program.relations[keyword::does].stratum] = Level::move;
  for (const Relation& relation : program.relations) {
    if (relation.is_given) levels[relation.stratum] = Level::state;
  }
  std::ranges::sort(edges, {}, [&](Edge e) { return components[e.first]; });
  for (const auto& [from, to] : edges) {
    const StratumId user{components[from]};
    const StratumId supplier{components[to]};
    if (user == supplier) {
      program.strata[user].recursive = true;
      continue;
    }
    levels[user] = std::max(levels[user], levels[supplier]);
    depths[user] = std::max(depths[user], depths[supplier] + 1);
    if (depths[user] > max_dependency_depth) {
      const Span head = program.rules[program.relations[RelationId{from}].rules.front()].head.span;
      throw InputError(
          error_at(head, fmt::format("this rests on a chain of relations longer than the limit of {}",
                                     max_dependency_depth)));
    }
  }
  for (Relation& relation : program.relations) relation.level = levels[relation.stratum];
}

}  // namespace ruletick::gdl
