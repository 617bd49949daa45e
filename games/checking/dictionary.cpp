#include "games/checking/dictionary.hpp"

namespace ruletick::games::checking {

void Dictionary::learn(std::span<const Term> legal, Term made, std::span<const Term> their_legal,
                       Term their_made) {
  constexpr std::size_t most_counted = 150;
  Entry& chosen = entries_[made];
  chosen.is_stale = true;
  ++chosen.alone.made;
  ++chosen.with[their_made].made;
  if (legal.size() > most_counted) return;
  for (const Term theirs : their_legal) ++their_legal_[theirs];
  for (const Term move : legal) {
    Entry& entry = entries_[move];
    entry.is_stale = true;
    ++entry.alone.legal;
    for (const Term theirs : their_legal) ++entry.with[theirs].legal;
  }
}

void Dictionary::settle() {
  // Having been made together only decides between moves that are nearly always legal together.
  constexpr double weight_of_made = 0.1;
  for (auto& [move, entry] : entries_) {
    if (!std::exchange(entry.is_stale, false)) continue;
    std::pair<double, Term> best;
    for (const auto& [theirs, both] : entry.with) {
      const double overlap = both.legal / (1 + entry.alone.legal + their_legal_[theirs] - both.legal);
      best = std::max(best, {overlap + (weight_of_made * both.made / (1 + entry.alone.made)), theirs});
    }
    entry.best = best.second;
  }
}

std::optional<Term> Dictionary::translate(Term move) const {
  const auto entry = entries_.find(move);
  return entry == entries_.end() ? std::nullopt : entry->second.best;
}

}  // namespace ruletick::games::checking
