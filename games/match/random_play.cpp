#include "games/match/random_play.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include <fmt/core.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "games/match/match.hpp"
#include "games/trace/rehearsal.hpp"
#include "games/trace/trace_writer.hpp"
#include "reasoner/compiled/playouts.hpp"

namespace ruletick::games {
namespace {

using reasoner::lane_count;
using reasoner::Playouts;
using Moves = std::vector<JointMove>;

// Matches go to the threads in jobs of about this many states, unless whole blocks run in kernels.
constexpr std::uint64_t states_per_job = 1024;
// The lines of so many compiled jobs may wait in memory. Fewer threads than that already outrun a disk.
constexpr std::size_t most_traced_jobs = 8;

/// The last matches of a block leave lanes idle, so blocks should be long; threads need many of them.
std::uint64_t block_size(std::uint64_t matches) {
  constexpr double most_per_lane = 2048;
  const double batches = static_cast<double>(matches) / lane_count;
  return lane_count * static_cast<std::uint64_t>(std::clamp(3 * std::sqrt(batches), 1.0, most_per_lane));
}

/// Some consecutive matches, on their way through the pipeline.
struct Job {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::vector<Moves> moves;  ///< As the kernels recorded them, or as they were played.
  Tally tally;
  std::string trace;
  std::optional<gdl::Diagnostic> error;
};

/// Hands out jobs in order, plays them in parallel, and collects them in order.
class RandomPlay {
 public:
  RandomPlay(const Engine& engine, const PlayOptions& options)
      : engine_(&engine), options_(&options), block_(block_size(options.matches)), workers_([&engine] {
          return Worker{.machine = std::make_unique<Rehearsal>(engine), .writer = TraceWriter(engine.game())};
        }) {
    if (const auto* compiled = engine.compiled_game())
      kernels_ = std::make_unique<reasoner::PlayoutKernels>(*compiled, options.step_limit);
  }

  Tally run() && {
    using tbb::filter_mode;
    const auto hand_out = [this](tbb::flow_control& control) {
      if (handed_out_ == options_->matches) control.stop();
      return next_job();
    };
    const auto play = [this](Job job) {
      play_job(job);
      return job;
    };
    const std::size_t jobs = 4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    tbb::parallel_pipeline(kernels_ && options_->trace ? std::min(jobs, most_traced_jobs) : jobs,
                           tbb::make_filter<void, Job>(filter_mode::serial_in_order, hand_out) &
                               tbb::make_filter<Job, Job>(filter_mode::parallel, play) &
                               tbb::make_filter<Job, void>(filter_mode::serial_in_order,
                                                           [this](const Job& job) { collect(job); }));
    return tally_;
  }

 private:
  struct Worker {
    std::unique_ptr<Rehearsal> machine;
    TraceWriter writer;
  };

  [[nodiscard]] bool is_recording() const { return options_->trace || options_->moves; }
  [[nodiscard]] Playouts block_from(std::uint64_t first) const {
    return {*kernels_, options_->seed, first / block_, std::min(block_, options_->matches - first)};
  }

  Job next_job() {
    Job job{.first = handed_out_};
    const std::uint64_t left = options_->matches - handed_out_;
    if (!kernels_) {
      job.count = std::min(left, interpreted_per_job_.load());
    } else if (!is_recording()) {
      job.count = std::min(left, block_);
    } else {
      std::uint64_t bytes = 0;
      for (; job.count < std::min<std::uint64_t>(left, Rehearsal::most_matches) &&
             bytes < Rehearsal::most_trace_bytes;
           ++job.count) {
        if ((job.first + job.count) % block_ == 0)
          recorder_ = std::make_unique<Playouts>(block_from(job.first + job.count));
        bytes += bytes_per_line_ * (1 + job.moves.emplace_back(recorder_->next_match().moves).size());
      }
      if (options_->trace) job.trace.reserve(bytes + (bytes / 8));
    }
    handed_out_ += job.count;
    return job;
  }

  void play_job(Job& job) {
    if (!kernels_ || is_recording()) {
      Rehearsal& machine = *workers_.local().machine;
      machine.rehearse(job.moves);
      for (std::uint64_t i = 0; i < job.count && !job.error; ++i) {
        if (kernels_) {
          machine.cue(i);
          follow(job, job.first + i, job.moves[i]);
        } else {
          reasoner::RandomWords random(options_->seed, job.first + i);
          const Match match =
              play(job, job.first + i, [&](const Match& now) { return random_moves(now, random); });
          if (options_->moves) job.moves.push_back(match.history());
        }
      }
    } else if (const std::optional<Tally> tally = block_from(job.first).tally()) {
      job.tally = *tally;
    } else {
      // The kernels only say that there is a fault. Playing the block again finds the moves that reach it.
      Playouts again = block_from(job.first);
      for (std::uint64_t number = job.first; !job.error; ++number) {
        if (const Playouts::Match match = again.next_match(); match.faulty) follow(job, number, match.moves);
      }
    }
  }

  void follow(Job& job, std::uint64_t number, const Moves& moves) {
    play(job, number, [&](const Match& now) { return moves.at(now.step()); });
  }

  Match play(Job& job, std::uint64_t number, const std::function<JointMove(const Match&)>& choose) {
    Worker& worker = workers_.local();
    Match match(engine_->game(), *worker.machine);
    while (!match.is_over() && match.step() < options_->step_limit) {
      JointMove moves = choose(match);
      if (options_->trace) worker.writer.write_state(job.trace, number, match, &moves);
      match.make(std::move(moves));
    }
    if (options_->trace) worker.writer.write_state(job.trace, number, match, nullptr);
    if (const std::optional<Outcome>& outcome = match.outcome()) {
      job.tally.add(*outcome, match.step());
    } else {
      job.error = match.explain(match.fault().value_or(
          Match::Fault{fmt::format("a match has not ended at the step limit of {}", options_->step_limit),
                       gdl::keyword::terminal}));
      job.error->notes.insert(job.error->notes.begin(), {fmt::format("in match {} of seed {}, at step {}",
                                                                     number, options_->seed, match.step())});
    }
    return match;
  }

  void collect(const Job& job) {
    if (options_->trace) options_->trace(job.trace);
    if (job.error) throw gdl::InputError(*job.error);
    if (options_->moves) std::ranges::for_each(job.moves, options_->moves);
    tally_.add(job.tally);
    if (!job.trace.empty()) bytes_per_line_ = job.trace.size() / (job.tally.steps + job.tally.matches);
    const std::uint64_t fair_share =
        1 + (options_->matches / (16 * static_cast<std::uint64_t>(tbb::this_task_arena::max_concurrency())));
    interpreted_per_job_ =
        std::min(fair_share, 1 + (states_per_job * tally_.matches / (tally_.steps + tally_.matches)));
    if (options_->progress)
      options_->progress(static_cast<double>(tally_.matches) / static_cast<double>(options_->matches));
  }

  const Engine* engine_;
  const PlayOptions* options_;
  std::uint64_t block_;
  std::unique_ptr<reasoner::PlayoutKernels> kernels_;
  tbb::enumerable_thread_specific<Worker> workers_;
  std::unique_ptr<Playouts> recorder_;
  std::uint64_t handed_out_ = 0;
  /// An interpreted match has its own seed, so how they are grouped does not matter.
  std::atomic<std::uint64_t> interpreted_per_job_ = 1;
  std::atomic<std::uint64_t> bytes_per_line_ = 4096;  ///< Of the latest job's trace.
  Tally tally_;
};

}  // namespace

Tally play_random_matches(const Engine& engine, const PlayOptions& options) {
  return RandomPlay(engine, options).run();
}

}  // namespace ruletick::games
