#include "games/description/description.hpp"

#include <algorithm>

#include "games/checking/rule_probes.hpp"
#include "games/checking/state_graph.hpp"
#include "games/match/random_play.hpp"
#include "reasoner/ground/grounder.hpp"
#include "reasoner/ground/reachability.hpp"

namespace ruletick::games::description {
namespace {

using checking::family_of;

/// Classes are merged, by ever coarser keys, until they are this few or no key is left.
constexpr std::size_t readable_classes = 12;

void merge(TransitionClass& into, const TransitionClass& other) {
  for (const auto& [family, change] : other.changes) {
    into.changes[family].lost.add(change.lost);
    into.changes[family].gained.add(change.gained);
  }
}

void merge(TerminalClass& into, const TerminalClass& other) {
  for (const RoleId role : into.goals.ids()) into.goals[role].add(other.goals[role]);
}

/// A merged class keeps the example of its commonest part.
template <class Class, class Key>
void coarsen(std::vector<Class>& classes, const Key& key) {
  std::ranges::stable_sort(classes, std::greater(), &Class::count);
  if (classes.size() <= readable_classes) return;
  std::map<std::invoke_result_t<Key, const Class&>, std::size_t> places;
  std::vector<Class> merged;
  for (Class& each : classes) {
    const auto [entry, is_new] = places.try_emplace(key(each), merged.size());
    if (is_new) {
      merged.push_back(std::move(each));
    } else {
      merge(merged[entry->second], each);
      merged[entry->second].count += each.count;
    }
  }
  classes = std::move(merged);
  std::ranges::stable_sort(classes, std::greater(), &Class::count);
}

/// Numbers of fluents above `cap` count as one.
auto transition_key(const TransitionClass& transition, std::int64_t cap) {
  std::vector<std::tuple<Family, std::int64_t, std::int64_t>> changes;
  changes.reserve(transition.changes.size());
  for (const auto& [family, change] : transition.changes)
    changes.emplace_back(family, std::min(change.lost.most, cap), std::min(change.gained.most, cap));
  return std::pair(transition.moves, changes);
}

std::vector<std::uint32_t> offsets_of(const std::vector<gdl::Span>& heads) {
  std::vector<std::uint32_t> offsets(heads.size());
  std::ranges::transform(heads, offsets.begin(), &gdl::Span::begin);
  return offsets;
}

class Survey {
 public:
  Survey(const Game& game, const checking::CheckOptions& options)
      : game_(&game),
        unit_(checking::work_unit * options.effort),
        most_matches_(2000 * options.effort),
        walker_(game),
        probes_(game, 0),
        moves_seen_(game.roles.size()) {
    result_.seed = options.seed;
    result_.timed = checking::Clock(walker_).timed;
    result_.actions.resize(game.roles.size());
  }

  Description run() && {
    const std::uint64_t limit = walker_.spent() + (8 * unit_);
    for (std::uint64_t number = 0; number < most_matches_ && walker_.spent() < limit; ++number)
      play(number, limit + (20 * unit_));
    play_for_time();
    search();
    list_terms();
    for (auto& [key, transition] : transitions_) result_.transitions.push_back(std::move(transition));
    for (const std::int64_t cap : {2, 1, 0})
      coarsen(result_.transitions, [&](const TransitionClass& each) { return transition_key(each, cap); });
    for (auto& [key, terminal] : terminals_) result_.terminals.push_back(std::move(terminal));
    coarsen(result_.terminals, [](const TerminalClass& each) {
      const std::int64_t best = std::ranges::max(each.goals, {}, &Extent::most).most;
      std::vector<bool> leaders;
      for (const Extent goal : each.goals) leaders.push_back(goal.most == best);
      return std::pair(offsets_of(each.rules), leaders);
    });
    record_matches();
    return std::move(result_);
  }

 private:
  /// A random match, which its number replays.
  struct Sample {
    std::uint64_t number = 0;
    std::size_t length = 0;
  };

  Record::Step present_step(JointMove arrival) {
    Record::Step step{.state = as_set(walker_.state()), .arrival = std::move(arrival)};
    step.legal.resize(game_->roles.size());
    for (const RoleId role : walker_.appearance().choices.ids())
      step.legal[role].assign(walker_.legal(role).begin(), walker_.legal(role).end());
    return step;
  }

  void observe_state() {
    const checking::Appearance& now = walker_.appearance();
    ++result_.states_seen;
    finder_.observe(walker_.state());
    if (now.flaw != checking::Flaw::none && now.goals.empty()) ++result_.ill_formed;
    for (const RoleId role : now.choices.ids()) {
      result_.actions[role].choices.add(static_cast<std::int64_t>(now.choices[role]));
      moves_seen_[role].insert(walker_.legal(role).begin(), walker_.legal(role).end());
    }
  }

  /// Leaves the walker after the moves.
  Record example(const State& before, const JointMove& moves) {
    walker_.enter(before);
    Record record{.steps = {present_step({})}};
    if (moves.empty()) return record;
    walker_.make(moves);
    record.steps.push_back(present_step(moves));
    return record;
  }

  /// Returns its class, which it does not count.
  TransitionClass& observe_transition(const State& before, const JointMove& moves, const State& after) {
    TransitionClass seen;
    for (const Term move : moves) seen.moves.push_back(family_of(move));
    const auto count = [&](const State& from, const State& to, Extent TransitionClass::Change::* side) {
      const absl::flat_hash_set<Term> kept(to.begin(), to.end());
      for (const Term fluent : from) {
        if (kept.contains(fluent) || result_.timed.contains(family_of(fluent))) continue;
        Extent& extent = seen.changes.try_emplace(family_of(fluent), TransitionClass::Change{{0, 0}, {0, 0}})
                             .first->second.*
                         side;
        extent.least = ++extent.most;
      }
    };
    count(before, after, &TransitionClass::Change::lost);
    count(after, before, &TransitionClass::Change::gained);
    const auto [entry, is_new] =
        transitions_.try_emplace(transition_key(seen, std::numeric_limits<std::int64_t>::max()), seen);
    if (is_new) entry->second.example = example(before, moves);
    return entry->second;
  }

  void observe_terminal(const State& before, const JointMove& moves, const State& state, const Outcome& goals,
                        std::uint64_t weight) {
    const std::vector<gdl::Span> rules = probes_.fired_in(state, gdl::keyword::terminal);
    const auto [entry, is_new] = terminals_.try_emplace({offsets_of(rules), goals}, TerminalClass{rules});
    TerminalClass& terminal = entry->second;
    terminal.count += weight;
    if (!is_new) return;
    for (const int goal : goals) terminal.goals.push_back({goal, goal});
    terminal.example = example(before, moves);
  }

  /// Only matches that end well are counted, so that all shares are of the same matches.
  void count_steps(const std::vector<TransitionClass*>& steps) {
    result_.steps += steps.size();
    for (TransitionClass* step : steps) {
      ++step->count;
      for (const RoleId role : game_->roles.ids()) ++result_.actions[role].made[step->moves[role]];
    }
  }

  void play(std::uint64_t number, std::uint64_t limit) {
    reasoner::RandomWords random(result_.seed, number);
    State before = game_->start;
    JointMove moves;
    std::size_t length = 0;
    std::vector<TransitionClass*> steps;
    walker_.restart();
    for (observe_state(); !walker_.appearance().is_over(); observe_state()) {
      if (length++ == default_step_limit || walker_.spent() > limit) return;
      before = walker_.state();
      moves = walker_.random_move(random);
      walker_.make(moves);
      steps.push_back(&observe_transition(before, moves, walker_.state()));
    }
    const Outcome goals = walker_.appearance().goals;
    if (goals.empty()) return;
    result_.tally.add(goals, length);
    count_steps(steps);
    // A long match is tedious to read, so it is kept only until a shorter one with its outcome comes.
    constexpr std::size_t readable_length = 40;
    Sample& sample = samples_.try_emplace(goals, Sample{number, length}).first->second;
    if (sample.length > std::max(length, readable_length)) sample = {number, length};
    observe_terminal(before, moves, walker_.state(), goals, 1);
  }

  /// Adds the endings that only long matches have.
  void play_for_time() {
    const std::uint64_t limit = walker_.spent() + (checking::work_unit / 2);
    for (reasoner::RandomWords random(~result_.seed, 0); walker_.spent() < limit;) {
      State before = game_->start;
      JointMove moves;
      for (walker_.restart(); !walker_.appearance().is_over() && walker_.spent() < limit;
           walker_.make(moves)) {
        before = walker_.state();
        moves = walker_.stalling_move(random);
      }
      observe_state();
      if (const Outcome goals = walker_.appearance().goals; !goals.empty())
        observe_terminal(before, moves, walker_.state(), goals, 0);
    }
  }

  /// Adds what random play has missed, if the game is small.
  void search() {
    checking::StateGraph graph(walker_);
    graph.explore(unit_);
    if (result_.tally.matches > 0 && 4 * static_cast<double>(graph.depth()) >= result_.tally.mean_length())
      graph.explore(4 * unit_);
    if (!graph.is_complete()) return;
    result_.exact_states = graph.nodes().size();
    for (const checking::NodeId id : graph.nodes().ids()) {
      const checking::StateGraph::Node& node = graph.nodes()[id];
      walker_.enter(node.state);
      observe_state();
      std::vector<JointMove> choices(node.children.size());
      for (std::size_t i = 0; i < choices.size(); ++i) choices[i] = walker_.joint_move(i);
      for (std::size_t i = 0; i < choices.size(); ++i)
        observe_transition(node.state, choices[i], graph.nodes()[node.children[i]].state);
      if (!node.appearance.goals.empty())
        observe_terminal(graph.nodes()[node.parent].state, node.arrival, node.state, node.appearance.goals,
                         0);
    }
  }

  /// Returns whether the relaxed game could be played out within the budget.
  bool add_possible_terms(std::vector<Term>& fluents) {
    if (reasoner::find_changing_aggregate(*game_->program) != nullptr) return false;
    try {
      reasoner::Relaxation relaxed(*game_, *game_->program, 5 * unit_);
      std::ranges::copy(relaxed.evaluator().facts(gdl::keyword::truth).cells(), std::back_inserter(fluents));
      const std::span<const Term> moves = relaxed.evaluator().facts(gdl::keyword::does).cells();
      for (std::size_t i = 0; i < moves.size(); i += 2)
        moves_seen_[static_cast<RoleId>(std::ranges::find(game_->roles, moves[i]) - game_->roles.begin())]
            .insert(moves[i + 1]);
      return true;
    } catch (const reasoner::Exhausted&) {
      return false;
    } catch (const gdl::InputError&) {
      return false;  // Arithmetic may fail in a state that play never reaches.
    }
  }

  void list_terms() {
    std::vector<Term> fluents = finder_.fluents_seen();
    result_.lists_all_terms = result_.exact_states || add_possible_terms(fluents);
    for (TermFamily& family : families_of(game_->terms(), fluents))
      result_.variables.push_back(finder_.read(std::move(family)));
    for (const RoleId role : game_->roles.ids())
      result_.actions[role].kinds =
          families_of(game_->terms(), std::vector(moves_seen_[role].begin(), moves_seen_[role].end()));
  }

  void record_matches() {
    std::vector<std::pair<Outcome, Sample>> firsts(samples_.begin(), samples_.end());
    std::ranges::stable_sort(firsts, std::greater(),
                             [&](const auto& first) { return result_.tally.outcomes[first.first]; });
    std::vector<std::uint64_t> numbers;
    for (const auto& [outcome, sample] : firsts | std::views::take(2)) numbers.push_back(sample.number);
    if (numbers.size() == 1 && result_.tally.matches > 1) numbers.push_back(numbers.front() + 1);
    for (const std::uint64_t number : numbers) {
      reasoner::RandomWords random(result_.seed, number);
      walker_.restart();
      Record record{.number = number, .steps = {present_step({})}};
      while (!walker_.appearance().is_over() && record.last() < default_step_limit) {
        const JointMove moves = walker_.random_move(random);
        walker_.make(moves);
        record.steps.push_back(present_step(moves));
      }
      if (!walker_.appearance().goals.empty()) record.outcome = walker_.appearance().goals;
      result_.matches.push_back(std::move(record));
    }
  }

  const Game* game_;
  std::uint64_t unit_;
  std::uint64_t most_matches_;
  checking::Walker walker_;
  checking::RuleProbes probes_;
  VariableFinder finder_;
  PerRole<absl::flat_hash_set<Term>> moves_seen_;
  std::map<decltype(transition_key({}, 0)), TransitionClass> transitions_;
  std::map<std::pair<std::vector<std::uint32_t>, Outcome>, TerminalClass> terminals_;
  std::map<Outcome, Sample> samples_;
  Description result_;
};

}  // namespace

Description describe_game(const Game& game, const checking::CheckOptions& options) {
  return Survey(game, options).run();
}

}  // namespace ruletick::games::description
