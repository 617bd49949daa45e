#include "games/checking/play_check.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "games/checking/bulk_play.hpp"
#include "games/checking/diagnosis.hpp"
#include "games/checking/state_graph.hpp"
#include "games/match/random_play.hpp"
#include "games/trace/trace_writer.hpp"
#include "gdl/lint/top_down.hpp"

namespace ruletick::games::checking {
namespace {

/// The highest goal of all, alone or beside some lower one.
bool wins(const Outcome& outcome, RoleId role) {
  const auto [lowest, highest] = std::ranges::minmax(outcome);
  return outcome[role] == 100 || (outcome[role] == highest && highest > lowest);
}

class PlayCheck {
 public:
  PlayCheck(const Game& game, const gdl::lint::Draft& draft, const gdl::lint::Warnings& known,
            const CheckOptions& options)
      : game_(&game),
        draft_(&draft),
        known_(&known),
        seed_(options.seed),
        unit_(work_unit * options.effort),
        walker_(game),
        watch_(game, draft),
        probes_(game, 4 * unit_),
        graph_(walker_,
               {.on_arrival = [this](NodeId id) { inspect(id); },
                .on_move = [this](const JointMove& moves) { probes_.watch_moves(walker_.state(), moves); }}),
        diagnosis_(draft, watch_, walker_, probes_) {}

  PlayReport run() && {
    search();
    report_.is_exhaustive = graph_.is_complete();
    report_.states = graph_.nodes().size();
    report_.depth = graph_.depth();
    if (sightings_.contains({Symptom::Kind::repetition, 0})) sightings_.erase({Symptom::Kind::no_end, 0});
    for (auto& [key, sighting] : sightings_) {
      if (sighting.moves.size() > graph_.depth() + 1 && key.first != Symptom::Kind::no_end)
        shorten_way_to(sighting);
      report_.findings.push_back({diagnosis_.explain(sighting.symptom, sighting.moves), sighting.moves});
    }
    find_endless_proof();
    // A fault cuts matches short, and then much else does not happen.
    if (has_flaw()) return std::move(report_);
    for (const RoleId role : game_->roles.ids()) check_wins(role);
    check_silent_rules();
    return std::move(report_);
  }

 private:
  struct Sighting {
    Symptom symptom;
    Moves moves;
  };
  using Report = absl::FunctionRef<void(const Symptom&, const Moves&)>;
  /// Gives the next moves, or nothing to stop.
  using Choose = absl::FunctionRef<std::optional<JointMove>(std::size_t step)>;

  void search() {
    graph_.explore(unit_);
    if (!graph_.is_complete()) {
      play_randomly(3 * unit_);
      play_for_time(unit_);
    }
    // A search that has come a good part of the way to the end may yet finish.
    if (!graph_.is_complete() && 4 * static_cast<double>(graph_.depth()) >= mean_length())
      graph_.explore(4 * unit_);
    if (const std::optional<Moves> cycle = graph_.find_cycle()) record_replay(*cycle);
    if (graph_.is_complete() || has_flaw() || tally_.matches == 0 ||
        sightings_.contains({Symptom::Kind::no_end, 0}))
      return;
    const BulkPlay bulk = play_in_bulk(*game_, mean_length(), 2 * unit_, seed_);
    report_.bulk_matches = bulk.tally.matches;
    tally_.add(bulk.tally);
    for (const Outcome& outcome : bulk.tally.outcomes | std::views::keys) outcomes_.insert(outcome);
    if (bulk.faulty) record_replay(*bulk.faulty);
  }

  [[nodiscard]] double mean_length() const {
    return tally_.matches == 0 ? default_step_limit : tally_.mean_length();
  }
  [[nodiscard]] bool has_flaw() const {
    return !sightings_.empty() && sightings_.begin()->first.first == Symptom::Kind::flaw;
  }

  void record(const Symptom& symptom, std::size_t length, absl::FunctionRef<Moves()> moves) {
    const auto known = sightings_.find(symptom.key());
    if (known == sightings_.end() || length < known->second.moves.size())
      sightings_[symptom.key()] = {symptom, moves()};
  }
  void record(const Symptom& symptom, const Moves& moves) {
    record(symptom, moves.size(), [&] { return moves; });
  }
  void record_replay(const Moves& moves) {
    replay(moves, [&](const Symptom& symptom, const Moves& way) { record(symptom, way); });
  }

  void inspect(NodeId id) {
    const StateGraph::Node& node = graph_.nodes()[id];
    watch_.arrive(
        walker_, node.depth == 0 ? nullptr : &graph_.nodes()[node.parent].state,
        [&](const Symptom& symptom) { record(symptom, node.depth, [&] { return graph_.moves_to(id); }); });
    probes_.watch_state(node.state);
    if (!node.appearance.goals.empty()) outcomes_.insert(node.appearance.goals);
  }

  /// Plays from the start, and returns the moves that were made.
  Moves follow(Choose choose, Report report) {
    Moves moves;
    absl::flat_hash_map<std::uint64_t, std::size_t> steps;
    State before;
    for (walker_.restart();; walker_.make(moves.back())) {
      watch_.arrive(walker_, moves.empty() ? nullptr : &before,
                    [&](const Symptom& symptom) { report(symptom, moves); });
      if (const auto [first, is_new] = steps.try_emplace(fingerprint(walker_.state()), moves.size()); !is_new)
        report({.kind = Symptom::Kind::repetition, .first_step = first->second}, moves);
      if (walker_.appearance().is_over()) return moves;
      if (moves.size() == default_step_limit) report({.kind = Symptom::Kind::no_end}, moves);
      std::optional<JointMove> next =
          moves.size() == default_step_limit ? std::nullopt : choose(moves.size());
      if (!next) return moves;
      moves.push_back(std::move(*next));
      before = walker_.state();
    }
  }

  /// As far as the moves are legal.
  void replay(const Moves& moves, Report report) {
    follow(
        [&](std::size_t step) {
          return step < moves.size() && walker_.allows(moves[step]) ? std::optional(moves[step])
                                                                    : std::nullopt;
        },
        report);
  }

  void play_randomly(std::uint64_t work) {
    const std::uint64_t limit = walker_.spent() + work;
    for (std::uint64_t number = 0; walker_.spent() < limit; ++number) {
      reasoner::RandomWords random(seed_, number);
      // The first match may overdraw the budget, because most faults show at the end.
      const std::uint64_t last_chance = number == 0 ? limit + (3 * work) : limit;
      const auto choose = [&](std::size_t /*step*/) -> std::optional<JointMove> {
        if (walker_.spent() > last_chance) return std::nullopt;
        return walker_.random_move(random);
      };
      const std::size_t length = play(choose);
      if (!walker_.appearance().is_over()) continue;
      ++report_.matches;
      tally_.add(walker_.appearance().goals, length);
    }
  }

  void play_for_time(std::uint64_t work) {
    constexpr std::size_t longest = default_step_limit / 2;
    const std::uint64_t limit = walker_.spent() + work;
    for (reasoner::RandomWords random(~seed_, 0); walker_.spent() < limit;) {
      play([&](std::size_t step) {
        return step < longest && walker_.spent() < limit ? std::optional(walker_.stalling_move(random))
                                                         : std::nullopt;
      });
    }
  }

  /// Watches a match, and returns its length.
  std::size_t play(Choose choose) {
    const auto watched = [&](std::size_t step) {
      std::optional<JointMove> moves = choose(step);
      probes_.watch_state(walker_.state());
      if (moves) probes_.watch_moves(walker_.state(), *moves);
      return moves;
    };
    const Moves moves =
        follow(watched, [&](const Symptom& symptom, const Moves& way) { record(symptom, way); });
    probes_.watch_state(walker_.state());
    if (!walker_.appearance().goals.empty()) outcomes_.insert(walker_.appearance().goals);
    return moves.size();
  }

  void shorten_way_to(Sighting& sighting) {
    const std::uint64_t limit = walker_.spent() + unit_;
    const auto shows = [&](const Moves& moves) {
      std::optional<std::size_t> needed;
      replay(moves, [&](const Symptom& symptom, const Moves& way) {
        if (needed || symptom.key() != sighting.symptom.key()) return;
        needed = way.size();
        sighting.symptom = symptom;
      });
      return needed;
    };
    sighting.moves = shorten(sighting.moves, shows, [&] { return walker_.spent() < limit; });
  }

  void find_endless_proof() {
    constexpr std::uint64_t most_matches = 8;
    gdl::lint::TopDownProver prover(*draft_, unit_ / 5);
    const std::uint64_t limit = walker_.spent() + unit_;
    const auto may_go_on = [&] { return prover.may_find_more() && walker_.spent() < limit; };
    for (std::uint64_t number = 0; number < most_matches && may_go_on(); ++number) {
      reasoner::RandomWords random(seed_, number);
      Moves way;
      for (walker_.restart(); may_go_on(); walker_.make(way.back())) {
        const bool is_over = walker_.appearance().is_over();
        JointMove moves = is_over ? JointMove() : walker_.random_move(random);
        if (std::optional<gdl::Diagnostic> loop = prover.find_loop(walker_.state(), game_->roles, moves)) {
          if (!way.empty()) loop->notes.push_back(diagnosis_.route(way));
          report_.findings.push_back({std::move(*loop), std::move(way)});
          return;
        }
        if (is_over) break;
        way.push_back(std::move(moves));
      }
    }
  }

  void check_wins(RoleId role) {
    // Random players seldom solve a puzzle, or beat long odds; against each other they do win now and then.
    constexpr std::uint64_t enough_matches = 10'000;
    const auto ever_wins = [&](RoleId who) {
      return std::ranges::any_of(outcomes_, [&](const Outcome& outcome) { return wins(outcome, who); });
    };
    const bool is_telling = graph_.is_complete() || (tally_.matches >= enough_matches &&
                                                     std::ranges::any_of(game_->roles.ids(), ever_wins));
    if (outcomes_.empty() || !is_telling || ever_wins(role)) return;
    int best = 0;
    for (const Outcome& outcome : outcomes_) best = std::max(best, outcome[role]);
    // A role for which the rules have nothing better, such as a dealer, is not meant to win.
    for (const gdl::RuleId id : game_->program->relations[gdl::keyword::goal].rules) {
      const gdl::Atom& head = game_->program->rules[id].head;
      const gdl::Pattern& who = head.arguments.front();
      const gdl::Pattern& value = head.arguments.back();
      if ((who.kind == gdl::Pattern::Kind::ground && who.term != game_->roles[role]) ||
          value.kind != gdl::Pattern::Kind::ground || game_->terms().integer(value.term) <= best)
        continue;
      const std::string name = game_->terms().text(game_->roles[role]);
      const std::string evidence = graph_.is_complete() ? "can never win"
                                                        : fmt::format("wins none of {} random matches",
                                                                      fmt::group_digits(tally_.matches));
      report_.findings.push_back({gdl::lint::warning_at(
          head.span, fmt::format("`{}` {}: its best goal is {}", name, evidence, best))});
      if (!graph_.is_complete())
        report_.findings.back().diagnostic.notes.push_back({"a win may yet be possible, if it takes skill"});
      explained_.insert(head.span.begin);
      return;
    }
  }

  void check_silent_rules() {
    constexpr std::size_t most_quoted = 3;
    const bool is_proved = graph_.is_complete() && probes_.has_seen_all();
    const auto is_old = [&](gdl::Span head) {
      return head.source == &game_->program->source() &&
             (known_->is_blamed(head) || explained_.contains(head.begin));
    };
    std::vector<gdl::Span> dead = is_proved ? probes_.silent_rules() : probes_.impossible_rules(unit_);
    std::erase_if(dead, is_old);
    if (!is_proved) {
      report_.unseen_rules = probes_.silent_rules();
      std::erase_if(report_.unseen_rules, [&](gdl::Span head) {
        return is_old(head) || std::ranges::count(dead, head.begin, &gdl::Span::begin) > 0;
      });
    }
    if (dead.empty()) return;
    gdl::Diagnostic warning =
        gdl::lint::warning_at(dead.front(), "this rule never fires: its body holds in no reachable state");
    for (const gdl::Span head : dead | std::views::take(most_quoted) | std::views::drop(1))
      warning.notes.push_back({"nor does this one", gdl::place_of(head)});
    if (dead.size() > most_quoted)
      warning.notes.push_back(
          {"more of this kind: " + gdl::lint::lines_text(std::span(dead).subspan(most_quoted))});
    report_.findings.push_back({std::move(warning)});
  }

  const Game* game_;
  const gdl::lint::Draft* draft_;
  const gdl::lint::Warnings* known_;
  std::uint64_t seed_;
  std::uint64_t unit_;
  Walker walker_;
  Watch watch_;
  RuleProbes probes_;
  StateGraph graph_;
  Diagnosis diagnosis_;
  std::map<std::pair<Symptom::Kind, std::size_t>, Sighting> sightings_;  ///< The shortest of each.
  std::set<Outcome> outcomes_;
  Tally tally_;
  std::set<std::uint32_t> explained_;  ///< Where the heads begin of rules that a finding is about.
  PlayReport report_;
};

}  // namespace

PlayReport check_by_playing(const Game& game, const gdl::lint::Draft& draft, const gdl::lint::Warnings& known,
                            const CheckOptions& options) {
  return PlayCheck(game, draft, known, options).run();
}

std::string trace_of(const Game& game, const std::vector<Finding>& findings, std::uint64_t seed) {
  const Engine engine = Engine::interpreter(game);
  const std::unique_ptr<reasoner::Machine> machine = engine.make_machine();
  TraceWriter writer(game);
  std::string trace = trace_header(engine, seed, PerRole<std::string>(game.roles.size(), "check"));
  std::uint64_t number = 0;
  for (const Finding& finding : findings) {
    if (!finding.moves) continue;
    Match match(game, *machine);
    for (const JointMove& moves : *finding.moves) {
      writer.write_state(trace, number, match, &moves);
      match.make(moves);
    }
    writer.write_state(trace, number++, match, nullptr);
  }
  return trace;
}

}  // namespace ruletick::games::checking
