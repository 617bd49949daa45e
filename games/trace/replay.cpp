#include "games/trace/replay.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "games/trace/trace_writer.hpp"

namespace ruletick::games {
namespace {

constexpr std::size_t terms_in_a_message = 12;

/// Checks the lines of one match against the rules.
class Verifier {
 public:
  Verifier(const TraceReader& trace, const Match& match)
      : trace_(&trace), match_(&match), game_(&match.game()) {}

  void check(const TraceLine& line) const {
    if (line.state) compare(*line.state, match_->state(), "the state", "state");
    if (line.terminal && *line.terminal != match_->is_terminal()) {
      fail(match_->is_terminal() ? "the state is terminal, but is not recorded so"
                                 : "the state is recorded as terminal, but is not",
           "terminal");
    }
    for (const RoleId role : line.legal.ids()) {
      if (const auto& legal = line.legal[role])
        compare(*legal, match_->legal(role), "the list of legal moves", "legal");
    }
    if (line.goals) check_goals(*line.goals);
    if (line.moves) check_moves(*line.moves);
  }

 private:
  [[noreturn]] void fail(const std::string& message, std::string_view key) const {
    throw gdl::InputError(trace_->error(message, key));
  }
  [[nodiscard]] std::string name(RoleId role) const { return game_->terms().text(game_->roles[role]); }

  [[nodiscard]] std::string some(std::vector<Term> terms) const {
    const std::size_t hidden = terms.size() - std::min(terms.size(), terms_in_a_message);
    terms.resize(terms.size() - hidden);
    return describe(game_->terms(), std::move(terms)) +
           (hidden > 0 ? fmt::format(" and {} more", hidden) : "");
  }

  void compare(std::span<const Term> recorded, std::span<const Term> actual, std::string_view what,
               std::string_view key) const {
    if (std::ranges::equal(recorded, actual)) return;
    const auto only_in = [](std::span<const Term> some, std::span<const Term> others) {
      const absl::flat_hash_set<Term> known(others.begin(), others.end());
      std::vector<Term> rest;
      std::ranges::copy_if(some, std::back_inserter(rest), [&](Term term) { return !known.contains(term); });
      std::ranges::sort(rest);
      return rest;
    };
    const std::vector<Term> missing = only_in(actual, recorded);
    const std::vector<Term> extra = only_in(recorded, actual);
    if (missing.empty() && extra.empty()) return;
    fail(fmt::format("{} is wrong: it {}{}{}", what, missing.empty() ? "" : "lacks " + some(missing),
                     missing.empty() || extra.empty() ? "" : ", and ",
                     extra.empty() ? "" : "should not have " + some(extra)),
         key);
  }

  void check_goals(const Outcome& recorded) const {
    if (!match_->is_terminal()) fail("goals are recorded, but the state is not terminal", "goals");
    const std::optional<Outcome>& outcome = match_->outcome();
    for (const RoleId role : recorded.ids()) {
      if (outcome && recorded[role] != (*outcome)[role]) {
        fail(fmt::format("the goal of `{}` is {}, not {}", name(role), (*outcome)[role], recorded[role]),
             "goals");
      }
    }
  }

  void check_moves(const JointMove& moves) const {
    if (match_->is_terminal()) fail("moves are recorded, but the state is terminal", "moves");
    for (const RoleId role : moves.ids()) {
      const std::span<const Term> legal = match_->legal(role);
      if (std::ranges::find(legal, moves[role]) != legal.end()) continue;
      gdl::Diagnostic error = trace_->error(
          fmt::format("`{}` is not a legal move for `{}`", game_->terms().text(moves[role]), name(role)),
          "moves");
      error.notes.push_back({legal.empty() ? "it has no legal move"
                                           : "its legal moves are " + some({legal.begin(), legal.end()})});
      throw gdl::InputError(std::move(error));
    }
  }

  const TraceReader* trace_;
  const Match* match_;
  const Game* game_;
};

const TraceLine& expect(TraceReader& trace, const TraceLine* line, std::uint64_t match, std::uint64_t step) {
  if (line == nullptr) {
    throw gdl::InputError(
        trace.error(fmt::format("the trace is cut short: match {} has no line for step {}", match, step)));
  }
  if (line->match != match || line->step != step) {
    throw gdl::InputError(trace.error(fmt::format("step {} of match {} belongs here, not step {} of match {}",
                                                  step, match, line->step, line->match),
                                      "step"));
  }
  return *line;
}

template <class Next, class Visit>
void follow_lines(TraceReader& trace, const TraceLine* first, std::uint64_t number, Match& match,
                  const Next& next_line, const Visit& visit) {
  for (const TraceLine* next = first;; next = next_line()) {
    const TraceLine& line = expect(trace, next, number, match.step());
    Verifier(trace, match).check(line);
    visit(line);
    if (!line.moves) return;
    match.make(*line.moves);
  }
}

/// Looks ahead for the moves of many matches, and rehearses them. A line that is just what we would write for
/// those moves then needs no parsing, and only its moves need checking.
class Replayer {
 public:
  Replayer(const Engine& engine, TraceReader& trace, const ReplayObserver& observer)
      : game_(&engine.game()), trace_(&trace), observer_(&observer), machine_(engine), writer_(*game_) {}

  ReplayResult run() && {
    while (replay_next_match()) ++result_.matches;
    if (result_.matches == 0) throw gdl::InputError(trace_->error("the trace has no match"));
    return std::move(result_);
  }

 private:
  bool replay_next_match() {
    if (++cued_ >= preview_.scripts.size()) {
      preview_ = trace_->preview();
      machine_.rehearse(preview_.scripts);
      cued_ = 0;
    }
    machine_.cue(cued_);
    is_foreseen_ = cued_ < preview_.scripts.size();
    const TraceLine* first = is_foreseen_ ? nullptr : trace_->next();
    if (!is_foreseen_ && first == nullptr) return false;
    Match match(*game_, machine_);
    if (is_foreseen_) first = next_line(match);
    if (first == nullptr) return false;
    const std::uint64_t number = first->match;
    // A header may have stood before the first line.
    is_foreseen_ = cued_ < preview_.scripts.size();
    follow_lines(
        *trace_, first, number, match, [&] { return next_line(match); },
        [&](const TraceLine& line) { show(line, match); });

    if (const std::optional<Outcome>& outcome = match.outcome()) result_.tally.add(*outcome, match.step());
    if (const std::optional<Match::Fault>& fault = match.fault()) {
      ++result_.ill_formed;
      if (observer_->ill_formed) {
        observer_->ill_formed(
            trace_->error(fmt::format("match {} ends ill-formed: {}", number, fault->message)));
      }
    }
    if (observer_->finished) observer_->finished(match);
    return true;
  }

  const TraceLine* next_line(const Match& match) {
    if (!is_foreseen_) return trace_->next();
    const Script& script = preview_.scripts[cued_];
    const JointMove* moves = match.step() < script.size() ? &script[match.step()] : nullptr;
    text_ = writer_.line(preview_.numbers[cued_], match, moves);
    is_foreseen_ = trace_->take(text_);
    if (!is_foreseen_) return trace_->next();
    foreseen_.match = preview_.numbers[cued_];
    foreseen_.step = match.step();
    if (moves != nullptr) {
      foreseen_.moves = *moves;
    } else {
      foreseen_.moves.reset();
    }
    return &foreseen_;
  }

  void show(const TraceLine& line, const Match& match) {
    ++result_.states;
    if (!observer_->line) return;
    observer_->line(
        &line == &foreseen_ ? text_ : writer_.line(line.match, match, line.moves ? &*line.moves : nullptr));
  }

  const Game* game_;
  TraceReader* trace_;
  const ReplayObserver* observer_;
  Rehearsal machine_;
  TraceWriter writer_;
  Preview preview_;
  std::size_t cued_ = 0;
  bool is_foreseen_ = false;  ///< So far, this match's lines are as we would write them.
  TraceLine foreseen_;
  std::string_view text_;  ///< Of `foreseen_`.
  ReplayResult result_;
};

}  // namespace

void replay_match(TraceReader& trace, const TraceLine* first, std::uint64_t number, Match& match,
                  const std::function<void(const TraceLine&)>& visit) {
  follow_lines(trace, first, number, match, [&] { return trace.next(); }, visit);
}

ReplayResult replay(const Engine& engine, TraceReader& trace, const ReplayObserver& observer) {
  return Replayer(engine, trace, observer).run();
}

}  // namespace ruletick::games
