#include "viz/live/live_run.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "sims/run/carry_over.hpp"
#include "sims/trace/replay.hpp"

namespace ruletick::viz {
namespace {

using reasoner::Snapshot;

// Going back reruns the ticks since the nearest saved state, so one is saved after this much work, or after
// ten times the work of saving it. A flock adds up in another order after a restore, and that must not grow
// visible.
constexpr Seconds work_between_states(0.01);
constexpr std::uint64_t most_ticks_between_flocks = 32;
constexpr int plot_pauses = 4;  // For each unit of time that the plot takes.

std::map<std::string, std::string> values_of(const gdl::Program& program) {
  std::map<std::string, std::string> values;
  for (const gdl::Parameter& parameter : program.declarations.parameters)
    values[parameter.name] = program.terms->text(parameter.value);
  return values;
}

/// Ends a replay early.
struct Enough : std::exception {};

}  // namespace

LiveRun::LiveRun(sims::Request request, std::filesystem::path view,
                 const std::optional<reasoner::Executor>& executor)
    : request_(std::move(request)), view_(std::move(view)), executor_(executor) {
  load(request_, {}, Continuity::restart);
}

std::vector<std::string> LiveRun::files() const {
  std::vector<std::string> names = world().files;
  if (const ViewRules* view = loaded_->look.view())
    std::ranges::copy(view->files(), std::back_inserter(names));
  return names;
}

bool LiveRun::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const gdl::InputError& error) {
    problem_ = error.what();
    watch_.add(error);
  } catch (const std::invalid_argument& error) {
    problem_ = error.what();
  }
  return false;
}

/// Nothing changes until all has loaded and the state has been drawn.
void LiveRun::load(const sims::Request& request, const Parameters& parameters, Continuity continuity) {
  sims::Request adjusted = request;
  std::ranges::copy(parameters, std::back_inserter(adjusted.settings.parameters));
  sims::World fresh = sims::set_up(adjusted);
  const std::shared_ptr<const gdl::Program> rules = fresh.program;
  auto next =
      std::make_unique<Loaded>(Loaded{std::move(fresh), nullptr, WorldLook(ViewRules::open(view_, *rules))});
  std::optional<Snapshot> carried;
  if (continuity != Continuity::restart && !sims::differ_only_at_the_start(program(), *rules))
    carried = sims::carry_over(program(), simulation().snapshot(), *rules);
  if (carried && loaded_->is_start_edited) {
    next->is_start_edited = true;
    next->world.start = sims::carry_over(program(), world().start, *rules).value_or(next->world.start);
  }
  const Snapshot& state = carried && carried->tick > 0 ? *carried : next->world.start;
  next->simulation = std::make_unique<reasoner::Simulation>(rules, state, request.seed, executor_);
  if (continuity == Continuity::carry_on_if_sound) {
    next->simulation->advance();
    next->simulation->restore(state);
  }
  std::shared_ptr<const Snapshot> cells = grid_of(*next->simulation);
  scene_ = next->look.draw(*next->simulation, cells);
  std::string plotted = next->look.view() != nullptr ? next->look.view()->plot() : "";

  if (has_unsaved_cells_ && (!carried || carried->tick == 0)) remember_for_undo();
  (history_ = {}).add(state);
  last_tick_ = state.tick;
  restarts_ += carried ? 0 : 1;
  loaded_ = std::move(next);
  request_ = request;
  parameters_ = parameters;
  if (parameters.empty()) defaults_ = values_of(program());
  grid_ = std::move(cells);
  is_drawn_ = true;
  is_recorded_ = is_plotted_ = false;
  problem_.clear();
  for (const gdl::Diagnostic& warning : world().warnings)
    problem_ += continuity == Continuity::restart ? render(warning) : "";
  for (const std::string& file : files()) watch_.add(file);
  watch_.add(view_file_of(program()));

  const std::vector<std::string> choices = Plot::choices(program());
  if (plot_ && continuity != Continuity::restart && std::ranges::count(choices, plot_->name()) > 0) return;
  const auto wanted = std::ranges::find_if(choices, [&](const std::string& name) {
    return plotted.empty() || absl::EqualsIgnoreCase(name, plotted);
  });
  choose_plot(wanted == choices.end() ? plotted : *wanted);
}

void LiveRun::forget_picture() {
  grid_.reset();
  is_drawn_ = is_plotted_ = false;
}

const Snapshot* LiveRun::grid() {
  if (!grid_) grid_ = grid_of(simulation());
  return grid_.get();
}

const Scene& LiveRun::scene() {
  grid();
  if (!std::exchange(is_drawn_, true)) attempt([&] { scene_ = loaded_->look.draw(simulation(), grid_); });
  return scene_;
}

void LiveRun::choose_plot(const std::string& name) {
  plot_.reset();
  if (!name.empty()) attempt([&] { plot_.emplace(program(), name); });
  plot_due_ = {};
  is_plotted_ = false;
}

void LiveRun::update_plot() {
  const Clock::time_point start = Clock::now();
  if (!plot_ || is_plotted_ || start < plot_due_) return;
  is_plotted_ = true;
  const bool is_past =
      tick() < last_tick_ && !plot_->samples().empty() && tick() <= plot_->samples().back().tick;
  if (!is_past && !attempt([&, &curve = *plot_] { curve.sample(simulation(), grid()); })) plot_.reset();
  plot_due_ = start + ((1 + plot_pauses) * (Clock::now() - start));
}

bool LiveRun::advance(std::uint64_t ticks) {
  const std::uint64_t goal = tick() + ticks;
  if (is_recorded_) {
    seek(goal);
    return tick() == goal;
  }
  history_.forget_after(tick());
  const Clock::time_point start = Clock::now();
  attempt([&] { simulation().advance(ticks); });
  const Clock::time_point end = Clock::now();
  last_tick_ = tick();
  forget_picture();
  unsaved_ += end - start;
  const bool is_flock_due = !program().declarations.space.empty() &&
                            tick() - history_.at_or_before(tick()).tick >= most_ticks_between_flocks;
  if (unsaved_ > std::max(work_between_states, 10 * saving_) || is_flock_due) {
    history_.add(simulation().snapshot());
    unsaved_ = {};
    saving_ = Clock::now() - end;
  }
  return tick() == goal;
}

void LiveRun::seek(std::uint64_t tick) {
  tick = std::clamp(tick, first_tick(), last_tick_);
  if (tick == this->tick()) return;
  attempt([&] {
    const Snapshot& nearest = history_.at_or_before(tick);
    if (this->tick() > tick || this->tick() < nearest.tick) simulation().restore(nearest);
    simulation().advance(tick - this->tick());
  });
  forget_picture();
}

void LiveRun::begin_at(Snapshot state) {
  simulation().restore(state);
  last_tick_ = state.tick;
  history_.add(std::move(state));
  is_recorded_ = false;
  forget_picture();
}

void LiveRun::remember_for_undo() {
  constexpr std::size_t most_undos = 20;
  undos_.push_back({world().program, simulation().snapshot()});
  if (undos_.size() > most_undos) undos_.pop_front();
}

void LiveRun::undo() {
  if (undos_.empty()) return;
  const std::optional<Snapshot> state =
      sims::carry_over(*undos_.back().program, undos_.back().state, program());
  if (!state) {
    problem_ = "the state before that does not fit the grid or the fluents as they are now";
    return;
  }
  undos_.pop_back();
  edit([&](Snapshot& now) { now = *state; });
}

void LiveRun::reset() {
  ++restarts_;
  if (is_recorded_) {
    seek(0);
    return;
  }
  remember_for_undo();
  attempt([&] { begin_at(world().start); });
}

void LiveRun::edit(const std::function<void(Snapshot&)>& change) {
  attempt([&] {
    Snapshot state = simulation().snapshot();
    change(state);
    begin_at(state);
    has_unsaved_cells_ = program().declarations.grid.has_value();
    if (state.tick != 0) return;
    loaded_->world.start = std::move(state);
    loaded_->is_start_edited = true;
  });
}

void LiveRun::set_parameter(const std::string& name, const std::string& value) {
  Parameters changed = parameters_;
  changed[name] = value;
  attempt([&] { load(request_, changed, Continuity::carry_on); });
}

void LiveRun::reset_parameters() {
  attempt([&] { load(request_, {}, Continuity::carry_on); });
}

bool LiveRun::reload_if_saved() {
  if (!watch_.has_changed()) return false;
  attempt([&] {
    // A slider's value gives way if the file now says something else of its parameter, or nothing.
    const Parameters defaults =
        values_of(*sims::load_rules(request_.file, request_.settings, request_.library));
    Parameters kept = parameters_;
    std::erase_if(kept, [&](const auto& entry) {
      return !defaults.contains(entry.first) || defaults.at(entry.first) != defaults_[entry.first];
    });
    load(request_, kept, Continuity::carry_on_if_sound);
    defaults_ = defaults;
  });
  return true;
}

void LiveRun::open(const std::filesystem::path& file) {
  attempt([&] {
    sims::Request request{.library = request_.library, .file = file, .seed = request_.seed};
    // A window that was opened on a pattern runs each pattern under its own rule.
    const bool keeps_rules =
        !sims::is_pattern(*gdl::read_source(request_.file)) && sims::is_pattern(*gdl::read_source(file));
    if (keeps_rules)
      request = {request_.library, request_.file, request_.settings, file, {}, {}, request_.seed};
    load(request, keeps_rules ? parameters_ : Parameters(), Continuity::restart);
  });
}

void LiveRun::follow(reasoner::TraceFile& trace) {
  History recorded;
  std::optional<std::uint64_t> last;
  try {
    sims::replay(
        world().program, executor_, trace, [&](reasoner::Simulation&, const sims::ReplayedState& each) {
          recorded.add(*each.state);
          last = each.state->tick;
          if (each.is_last) throw Enough();
          if (recorded.bytes() < max_history_bytes / 2) return;
          trace.fail(fmt::format("the limit for viewing a run is {} MiB of states, so it stops at this tick",
                                 max_history_bytes >> 21U));
        });
  } catch (const Enough&) {
    problem_.clear();
  } catch (const gdl::InputError& error) {
    if (!last) throw;
    problem_ = error.what();
  }
  history_ = std::move(recorded);
  last_tick_ = last.value_or(0);
  is_recorded_ = true;
  // Each tick is restored, and for agents that is far quicker without compiling.
  loaded_->simulation =
      std::make_unique<reasoner::Simulation>(world().program, history_.at_or_before(0), request_.seed,
                                             program().declarations.grid ? executor_ : std::nullopt);
  forget_picture();
}

}  // namespace ruletick::viz
