#include <random>
#include <sstream>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/controller_options.hpp"
#include "cli/game_options.hpp"
#include "cli/output.hpp"
#include "cli/simulation_options.hpp"
#include "cli/view_controller.hpp"
#include "cli/view_options.hpp"
#include "gdl/load.hpp"
#include "gdl/printer.hpp"
#include "viz/pictures/match_pictures.hpp"
#include "viz/pictures/run_pictures.hpp"
#include "viz/window/windows.hpp"

namespace ruletick::cli {
namespace {

constexpr std::uint64_t ticks_in_an_animation = 100;
constexpr std::uint64_t last_step = ~std::uint64_t{0};

/// A trace is sought in, so one from a pipe is kept in memory.
std::unique_ptr<std::istream> open_seekable(const std::string& path) {
  auto file = std::make_unique<std::ifstream>(gdl::open_input(path));
  if (std::filesystem::is_regular_file(path)) return file;
  auto copy = std::make_unique<std::stringstream>();
  *copy << file->rdbuf();
  copy->clear();
  return copy;
}

games::PerRole<games::Player> players_of(const std::vector<std::string>& names, const games::Game& game) {
  check_players(names, game, games::player_names);
  games::PerRole<games::Player> players(game.roles.size(), games::Player::random);
  for (std::size_t i = 0; i < names.size(); ++i)
    players[static_cast<games::RoleId>(i)] = static_cast<games::Player>(
        std::ranges::find(games::player_names, names[i]) - games::player_names.begin());
  return players;
}

/// Files that are easily given in each other's place.
void check_operands(const ViewCommand& command) {
  const auto extension = [](const std::string& file) {
    return gdl::lower_case(std::filesystem::path(file).extension().string());
  };
  const std::string& file = command.game.file;
  if (const std::filesystem::path rules = viz::subject_file_of(file); !rules.empty())
    throw UsageError(fmt::format("`{}` is a view; name its rules, `{}`", file, rules.string()));
  if (extension(file) == ".jsonl")
    throw UsageError(fmt::format("`{}` is a trace; the rule file comes before it", file));
  for (const std::string& operand : command.operands) {
    if (extension(operand) == ".rle" || extension(operand) == ".cells")
      throw UsageError(fmt::format(
          "`{0}` is a pattern, not a trace; `ruletick run {1} --pattern {0}` runs it", operand, file));
  }
}

/// Of a game or a simulation.
class Viewing {
 public:
  Viewing(const ViewCommand& command, gdl::Settings settings, const Console& console)
      : command_(&command),
        console_(&console),
        seed_(command.seed ? *command.seed : std::random_device()()),
        picture_(picture_for(command)),
        settings_(std::move(settings)) {
    if (!command.chart.empty() || !command.axes.empty())
      throw UsageError("--chart and --axes are for fuzzy controllers");
    if (command.operands.size() > 1) throw UsageError("only one trace can be viewed at a time");
    if (command.operands.empty()) return;
    trace_ = command.operands.front();
    stream_ = open_seekable(trace_);
    file_ = std::make_unique<reasoner::TraceFile>(*stream_, trace_);
    const gdl::Settings given = std::exchange(settings_, file_->header().settings);
    std::ranges::copy(given.parameters, std::back_inserter(settings_.parameters));
  }

  Status run(std::shared_ptr<const gdl::Program> program) {
    if (program->declarations.is_simulation) return view_run();
    if (program->settings != settings_) program = gdl::require_program(program->sources.front(), settings_);
    viz::MatchSetup setup{.game = std::make_unique<games::Game>(open_game(command_->game, program)),
                          .view = command_->look.view,
                          .save = save_file};
    setup.inputs = files_of(command_->game, *setup.game);
    setup.inputs.push_back(trace_);
    setup.step = step_or(
        picture_ && (file_ || is(viz::PictureFormat::pdf) || is(viz::PictureFormat::gif)) ? last_step : 0);
    return file_ ? view_trace(std::move(setup)) : view_live_match(std::move(setup));
  }

 private:
  [[nodiscard]] bool is(viz::PictureFormat format) const { return picture_ && picture_->format == format; }

  /// `--step`, which may be `last`, or else the default.
  [[nodiscard]] std::uint64_t step_or(std::uint64_t usual) const {
    if (command_->step.empty()) return usual;
    return command_->step == "last" ? last_step : std::stoull(command_->step);
  }

  void print_fresh_seed() const {
    if (!command_->seed) *console_->err << fmt::format("{}: seed {}\n", command_->game.file, seed_);
  }

  static void check_step(std::uint64_t step, std::uint64_t last, const char* what) {
    if (step > last && step != last_step)
      throw UsageError(fmt::format("--step: the {} ends at step {}", what, last));
  }

  [[nodiscard]] Status view_live_match(viz::MatchSetup setup) const {
    setup.live =
        std::make_unique<games::LiveMatch>(*setup.game, players_of(command_->players, *setup.game), seed_);
    games::LiveMatch& live = *setup.live;
    if (picture_ && live.has_person())
      throw UsageError("--players: a person plays in the window, so not with `--output`");
    while (live.record().last() < setup.step && live.advance()) {
    }
    if (setup.step > 0 || !picture_) print_fresh_seed();
    return show(live.record(), std::move(setup));
  }

  [[nodiscard]] Status view_trace(viz::MatchSetup setup) const {
    games::Game& game = *setup.game;
    games::TraceReader reader(*file_, game);
    if (const std::optional<games::State>& start = reader.start(); start && command_->game.state.empty())
      game.start = *start;
    games::TraceBrowser browser(game, *file_, reader);
    if (const auto number = command_->match; number && !browser.go_to(*number))
      throw gdl::InputError(
          trace_, fmt::format("the trace has no match {}; its last is {}", *number, browser.last_number()));
    if (!browser.record().fault) setup.warning = warnings_about(browser, *game.program);
    setup.trace = &browser;
    return show(browser.record(), std::move(setup));
  }

  [[nodiscard]] std::string warning(std::string message) const {
    return gdl::render(
        {.severity = gdl::Severity::warning, .place = {.file = trace_}, .message = std::move(message)});
  }

  [[nodiscard]] std::string warnings_about(const games::TraceBrowser& browser,
                                           const gdl::Program& program) const {
    std::string text;
    if (browser.is_cut_short())
      text +=
          warning(fmt::format("the trace is cut short in or after match {}; all before that can be viewed",
                              browser.last_number()));
    if (const reasoner::TraceHeader& header = file_->header();
        !header.hash.empty() && header.hash != gdl::rules_hash(program))
      text += warning(
          fmt::format("the trace was recorded with other rules, from {:?}, but this match agrees with these",
                      header.game));
    return text;
  }

  [[nodiscard]] Status show(const games::Record& record, viz::MatchSetup setup) const {
    const std::optional<gdl::Diagnostic> fault = record.fault;
    if (!fault) check_step(setup.step, record.last(), "match");
    setup.step = std::min<std::uint64_t>(setup.step, record.last());
    setup.look =
        std::make_unique<viz::GameLook>(*setup.game, viz::ViewRules::open(setup.view, *setup.game->program));
    const bool shows_fault = fault && (!picture_ || setup.step == record.last());
    *console_->err << setup.warning;
    if (fault)
      *console_->err << (shows_fault ? render(*fault)
                                     : warning(fmt::format("the match stops at step {}: {}", record.last(),
                                                           fault->message)));
    if (!picture_) {
      viz::show_match(std::move(setup));
      return Status::success;
    }
    std::ranges::move(setup.look->files(), std::back_inserter(setup.inputs));
    write_output(*command_, setup.inputs, *console_, [&, options = *picture_](std::ostream& out) {
      viz::write_match(out, *setup.look, record, setup.step, options);
    });
    return shows_fault ? Status::bad_input : Status::success;
  }

  [[nodiscard]] Status view_run() const {
    if (!command_->players.empty() || command_->match)
      throw UsageError("a simulation has neither players nor matches");
    viz::LiveRun run({.library = console_->library / "sims",
                      .file = command_->game.file,
                      .settings = settings_,
                      .state = command_->game.state,
                      .seed = file_ ? file_->header().seed.value_or(0) : seed_},
                     command_->look.view, executor_for({}));
    if (file_) run.follow(*file_);
    if (!file_ && run.program().declarations.chance) print_fresh_seed();
    const bool is_animation = is(viz::PictureFormat::gif);
    std::uint64_t last = step_or((file_ && picture_) || is_animation ? last_step : 0);
    if (file_) check_step(last, run.last_tick(), "trace");
    if (last == last_step) last = file_ ? run.last_tick() : ticks_in_an_animation;
    if (!picture_) {
      *console_->err << run.problem();
      if (last > 0) run.advance(last);
      viz::show_run(
          {&run, command_->step.empty() ? std::nullopt : std::optional(run.tick()), {trace_}, save_file});
      return Status::success;
    }
    viz::RunPictures pictures(run.program(), viz::ViewRules::open(command_->look.view, run.program()),
                              *picture_);
    do {
      pictures.record_tick(run.simulation());
    } while (run.tick() < last && run.advance(is_animation ? 1 : last));
    *console_->err << run.problem();
    std::vector<std::string> inputs = run.files();
    inputs.push_back(trace_);
    write_output(*command_, inputs, *console_,
                 [&](std::ostream& out) { pictures.finish(out, run.simulation()); });
    return run.problem().empty() ? Status::success : Status::bad_input;
  }

  const ViewCommand* command_;
  const Console* console_;
  std::uint64_t seed_;
  std::optional<viz::PictureOptions> picture_;
  gdl::Settings settings_;
  std::string trace_;
  std::unique_ptr<std::istream> stream_;
  std::unique_ptr<reasoner::TraceFile> file_;
};

}  // namespace

Status ViewCommand::run(const Console& console) const {
  check_operands(*this);
  const gdl::Settings settings = settings_of(game.parameters);
  if (sims::is_foreign_controller(game.file))
    return view_controller(*this, open_controller(game.file, settings, {}, console), console);
  const auto program = sims::load_rules(game.file, settings, console.library / "sims");
  if (sims::is_controller(*program)) return view_controller(*this, sims::Controller(program), console);
  return Viewing(*this, settings, console).run(program);
}

}  // namespace ruletick::cli
