#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include <numeric>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include "games.hpp"
#include "games/match/match.hpp"
#include "games/match/perft.hpp"
#include "games/match/random_play.hpp"
#include "games/trace/replay.hpp"

namespace ruletick::bench {
namespace {

using games::Engine;

constexpr int timed_runs = 3;
constexpr std::uint64_t signed_compiled_matches = 2048;
constexpr std::uint64_t signed_matches = 10;  // Where each state is handled alone.

struct Run {
  double work = 0;
  double seconds = 0;
  std::string signature;
};

/// Processor time on one thread, which other programs disturb less; on more, the time that passes.
double seconds_of(const std::function<void()>& work, int threads = 1) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t first_tick = std::clock();
  tbb::task_arena(threads).execute(work);
  const double processor =
      static_cast<double>(std::max<std::clock_t>(std::clock() - first_tick, 1)) / CLOCKS_PER_SEC;
  return threads == 1 ? processor
                      : std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Finds a number of matches that takes long enough, and times that. What one match takes is set-up, and is
/// left out.
Rate steady_rate(const std::function<Run(std::uint64_t matches)>& run, std::uint64_t first_matches,
                 double seconds) {
  constexpr double most_growth = 30;
  Run last = run(first_matches);
  Rate result{.signature = last.signature};
  Run set_up = run(1);
  set_up.seconds = std::min(set_up.seconds, run(1).seconds);
  const double enough = std::max(seconds / (timed_runs + 1), 2 * set_up.seconds);
  std::uint64_t matches = first_matches;
  while (last.seconds - set_up.seconds < enough) {
    const double growth = 1.3 * enough / std::max(last.seconds - set_up.seconds, enough / most_growth);
    matches = 1 + static_cast<std::uint64_t>(static_cast<double>(matches) * growth);
    last = run(matches);
  }
  for (int i = 1; i < timed_runs; ++i) last.seconds = std::min(last.seconds, run(matches).seconds);
  result.per_second = (last.work - set_up.work) / std::max(last.seconds - set_up.seconds, enough / 2);
  return result;
}

std::string signature_of(const games::Tally& tally) {
  std::uint64_t hash = 0;
  for (const auto& [outcome, matches] : tally.outcomes) {
    for (const int goal : outcome) hash = gdl::scramble(hash + goal);
    hash = gdl::scramble(hash + matches);
  }
  return fmt::format("{} steps, goals {:04x}", tally.steps, hash & 0xFFFFU);
}

/// A game's rules, compiled when a job first needs them.
class Subject {
 public:
  Subject(std::filesystem::path file, double seconds) : file_(std::move(file)), seconds_(seconds) {}

  [[nodiscard]] Rate first_match() const {
    Rate best;
    double spent = 0;
    for (int i = 0; i < timed_runs && spent < seconds_; ++i) {
      const double seconds = seconds_of([&] {
        const games::Game rules = games::load_game(gdl::read_source(file_));
        const Engine engine = best_engine(rules, reasoner::default_executor());
        best.signature =
            fmt::format("{}, {} steps", engine.name(), games::play_random_matches(engine, {.seed = 1}).steps);
      });
      best.per_second = std::max(best.per_second, 1 / seconds);
      spent += seconds;
    }
    return best;
  }

  Rate interpreted_matches() { return matches(Engine::interpreter(game()), 1); }
  Rate matches_on(const reasoner::Executor& executor) { return matches(best_engine(game(), executor), 1); }
  Rate matches_in(int threads) { return matches(engine(), threads); }

  /// As a search calls the library: every answer is taken out of the machine.
  Rate one_state_at_a_time() {
    const std::unique_ptr<reasoner::Machine> machine = engine().make_machine();
    const auto run = [&](std::uint64_t matches) {
      games::Tally tally;
      reasoner::RandomWords random(1, 0);
      const double seconds = seconds_of([&] {
        for (std::uint64_t i = 0; i < matches; ++i) play_out(*machine, random, tally);
      });
      return Run{static_cast<double>(std::max(tally.steps, matches)), seconds, signature_of(tally)};
    };
    return steady_rate(run, signed_matches, seconds_);
  }

  /// The depth follows from the counts, so it is the same on every machine.
  Rate perft() {
    constexpr std::size_t deepest = 30;
    const double most_expanded = engine().compiled_game() != nullptr ? 3e6 : 2e4;
    std::vector<std::uint64_t> nodes;
    double total = 0;
    double seconds = 0;
    while (total <= most_expanded && nodes.size() < deepest && (nodes.empty() || nodes.back() > 0)) {
      seconds = seconds_of([&] { nodes = games::perft(engine(), nodes.size() + 1); });
      total = std::accumulate(nodes.begin(), nodes.end(), 0.0);
    }
    seconds = std::min(seconds, seconds_of([&] { games::perft(engine(), nodes.size()); }));
    return {total / seconds, fmt::format("{:.0f} to depth {}", total, nodes.size())};
  }

  Rate trace() {
    const absl::Cleanup remove = remove_trace;
    return steady_rate([&](std::uint64_t matches) { return write_trace(matches); }, signed_matches, seconds_);
  }

  Rate replay(bool prints_lines) {
    const absl::Cleanup remove = remove_trace;
    std::uint64_t written = 0;
    const auto run = [&](std::uint64_t matches) {
      if (std::exchange(written, matches) != matches) write_trace(matches);
      std::ofstream nowhere("/dev/null");
      games::ReplayObserver observer;
      if (prints_lines) observer.line = [&](std::string_view line) { nowhere << line; };
      games::Tally tally;
      const double seconds = seconds_of([&] {
        std::ifstream stream = gdl::open_input(trace_path());
        reasoner::TraceFile file(stream, trace_path().string());
        games::TraceReader reader(file, game());
        tally = games::replay(engine(), reader, observer).tally;
      });
      return Run{static_cast<double>(file_size(trace_path())), seconds, signature_of(tally)};
    };
    return steady_rate(run, signed_matches, seconds_);
  }

 private:
  /// A game that cannot be compiled still counts, at the interpreter's rate.
  static Engine best_engine(const games::Game& rules, const reasoner::Executor& executor) {
    try {
      return Engine::compiled(rules, executor);
    } catch (const games::NotCompilable&) {
      return Engine::interpreter(rules);
    }
  }

  static std::filesystem::path trace_path() {
    return std::filesystem::path(RULETICK_BINARY_DIR) / "bench" / fmt::format("trace-{}.jsonl", getpid());
  }
  static void remove_trace() {
    std::error_code is_gone;
    std::filesystem::remove(trace_path(), is_gone);
  }

  const games::Game& game() {
    return game_ ? *game_ : game_.emplace(games::load_game(gdl::read_source(file_)));
  }
  const Engine& engine() {
    return engine_ ? *engine_ : engine_.emplace(best_engine(game(), reasoner::default_executor()));
  }

  [[nodiscard]] Rate matches(const Engine& used, int threads) const {
    const auto run = [&](std::uint64_t count) {
      games::Tally tally;
      const double seconds = seconds_of(
          [&] { tally = games::play_random_matches(used, {.matches = count, .seed = 1}); }, threads);
      return Run{static_cast<double>(std::max(tally.steps, count)), seconds, signature_of(tally)};
    };
    return steady_rate(run, used.compiled_game() != nullptr ? signed_compiled_matches : signed_matches,
                       seconds_);
  }

  /// A match that is ill-formed or endless just stops.
  void play_out(reasoner::Machine& machine, reasoner::RandomWords& random, games::Tally& tally) {
    const games::Game& rules = game();
    games::JointMove moves(rules.roles.size());
    std::uint64_t steps = 0;
    for (machine.load(rules.start); !machine.terminal() && steps < games::default_step_limit; ++steps) {
      for (const games::RoleId role : moves.ids()) {
        const std::span<const gdl::Term> legal = machine.legal(role);
        if (legal.empty()) return;
        moves[role] = legal[random.below(legal.size())];
      }
      machine.load(machine.next(moves));
    }
    outcome_.clear();
    for (const games::RoleId role : moves.ids()) {
      for (const gdl::Term goal : machine.goals(role))
        outcome_.push_back(rules.terms().integer(goal).value_or(0));
    }
    tally.add(outcome_, steps);
  }

  /// The system's time for writing the file counts, but not that for freeing the last one.
  Run write_trace(std::uint64_t matches) {
    remove_trace();
    const Engine& used = engine();
    std::ofstream file(trace_path(), std::ios::binary);
    std::uint64_t bytes = 0;
    const auto write = [&](std::string_view lines) {
      bytes += lines.size();
      if (!(file << lines << std::flush)) throw std::runtime_error("cannot write " + trace_path().string());
    };
    const double seconds = seconds_of(
        [&] { games::play_random_matches(used, {.matches = matches, .seed = 1, .trace = write}); });
    return {static_cast<double>(bytes), seconds, fmt::format("{} bytes", bytes)};
  }

  std::filesystem::path file_;
  double seconds_;
  std::optional<games::Game> game_;
  std::optional<Engine> engine_;
  games::Outcome outcome_;
};

}  // namespace

std::vector<GameJob> game_jobs(const std::filesystem::path& file, double seconds) {
  using Baseline = GameJob::Baseline;
  const auto subject = std::make_shared<Subject>(file, seconds);
  std::vector<GameJob> jobs{
      {"first match", "", Baseline::peer_set_up, [=] { return subject->first_match(); }},
      {interpreter_job, "states", Baseline::peer_rate, [=] { return subject->interpreted_matches(); }},
      {fastest_matches_job, "states", Baseline::peer_rate, [=] { return subject->matches_in(1); }},
      {"random matches, 2 threads", "states", Baseline::fastest_matches,
       [=] { return subject->matches_in(2); }}};
  for (const reasoner::Executor& executor : reasoner::available_executors()) {
    if (executor.name == reasoner::default_executor().name) continue;
    jobs.push_back({fmt::format("random matches, {}", executor.name), "states", Baseline::fastest_matches,
                    [=] { return subject->matches_on(executor); }});
  }
  jobs.insert(
      jobs.end(),
      {{"one state at a time", "states", Baseline::peer_rate, [=] { return subject->one_state_at_a_time(); }},
       {"perft", "nodes", Baseline::none, [=] { return subject->perft(); }},
       {"trace writing", "bytes", Baseline::none, [=] { return subject->trace(); }},
       {"trace replay", "bytes", Baseline::none, [=] { return subject->replay(false); }},
       {"trace replay, with lines", "bytes", Baseline::none, [=] { return subject->replay(true); }}});
  return jobs;
}

}  // namespace ruletick::bench
