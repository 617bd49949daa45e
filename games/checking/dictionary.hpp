#pragma once

#include "games/checking/walker.hpp"

namespace ruletick::games::checking {

/// Learns which of one role's moves in another game stands for each in this one. Two such moves are legal in
/// the same states, so one match tells of many more moves than it makes.
class Dictionary {
 public:
  /// Of two states that stand for each other, and the moves that were made there.
  void learn(std::span<const Term> legal, Term made, std::span<const Term> their_legal, Term their_made);
  /// Brings the translations up to date.
  void settle();
  [[nodiscard]] std::optional<Term> translate(Term move) const;

 private:
  struct Counts {
    double legal = 0;
    double made = 0;
  };
  struct Entry {
    Counts alone;
    absl::flat_hash_map<Term, Counts> with;  ///< Each of their moves.
    std::optional<Term> best;
    bool is_stale = false;
  };

  absl::flat_hash_map<Term, Entry> entries_;
  absl::flat_hash_map<Term, double> their_legal_;
};

}  // namespace ruletick::games::checking
