#include "games/checking/comparison.hpp"

#include <algorithm>
#include <cmath>

#include <absl/strings/match.h>
#include <fmt/format.h>

#include "games/checking/bulk_play.hpp"
#include "games/checking/clock.hpp"
#include "games/checking/imitation.hpp"
#include "games/match/random_play.hpp"
#include "games/match/record.hpp"

namespace ruletick::games::checking {
namespace {

using Verdict = Comparison::Verdict;

/// Guesses at which move of one game stands for which of the other.
enum class Pairing : std::uint8_t {
  as_read,       ///< By their places among the legal moves, sorted for people. This pairs equal names.
  as_mentioned,  ///< Likewise, with symbols in the order of their first mention. This survives renaming.
  as_learnt,     ///< By what imitating matches has taught.
};

/// Random matches in both games at once, under one pairing.
struct Trial {
  Pairing pairing = Pairing::as_read;
  std::uint64_t agreed = 0;
  std::uint64_t abandoned = 0;  ///< At a move that has no partner.
  std::size_t longest = 0;
  std::vector<Parting> partings;  ///< The shortest first.

  [[nodiscard]] double share() const {
    return static_cast<double>(agreed) / static_cast<double>(agreed + partings.size() + 1);
  }
};

std::string appearance_text(const Game& game, const Appearance& appearance) {
  const std::string culprit = game.terms().text(game.roles[appearance.culprit]);
  if (!appearance.goals.empty()) return "ends with " + describe(game, appearance.goals);
  if (appearance.terminal) return fmt::format("ends without a proper goal for {}", culprit);
  std::string text = "goes on, with legal moves";
  for (const RoleId role : game.roles.ids())
    text += fmt::format("{} {}: {}", index(role) == 0 ? "" : ",", game.terms().text(game.roles[role]),
                        appearance.choices[role]);
  return text;
}

/// Says how two tallies differ, if chance would do that less than once in a hundred million times.
std::string significant_difference(const Game& game, const Both<Tally>& tallies) {
  constexpr double deviations = 6;
  constexpr std::uint64_t fewest_matches = 100;
  if (std::min(tallies[0].matches, tallies[1].matches) < fewest_matches) return {};
  const Both<double> counts{static_cast<double>(tallies[0].matches), static_cast<double>(tallies[1].matches)};
  const double weight = (1 / counts[0]) + (1 / counts[1]);
  Tally all = tallies[0];
  all.add(tallies[1]);
  // No lengths between these bounds vary more (Bhatia and Davis).
  const double variance = (static_cast<double>(all.longest) - all.mean_length()) *
                          (all.mean_length() - static_cast<double>(all.shortest));
  if (std::abs(tallies[0].mean_length() - tallies[1].mean_length()) >
      (deviations * std::sqrt(variance * weight)) + 1e-9)
    return fmt::format("a random match lasts {:.4g} moves, against {:.4g} in the reference",
                       tallies[1].mean_length(), tallies[0].mean_length());
  const double smaller = std::min(counts[0], counts[1]);
  for (const auto& [outcome, total] : all.outcomes) {
    Both<double> shares{};
    for (const std::size_t side : {0, 1}) {
      if (tallies[side].outcomes.contains(outcome))
        shares[side] = static_cast<double>(tallies[side].outcomes.at(outcome)) / counts[side];
    }
    const double pooled = static_cast<double>(total) / static_cast<double>(all.matches);
    // The second term covers outcomes that are too rare for the normal approximation.
    const double margin = (deviations * std::sqrt(pooled * (1 - pooled) * weight)) + (deviations / smaller);
    if (!outcome.empty() && std::abs(shares[0] - shares[1]) > margin)
      return fmt::format("{:.3g}% of random matches end with {}, against {:.3g}% in the reference",
                         100 * shares[1], describe(game, outcome), 100 * shares[0]);
  }
  return {};
}

/// How random matches of a game end, when no lower limit than its own stops them.
struct Endings {
  std::uint64_t matches = 0;
  std::uint64_t natural = 0;  ///< They end, and not at the game's own limit.
  std::uint64_t late = 0;     ///< Those of them that the lower limit would cut short.
  bool repeats = false;       ///< A state came back, but for its clock.
};

Endings sample_endings(Walker& walker, const Clock& clock, std::size_t lower_limit, std::uint64_t seed,
                       std::uint64_t work) {
  constexpr std::uint64_t most_matches = 2000;
  const std::uint64_t limit = walker.spent() + work;
  const std::size_t longest = clock.step_limit.value_or(default_step_limit);
  Endings endings;
  for (; endings.matches < most_matches && walker.spent() < limit; ++endings.matches) {
    reasoner::RandomWords random(seed, endings.matches);
    absl::flat_hash_set<std::uint64_t> seen;
    std::size_t length = 0;
    for (walker.restart();
         !walker.appearance().is_over() && length < longest && walker.spent() < limit + work; ++length) {
      State untimed = walker.state();
      std::erase_if(untimed, [&](Term fluent) { return clock.timed.contains(family_of(fluent)); });
      endings.repeats |= !seen.insert(fingerprint(untimed)).second;
      walker.make(walker.random_move(random));
    }
    if (!walker.appearance().terminal || length == longest) continue;
    ++endings.natural;
    if (length > lower_limit) ++endings.late;
  }
  return endings;
}

class Comparer {
 public:
  Comparer(const Game& reference, const Game& other, const CheckOptions& options)
      : seed_(options.seed),
        unit_(work_unit * options.effort),
        walkers_{Walker(reference), Walker(other)},
        clocks_{Clock(walkers_[0]), Clock(walkers_[1])},
        graphs_{StateGraph(walkers_[0]), StateGraph(walkers_[1])},
        forwards_(walkers_[0], walkers_[1]),
        backwards_(walkers_[1], walkers_[0]) {
    result_.step_limits = {clocks_[0].step_limit, clocks_[1].step_limit};
    if (has_horizon()) {
      for (const Clock& clock : clocks_)
        horizon_ = std::min(horizon_, clock.step_limit.value_or(horizon_ + 1) - 1);
    }
  }

  Comparison run() && {
    if (compare_near_the_start()) compare_in_depth();
    const auto& [mine, theirs] = clocks_;
    const bool is_open_at_limit = has_horizon() || result_.verdict != Verdict::same;
    if (result_.is_accepted() && is_open_at_limit && mine.step_limit && theirs.step_limit &&
        mine.goals_at_limit != theirs.goals_at_limit) {
      result_.verdict = Verdict::suspect;
      result_.reason = fmt::format("the step limit gives {}, against {} in the reference", goals_at_limit(1),
                                   goals_at_limit(0));
    }
    if (result_.is_accepted() && has_horizon()) judge_lower_limit();
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool has_horizon() const { return clocks_[0].step_limit != clocks_[1].step_limit; }
  std::uint64_t spent() { return walkers_[0].spent() + walkers_[1].spent(); }

  [[nodiscard]] std::string goals_at_limit(std::size_t side) const {
    const Outcome& goals = clocks_[side].goals_at_limit;
    return goals.empty() ? "no proper goal" : describe(walkers_[side].game(), goals);
  }

  /// Any ending at a fixed depth looks like a step limit. One that is more than a guard against endless play
  /// makes another game.
  void judge_lower_limit() {
    const std::size_t longer = clocks_[0].step_limit == horizon_ + 1 ? 1 : 0;
    const char* whose = longer == 0 ? "its" : "the reference's";
    const char* other = longer == 0 ? "the reference" : "this game";
    if (!clocks_[longer].step_limit && parts_from_finite_game(longer)) {
      result_.reason += fmt::format(", and {} needs no step limit", other);
      return;
    }
    const std::string objection = objection_to_limit(longer, other);
    if (objection.empty()) return;
    result_.verdict = Verdict::suspect;
    result_.reason =
        fmt::format("{} end after {} move{} {}", whose, horizon_ + 1, horizon_ == 0 ? "" : "s", objection);
  }

  /// Compares past the limit, if the game on that side is proved to end without one.
  bool parts_from_finite_game(std::size_t side) {
    graphs_[side].explore(2 * unit_);
    if (!graphs_[side].is_complete() || graphs_[side].find_cycle()) return false;
    graphs_[1 - side].explore(4 * unit_);
    const Refinement refinement = refine({&graphs_.front(), &graphs_.back()}, default_step_limit);
    if (!refinement.parting) return false;
    result_.states = {graphs_[0].nodes().size(), graphs_[1].nodes().size()};
    return conclude(Verdict::different, *refinement.parting);
  }

  /// What the lower limit does to the game on that side. Empty if it is harmless.
  std::string objection_to_limit(std::size_t side, const char* name) {
    const std::size_t lower = horizon_ + 1;
    const Endings endings = sample_endings(walkers_[side], clocks_[side], lower, seed_, 2 * unit_);
    std::string cut = fmt::format("cuts short {} of {} random matches that {} ends by its other rules",
                                  fmt::group_digits(endings.late), fmt::group_digits(endings.natural), name);
    if (2 * endings.late > endings.natural) return cut;
    if (endings.late > 0 && endings.natural == endings.matches && !endings.repeats)
      return cut + ", and no limit seems to be needed";
    if (endings.natural > 0) return {};
    // With nothing to go by, a limit passes if it is one ending of several, and not far below the other.
    const bool has_other_endings =
        walkers_[side].game().program->relations[gdl::keyword::terminal].rules.size() > 1;
    if (has_other_endings && 2 * lower >= clocks_[side].step_limit.value_or(0)) return {};
    return fmt::format("cuts short every random match of {}", name);
  }

  /// Returns whether the question is still open.
  bool compare_near_the_start() {
    // Most differences lie near the start. After that, a game gets the work that it needs to keep up.
    for (const std::uint64_t work : {unit_ / 10, 2 * unit_, 4 * unit_}) {
      const bool is_last = work == 4 * unit_;
      for (const std::size_t side : {0, 1}) {
        const StateGraph& rival = graphs_[1 - side];
        if (!is_last || rival.is_complete() || rival.depth() > graphs_[side].depth())
          graphs_[side].explore(work);
        result_.states[side] = graphs_[side].nodes().size();
      }
      const Refinement refinement = refine({&graphs_.front(), &graphs_.back()}, horizon_);
      result_.depth = refinement.depth;
      if (refinement.parting) return !conclude(Verdict::different, *refinement.parting);
      if (!refinement.is_final && refinement.depth < horizon_) continue;
      result_.verdict = has_horizon() ? Verdict::alike : Verdict::same;
      if (has_horizon()) result_.depth = horizon_;
      return false;
    }
    return true;
  }

  void compare_in_depth() {
    Trial best;
    for (const Pairing pairing : {Pairing::as_read, Pairing::as_mentioned, Pairing::as_learnt}) {
      if (pairing == Pairing::as_learnt && imitate_random_matches()) return;
      Trial trial = try_pairing(pairing);
      note_matches(trial);
      if (trial.partings.empty() && trial.agreed > trial.abandoned) return;
      if (trial.partings.empty()) continue;
      const bool pairs_names = shorten_first(trial);
      if (refute(trial)) return;
      // The games are known to be alike that far, so it is the pairing that is wrong.
      if (trial.partings.front()[0].size() <= result_.depth) continue;
      if (pairs_names) {
        conclude(Verdict::suspect, trial.partings.front());
        break;
      }
      if (trial.share() > best.share()) best = std::move(trial);
    }
    // A guessed pairing can be wrong and yet hold in most matches, so its partings prove nothing by
    // themselves.
    const std::string difference = significant_difference(walkers_[1].game(), {tally_of(0), tally_of(1)});
    if (difference.empty()) return;
    if (!result_.parting && !best.partings.empty()) conclude(Verdict::different, best.partings.front());
    result_.verdict = Verdict::different;
    result_.reason = difference;
  }

  void note_matches(const Trial& trial) {
    if (trial.agreed <= result_.matches &&
        (trial.agreed == 0 || !trial.partings.empty() || trial.abandoned > 0))
      return;
    result_.matches = trial.agreed;
    result_.unpaired_matches = trial.abandoned + trial.partings.size();
    result_.longest_match = trial.longest;
  }

  /// Both walkers are in states with the same numbers of legal moves.
  std::optional<JointMove> partner(Pairing pairing, const JointMove& moves) {
    if (pairing == Pairing::as_learnt) {
      std::optional<JointMove> learnt = forwards_.translate(moves);
      return learnt && walkers_[1].allows(*learnt) ? learnt : std::nullopt;
    }
    JointMove partners(moves.size());
    for (const RoleId role : moves.ids()) {
      const auto order = [&](std::size_t side) {
        return [&terms = walkers_[side].game().terms(), pairing](Term a, Term b) {
          return a != b && (pairing == Pairing::as_read ? terms.reads_before(a, b) : a < b);
        };
      };
      const auto place = std::ranges::count_if(walkers_[0].legal(role),
                                               [&](Term move) { return order(0)(move, moves[role]); });
      std::vector<Term> legal(walkers_[1].legal(role).begin(), walkers_[1].legal(role).end());
      std::ranges::nth_element(legal, legal.begin() + place, order(1));
      partners[role] = legal[place];
    }
    return partners;
  }

  /// Plays both games while they look alike, and `choose` gives the reference a move that has a partner.
  Parting lockstep(Pairing pairing, absl::FunctionRef<std::optional<JointMove>(std::size_t)> choose) {
    Parting lines;
    for (Walker& walker : walkers_) walker.restart();
    while (!have_parted() && !walkers_[0].appearance().is_over() && lines[0].size() < horizon_) {
      const std::optional<JointMove> moves = choose(lines[0].size());
      const std::optional<JointMove> partners = moves ? partner(pairing, *moves) : std::nullopt;
      if (!moves || !partners) break;
      walkers_[0].make(lines[0].emplace_back(*moves));
      walkers_[1].make(lines[1].emplace_back(*partners));
    }
    return lines;
  }
  [[nodiscard]] bool have_parted() const { return walkers_[0].appearance() != walkers_[1].appearance(); }

  Trial try_pairing(Pairing pairing) {
    constexpr std::size_t enough_partings = 20;
    Trial trial{pairing};
    const std::uint64_t limit = spent() + (5 * unit_);
    for (std::uint64_t number = 0; spent() < limit && trial.partings.size() < enough_partings; ++number) {
      reasoner::RandomWords random(seed_, number);
      Parting lines = lockstep(pairing, [&](std::size_t /*step*/) {
        return spent() < limit + (10 * unit_) ? std::optional(walkers_[0].random_move(random)) : std::nullopt;
      });
      if (have_parted()) {
        trial.partings.push_back(std::move(lines));
      } else if (walkers_[0].appearance().is_over() || lines[0].size() == horizon_) {
        ++trial.agreed;
        trial.longest = std::max(trial.longest, lines[0].size());
      } else {
        ++trial.abandoned;
      }
    }
    std::ranges::stable_sort(trial.partings, {}, [](const Parting& parting) { return parting[0].size(); });
    return trial;
  }

  /// Returns whether the two games have the same names for all legal moves on the way.
  bool shorten_first(Trial& trial) {
    bool same_names = true;
    const auto replay = [&](const Moves& moves, bool reads_names) {
      return lockstep(trial.pairing, [&](std::size_t step) -> std::optional<JointMove> {
        if (step == moves.size() || !walkers_[0].allows(moves[step])) return std::nullopt;
        for (const RoleId role : moves[step].ids())
          same_names = same_names &&
                       (!reads_names || absl::EqualsIgnoreCase(legal_text(0, role), legal_text(1, role)));
        return moves[step];
      });
    };
    const auto shows = [&](const Moves& moves) {
      const std::size_t needed = replay(moves, false)[0].size();
      return have_parted() ? std::optional(needed) : std::nullopt;
    };
    const std::uint64_t limit = spent() + unit_;
    trial.partings.front() =
        replay(shorten(trial.partings.front()[0], shows, [&] { return spent() < limit; }), true);
    return same_names && trial.pairing == Pairing::as_read;
  }

  std::string legal_text(std::size_t side, RoleId role) {
    const std::span<const Term> legal = walkers_[side].legal(role);
    return describe(walkers_[side].game().terms(), {legal.begin(), legal.end()});
  }

  /// Returns whether one game has a match of this trial that the other cannot imitate.
  bool refute(const Trial& trial) {
    for (const Parting& parting : trial.partings | std::views::take(3)) {
      for (const std::size_t side : {0, 1}) {
        // A fresh one, because what these few odd matches teach would mislead.
        if (is_refuted(side, Imitator(walkers_[side], walkers_[1 - side]).imitate(parting[side], unit_)))
          return true;
      }
    }
    return false;
  }

  bool is_refuted(std::size_t model, Imitator::Result result) {
    if (!result.refutation) return false;
    if (model == 1) std::swap(result.refutation->front(), result.refutation->back());
    return conclude(Verdict::different, *result.refutation);
  }

  Moves random_match(std::size_t side, std::uint64_t number) {
    // Each side has its own draws, so that two tallies are independent.
    reasoner::RandomWords random(seed_, (2 * number) + side);
    Walker& walker = walkers_[side];
    const std::uint64_t limit = walker.spent() + (10 * unit_);
    Moves moves;
    for (walker.restart();
         !walker.appearance().is_over() && moves.size() < horizon_ && walker.spent() < limit;)
      walker.make(moves.emplace_back(walker.random_move(random)));
    return moves;
  }

  /// Returns whether one could not be.
  bool imitate_random_matches() {
    const std::uint64_t limit = spent() + (6 * unit_);
    Trial imitated;
    for (std::uint64_t number = 0; spent() < limit; ++number) {
      const std::size_t side = number % 4 == 3 ? 1 : 0;
      const Moves moves = random_match(side, number);
      const Imitator::Result result = (side == 0 ? forwards_ : backwards_).imitate(moves, unit_);
      if (is_refuted(side, result)) return true;
      ++(result.is_imitated ? imitated.agreed : imitated.abandoned);
      if (result.is_imitated) imitated.longest = std::max(imitated.longest, moves.size());
    }
    note_matches(imitated);
    return false;
  }

  Tally tally_of(std::size_t side) {
    Tally tally;
    const std::uint64_t limit = spent() + (2 * unit_);
    for (std::uint64_t number = 0; spent() < limit; ++number) {
      const std::size_t length = random_match(side, number).size();
      tally.add(walkers_[side].appearance().goals, length);
    }
    if (has_horizon() || tally.outcomes.contains({})) return tally;
    const BulkPlay bulk = play_in_bulk(walkers_[side].game(), tally.mean_length(), 2 * unit_, seed_ + side);
    if (!bulk.faulty) tally.add(bulk.tally);
    return tally;
  }

  /// Returns true.
  bool conclude(Verdict verdict, const Parting& parting) {
    result_.verdict = verdict;
    result_.parting = parting;
    for (const std::size_t side : {0, 1}) {
      Walker& walker = walkers_[side];
      walker.restart();
      for (const JointMove& moves : parting[side]) {
        result_.moves[side].push_back(active_moves_text(walker, moves));
        walker.make(moves);
      }
      result_.endings[side] = appearance_text(walker.game(), walker.appearance());
    }
    const Appearance& mine = walkers_[0].appearance();
    const Appearance& theirs = walkers_[1].appearance();
    const char* what = theirs.terminal ? "the goals differ" : "the numbers of legal moves differ";
    if (mine.terminal != theirs.terminal)
      what = theirs.terminal ? "it ends and the reference does not" : "the reference ends and it does not";
    if (mine == theirs) what = "the roles' moves combine differently";
    const std::size_t length = parting[0].size();
    result_.reason = length == 0 ? fmt::format("{} at the start", what)
                                 : fmt::format("{} after {} move{}", what, length, length == 1 ? "" : "s");
    return true;
  }

  std::uint64_t seed_;
  std::uint64_t unit_;
  Both<Walker> walkers_;
  Both<Clock> clocks_;
  Both<StateGraph> graphs_;
  Imitator forwards_;
  Imitator backwards_;
  std::size_t horizon_ = default_step_limit;  ///< The most moves after which the two are compared.
  Comparison result_;
};

}  // namespace

Comparison compare_games(const Game& reference, const Game& other, const CheckOptions& options) {
  if (reference.roles.size() == other.roles.size()) return Comparer(reference, other, options).run();
  return {.verdict = Verdict::different,
          .reason = fmt::format("it has {} role{}, and the reference {}", other.roles.size(),
                                other.roles.size() == 1 ? "" : "s", reference.roles.size())};
}

}  // namespace ruletick::games::checking
