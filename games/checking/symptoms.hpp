#pragma once

#include <map>

#include "games/checking/walker.hpp"
#include "gdl/lint/draft.hpp"

namespace ruletick::games::checking {

/// Something wrong, seen on arriving in a state.
struct Symptom {
  enum class Kind : std::uint8_t { flaw, repetition, no_end, counter, base, input };

  Kind kind = Kind::flaw;
  std::size_t variant = 0;  ///< The flaw, or the counter's name.
  Term term;                ///< The fluent or the move concerned.
  RoleId role{};
  std::size_t first_step = 0;  ///< Of a repetition: when the state was there before.

  /// Symptoms with the same key are taken for one fault.
  [[nodiscard]] std::pair<Kind, std::size_t> key() const { return {kind, variant}; }
};

/// A number in an initial fluent, which a `next` rule steps through a table of facts.
struct Counter {
  Term start;
  std::size_t position = 0;  ///< Of the number among its arguments.
  const gdl::Literal* table = nullptr;
  std::map<Term, std::size_t> rows;  ///< How many of the table's facts lead on from each value.

  [[nodiscard]] std::optional<Term> fluent_in(const State& state) const;
};

/// Looks for symptoms in one state at a time.
class Watch {
 public:
  Watch(const Game& game, const gdl::lint::Draft& draft);

  /// The walker has just come from `before`, which is null at the start.
  void arrive(Walker& walker, const State* before, absl::FunctionRef<void(const Symptom&)> report) const;
  [[nodiscard]] const std::vector<Counter>& counters() const { return counters_; }

 private:
  void add_counters(const gdl::Rule& rule, reasoner::Evaluator& evaluator);
  void check_declarations(Walker& walker, absl::FunctionRef<void(const Symptom&)> report) const;

  const Game* game_;
  std::vector<Counter> counters_;
  absl::flat_hash_set<Term> base_;                    ///< Empty if there is none that can be used.
  absl::flat_hash_set<std::pair<Term, Term>> input_;  ///< Likewise.
};

/// The first clause for `base` or `input`, or null.
const gdl::Clause* find_declaration(const gdl::lint::Draft& draft, std::string_view name);

}  // namespace ruletick::games::checking
