#pragma once

#include <chrono>
#include <map>

#include "reasoner/trace/trace_file.hpp"
#include "sims/run/set_up.hpp"
#include "viz/live/file_watch.hpp"
#include "viz/live/history.hpp"
#include "viz/live/plot.hpp"
#include "viz/looks/world_look.hpp"

namespace ruletick::viz {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// A simulation that someone is watching and changing. Only the constructor throws InputError: a later fault
/// becomes the `problem`, and leaves the last good rules and state in place.
class LiveRun {
 public:
  /// `view` may be empty.
  LiveRun(sims::Request request, std::filesystem::path view,
          const std::optional<reasoner::Executor>& executor);

  [[nodiscard]] const sims::Request& request() const { return request_; }
  [[nodiscard]] const sims::World& world() const { return loaded_->world; }
  [[nodiscard]] const gdl::Program& program() const { return *world().program; }
  [[nodiscard]] reasoner::Simulation& simulation() const { return *loaded_->simulation; }
  /// All that it reads.
  [[nodiscard]] std::vector<std::string> files() const;
  /// Rendered diagnostics; empty if all is well.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  void dismiss_problem() { problem_.clear(); }
  void report(std::string problem) { problem_ = std::move(problem); }
  /// Makes a fault in the work the problem. Returns whether there was none.
  bool attempt(const std::function<void()>& work);

  [[nodiscard]] std::uint64_t tick() const { return simulation().tick(); }
  /// The ticks that `seek` can reach.
  [[nodiscard]] std::uint64_t first_tick() const { return history_.first_tick(); }
  [[nodiscard]] std::uint64_t last_tick() const { return last_tick_; }
  /// How often it has begun at tick 0.
  [[nodiscard]] std::size_t restarts() const { return restarts_; }

  [[nodiscard]] const std::string& title() const { return scene_.title; }
  const Scene& scene();
  /// Null without a grid.
  const reasoner::Snapshot* grid();
  [[nodiscard]] const std::optional<Plot>& plot() const { return plot_; }
  void choose_plot(const std::string& name);
  /// Adds this tick to the plot, unless that has taken more than its share of the time of late.
  void update_plot();

  /// Returns false if it stops short, at the end of the run or at a fault.
  bool advance(std::uint64_t ticks);
  void seek(std::uint64_t tick);
  void reset();
  /// Makes the present state one that `undo` comes back to. `reset` does so itself.
  void remember_for_undo();
  [[nodiscard]] bool can_undo() const { return !undos_.empty(); }
  void undo();
  /// Cells were changed by hand since `note_saved`.
  [[nodiscard]] bool has_unsaved_cells() const { return has_unsaved_cells_; }
  void note_saved() { has_unsaved_cells_ = false; }
  /// A change at tick 0 changes what `reset` goes back to.
  void edit(const std::function<void(reasoner::Snapshot&)>& change);

  void set_parameter(const std::string& name, const std::string& value);
  void reset_parameters();
  [[nodiscard]] bool has_own_parameters() const { return !parameters_.empty(); }
  /// Reloads the rules and the view if a file was saved, and says whether one was.
  bool reload_if_saved();
  /// Starts again from a pattern, or with other rules.
  void open(const std::filesystem::path& file);
  /// Shows the trace's first run instead, as far as it is sound and there is room for it.
  void follow(reasoner::TraceFile& trace);

 private:
  using Parameters = std::map<std::string, std::string>;
  enum class Continuity : std::uint8_t { restart, carry_on, carry_on_if_sound };
  struct Undo {
    std::shared_ptr<const gdl::Program> program;
    reasoner::Snapshot state;
  };
  struct Loaded {
    sims::World world;
    std::unique_ptr<reasoner::Simulation> simulation;
    WorldLook look;
    bool is_start_edited = false;
  };

  void load(const sims::Request& request, const Parameters& parameters, Continuity continuity);
  void begin_at(reasoner::Snapshot state);
  void forget_picture();

  sims::Request request_;
  std::filesystem::path view_;
  std::optional<reasoner::Executor> executor_;
  Parameters parameters_;  ///< That the user has set in the window.
  Parameters defaults_;
  std::unique_ptr<Loaded> loaded_;
  FileWatch watch_;
  std::string problem_;

  std::deque<Undo> undos_;
  bool has_unsaved_cells_ = false;
  History history_;
  std::uint64_t last_tick_ = 0;
  std::size_t restarts_ = 0;
  bool is_recorded_ = false;  ///< The history has every tick, and is not to be replaced.
  Seconds unsaved_{};         ///< The work of the ticks since the history's last state.
  Seconds saving_{};          ///< What it took to make that state.

  std::shared_ptr<const reasoner::Snapshot> grid_;
  Scene scene_{.bounds = Rect().with_margin(), .background = colours::night};
  bool is_drawn_ = false;
  std::optional<Plot> plot_;
  Clock::time_point plot_due_;
  bool is_plotted_ = false;
};

}  // namespace ruletick::viz
