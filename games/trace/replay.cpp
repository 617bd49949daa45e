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

}  // namespace

void replay_match(TraceReader& trace, const TraceLine* first, std::uint64_t number, Match& match,
                  const std::function<void(const TraceLine&)>& visit) {
  for (const TraceLine* next = first;; next = trace.next()) {
    const TraceLine& line = expect(trace, next, number, match.step());
    Verifier(trace, match).check(line);
    visit(line);
    if (!line.moves) return;
    match.make(*line.moves);
  }
}

ReplayResult replay(const Engine& engine, TraceReader& trace, const ReplayObserver& observer) {
  const std::unique_ptr<reasoner::Machine> machine = engine.make_machine();
  TraceWriter writer(engine.game());
  std::string text;
  ReplayResult result;
  for (const TraceLine* first = trace.next(); first != nullptr; first = trace.next(), ++result.matches) {
    const std::uint64_t number = first->match;
    Match match(engine.game(), *machine);
    replay_match(trace, first, number, match, [&](const TraceLine& line) {
      ++result.states;
      if (!observer.line) return;
      text.clear();
      writer.write_state(text, number, match, line.moves ? &*line.moves : nullptr);
      observer.line(text);
    });
    if (const std::optional<Outcome>& outcome = match.outcome()) result.tally.add(*outcome, match.step());
    if (const std::optional<Match::Fault>& fault = match.fault()) {
      ++result.ill_formed;
      if (observer.ill_formed)
        observer.ill_formed(trace.error(fmt::format("match {} ends ill-formed: {}", number, fault->message)));
    }
    if (observer.finished) observer.finished(match);
  }
  if (result.matches == 0) throw gdl::InputError(trace.error("the trace has no match"));
  return result;
}

}  // namespace ruletick::games
