#pragma once

#include <map>

#include "gdl/parser.hpp"
#include "reasoner/explain/goal.hpp"

namespace ruletick::reasoner {

/// A literal or a head as its author typed it. One may have become several literals of the program.
struct Phrase {
  const gdl::Expression* expression = nullptr;
  bool is_negated = false;
  bool is_head = false;

  /// With single spaces, and with the values of the instance's variables if there is one.
  [[nodiscard]] std::string text(const gdl::TermPool& terms, const Instance* instance = nullptr) const;
};

/// Finds the author's words for the program's rules, which have lost their `or`s and gained computations.
class Wording {
 public:
  /// The program must outlive it.
  explicit Wording(const gdl::Program& program) : program_(&program) {}

  /// Its expression is null if no sentence stands for the rule.
  Phrase head_of(const gdl::Rule& rule);
  /// A phrase for each literal of the body.
  std::vector<Phrase> body_of(const gdl::Rule& rule);

 private:
  const gdl::Expression* sentence_of(const gdl::Rule& rule);
  /// The smallest part of the sentence that is a literal or a connective, and holds the span.
  [[nodiscard]] Phrase phrase_at(const gdl::Expression& sentence, gdl::Span span) const;
  [[nodiscard]] gdl::Span span_of(const gdl::Literal& literal, const gdl::Rule& rule) const;

  const gdl::Program* program_;
  std::map<const gdl::Source*, std::vector<gdl::Expression>> sentences_;
};

/// Whether the relation stands for an `or` that was too large to multiply out.
bool is_choice(const gdl::Relation& relation);

/// A fact as KIF, under the name that its author gave the relation.
std::string fact_words(const gdl::Program& program, gdl::RelationId relation,
                       std::span<const gdl::Term> columns);

}  // namespace ruletick::reasoner
