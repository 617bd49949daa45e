#pragma once

#include <memory>
#include <vector>

#include "gdl/clause.hpp"

namespace ruletick::gdl::lint {

/// A rule file as its author wrote it. Unlike a program it keeps `or`, the order of each body, `base` and
/// `input`, and no compound is folded into a ground pattern, so every word has its span.
///
/// Its symbols have the numbers that `load_program` gives them.
struct Draft {
  explicit Draft(std::shared_ptr<const Source> source);

  [[nodiscard]] const std::string& name(RelationId relation) const {
    return description.relations[relation].name;
  }
  [[nodiscard]] bool is_named(RelationId relation, std::string_view word) const;
  /// Whether it is `base` or `input`, which only describe the game to other programs.
  [[nodiscard]] bool is_declaration(RelationId relation) const;

  std::vector<Expression> sentences;
  bool is_plain = false;  ///< It is all plain GDL of the right shape. If not, there are no clauses.
  TermPool terms;
  Description description;
  IdVector<RelationId, std::vector<const Clause*>> definitions;
  IdVector<RelationId, bool> in_play;  ///< Some keyword rests on it.
  std::vector<const Clause*> used;     ///< The clauses of those relations, and of `base` and `input`.
};

/// Calls `visit` with each pattern and each part of one.
template <class Visit>
void for_each_pattern(std::span<const Pattern> patterns, const Visit& visit) {
  for (const Pattern& pattern : patterns) {
    visit(pattern);
    for_each_pattern(pattern.arguments, visit);
  }
}

template <class Visit>
void for_each_pattern(const Clause& clause, const Visit& visit) {
  for_each_pattern(clause.head.arguments, visit);
  for_each_literal(clause.body,
                   [&](const Literal& literal) { for_each_pattern(literal.atom.arguments, visit); });
}

/// The literals that must hold whichever branch of an `or` does.
std::vector<const Literal*> conjuncts(const Formula& formula);

/// How often each of its variables is written.
IdVector<VariableId, std::size_t> count_uses(const Clause& clause);

/// A term of another reading of the same file, in this pool.
Term copy_term(Term term, const TermPool& terms);

/// The span's KIF on one line, with single spaces and no comments.
std::string one_line(Span span);

}  // namespace ruletick::gdl::lint
