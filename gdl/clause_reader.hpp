#pragma once

#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "gdl/clause.hpp"

namespace ruletick::gdl {

/// An expression seen as a name with arguments; a bare word has none. Its methods throw InputError.
struct Application {
  Span name;
  std::span<const Expression> arguments;

  explicit Application(const Expression& expression);

  [[nodiscard]] std::string lower_name() const { return lower_case(name.text()); }
  /// `form` shows how it is written, and may be empty.
  void require(std::size_t least, std::size_t most, std::string_view form) const;
};

/// The first item of a list, in lower case. Empty for a word.
std::string first_word(const Expression& expression);

/// Reads sentences of plain GDL into a description.
class ClauseReader {
 public:
  ClauseReader(TermPool& terms, Description& description);
  ClauseReader(const ClauseReader&) = delete;
  ClauseReader& operator=(const ClauseReader&) = delete;
  virtual ~ClauseReader() = default;

  /// Throws InputError for a sentence of the wrong shape.
  virtual void read(const Expression& sentence) { description_->clauses.push_back(clause(sentence)); }

 protected:
  void start_clause();
  Clause clause(const Expression& sentence);
  virtual Atom head(const Expression& expression);
  virtual Formula formula(const Expression& expression, bool negated);
  virtual Pattern pattern(const Expression& expression);
  std::vector<Pattern> patterns(std::span<const Expression> expressions);
  Atom atom(const Expression& expression);

  TermPool* terms_;
  Description* description_;
  IdVector<VariableId, std::string> names_;  ///< Of the present sentence's variables.

 private:
  RelationId relation(const Application& application);

  absl::flat_hash_map<std::pair<SymbolId, std::size_t>, RelationId> known_;
  absl::flat_hash_map<std::string, VariableId> variables_;
};

/// Reads a ground term over the symbols that `terms` has. Throws InputError.
Term read_term(const Expression& expression, const TermPool& terms);

/// Nothing if the word is not a decimal number. Throws InputError if it is one too large to hold.
std::optional<Term> read_number(const Expression& word);

}  // namespace ruletick::gdl
