#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gdl/clause_reader.hpp"
#include "gdl/extensions/emitter.hpp"

namespace ruletick::gdl {

/// Reads the sentences of a file that uses the extensions.
///
/// An expression becomes `evaluate` literals beside the literal that holds it. An aggregate, an `if` and a
/// `member` each become a helper relation, whose inputs are the variables that it shares with its rule:
///
///     (<= (busy ?x) (node ?x) (count ?n (edge ?x ?y)) (> ?n 2))
///     (<= (busy ?x) (node ?x) (fold add (count ?x ?n)) (< 2 ?n))       (<= (count ?x 1 ?y) (edge ?x ?y))
class ExtendedReader final : public ClauseReader {
 public:
  /// What an expression stands for, if it is one of the caller's.
  using Meaning = std::function<std::optional<Pattern>(const Expression&, const Emitter&)>;

  ExtendedReader(TermPool& terms, Description& description, bool is_simulation);

  void read(const Expression& sentence) override;

  /// From now on, the name stands for `body`, with its arguments in place of the `variables`.
  void define(const Expression& name, std::span<const Expression> variables, const Expression& body);
  /// The value of an expression that needs no rule. Throws InputError.
  Term constant(const Expression& expression);
  [[nodiscard]] std::optional<RelationId> chance() const { return chance_; }

  /// From now on, these come before the language's own functions.
  void add_functions(Meaning functions) { functions_ = std::move(functions); }
  /// Adds a clause that no sentence spells out: `write` emits its body, and returns its head.
  void add_clause(Span span, const std::function<Atom(const Emitter&)>& write);
  /// Emits an expression into the clause in hand. `words` come before all other meanings.
  Pattern value_of(const Expression& expression, const Meaning& words);
  Pattern value_of(const Expression& expression) { return pattern(expression); }

 private:
  struct Definition {
    std::span<const Expression> variables;
    const Expression* body;
    bool expanding = false;
  };
  /// A helper relation's clauses, before its inputs are known.
  struct Helper {
    std::vector<Clause> clauses;
    bool is_folded = false;
  };

  Atom head(const Expression& expression) override;
  Formula formula(const Expression& expression, bool negated) override;
  Pattern pattern(const Expression& expression) override;

  Emitter emitter(const Expression& expression) { return {&names_, &pending_, expression.span}; }
  /// The conjunction of what `read` returns and of all that it emits.
  Formula with_computations(const std::function<Formula()>& read);
  Formula extended_formula(const Expression& expression, bool negated);
  void compare(const Expression& expression, bool negated);
  void equate(const Expression& expression);
  void aggregate(const Expression& expression);
  Formula membership(const Expression& expression, bool negated);
  Pattern application_of(const Expression& expression);
  Pattern expand(const Expression& expression, Definition& definition);
  Pattern conditional(const Expression& expression);
  Pattern random(const Expression& expression);
  Atom add_helper(const Expression& expression, Helper helper, std::vector<Pattern> results);
  void add_mentioned_below(const Clause& clause, VariableSet& set) const;
  void add(const std::function<Clause()>& read);
  void finish(Clause clause);

  bool is_simulation_;
  std::optional<RelationId> chance_;
  std::map<std::string, Definition> definitions_;
  const std::map<std::string, Pattern>* arguments_ = nullptr;  ///< Of the definition being expanded.
  Meaning functions_;
  std::size_t expansions_ = 0;
  std::size_t depth_ = 0;
  std::vector<Literal> pending_;
  std::map<RelationId, Helper> helpers_;
};

}  // namespace ruletick::gdl
