#include <random>
#include <sstream>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/game_options.hpp"
#include "cli/output.hpp"
#include "cli/simulation_options.hpp"
#include "cli/view_options.hpp"
#include "gdl/printer.hpp"
#include "viz/pictures/match_pictures.hpp"
#include "viz/pictures/run_pictures.hpp"
#include "viz/window/windows.hpp"

namespace ruletick::cli {
namespace {

constexpr std::uint64_t ticks_in_an_animation = 100;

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

class Viewing {
 public:
  Viewing(const ViewCommand& command, const Console& console)
      : command_(&command), console_(&console), seed_(command.seed ? *command.seed : std::random_device()()) {
    if (!command.output.empty() || !command.format.empty())
      picture_ = require_picture(command.output, command.format, command.look);
    if (command.trace.empty()) return;
    stream_ = open_seekable(command.trace);
    file_ = std::make_unique<reasoner::TraceFile>(*stream_, command.trace);
    settings_ = file_->header().settings;
  }

  Status run() {
    std::ranges::copy(settings_of(command_->game.parameters).parameters,
                      std::back_inserter(settings_.parameters));
    if (const std::filesystem::path rules = viz::subject_file_of(command_->game.file); !rules.empty())
      throw UsageError(
          fmt::format("`{}` is a view; name its rules, `{}`", command_->game.file, rules.string()));
    const auto program = sims::load_rules(command_->game.file, settings_, console_->library / "sims");
    return program->declarations.is_simulation ? view_run() : view_match(open_game(command_->game, program));
  }

 private:
  [[nodiscard]] bool wants_all_steps() const {
    return picture_ &&
           (picture_->format == viz::PictureFormat::pdf || picture_->format == viz::PictureFormat::gif);
  }

  /// `--step`, which may be `last`, or else the default.
  [[nodiscard]] std::uint64_t step_or(std::uint64_t usual) const {
    if (command_->step.empty()) return usual;
    return command_->step == "last" ? ~std::uint64_t{0} : std::stoull(command_->step);
  }

  void check_step(std::uint64_t step, std::uint64_t last, const char* what) const {
    if (step > last && step != ~std::uint64_t{0})
      throw UsageError(fmt::format("--step: the {} ends at step {}", what, last));
  }

  void write(std::vector<std::string> inputs, const std::function<void(std::ostream&)>& contents) const {
    inputs.push_back(command_->trace);
    if (command_->output.empty() || command_->output == "-") {
      contents(*console_->out);
    } else {
      save_file(command_->output, inputs, contents);
    }
  }

  Status view_match(games::Game game) {
    viz::MatchSetup setup{
        .view = command_->look.view, .inputs = files_of(command_->game, game), .save = save_file};
    setup.inputs.push_back(command_->trace);
    const std::uint64_t step = step_or(picture_ && (file_ || wants_all_steps()) ? ~std::uint64_t{0} : 0);
    if (!file_) {
      games::LiveMatch live(game, players_of(command_->players, game), seed_);
      if (picture_ && std::ranges::count(live.players(), games::Player::human) > 0)
        throw UsageError("--players: a person plays in the window, so not with `--output`");
      while (live.record().last() < step && live.advance()) {
      }
      if (!command_->seed && (step > 0 || !picture_))
        *console_->err << fmt::format("{}: seed {}\n", command_->game.file, seed_);
      setup.live = &live;
      return show(game, live.record(), step, std::move(setup));
    }
    games::TraceReader reader(*file_, game);
    if (const std::optional<games::State>& start = reader.start(); start && command_->game.state.empty())
      game.start = *start;
    games::TraceBrowser browser(game, *file_, reader);
    if (const auto number = command_->match; number && !browser.go_to(*number))
      throw gdl::InputError(command_->trace, fmt::format("the trace has no match {}; its last is {}", *number,
                                                         browser.last_number()));
    if (!browser.record().fault) setup.warning = warnings_about(browser, *game.program);
    setup.trace = &browser;
    return show(game, browser.record(), step, std::move(setup));
  }

  [[nodiscard]] std::string warnings_about(const games::TraceBrowser& browser,
                                           const gdl::Program& program) const {
    std::string text;
    const auto warn = [&](std::string message) {
      text += gdl::render({.severity = gdl::Severity::warning,
                           .place = {.file = command_->trace},
                           .message = std::move(message)});
    };
    if (browser.is_cut_short())
      warn(fmt::format("the trace is cut short in or after match {}; all before that can be viewed",
                       browser.last_number()));
    if (const reasoner::TraceHeader& header = file_->header();
        !header.hash.empty() && header.hash != gdl::rules_hash(program))
      warn(fmt::format("the trace was recorded with other rules, from {:?}, but this match agrees with these",
                       header.game));
    return text;
  }

  Status show(const games::Game& game, const games::Record& record, std::uint64_t step,
              viz::MatchSetup setup) const {
    if (!record.fault) check_step(step, record.last(), "match");
    setup.step = std::min<std::uint64_t>(step, record.last());
    setup.look = std::make_unique<viz::GameLook>(game, viz::ViewRules::open(setup.view, *game.program));
    *console_->err << setup.warning;
    const std::optional<gdl::Diagnostic> fault = record.fault;
    if (fault) *console_->err << render(*fault);
    if (!picture_) {
      viz::show_match(std::move(setup));
      return Status::success;
    }
    std::ranges::move(setup.look->files(), std::back_inserter(setup.inputs));
    write(setup.inputs, [&, &options = *picture_](std::ostream& out) {
      viz::write_match(out, *setup.look, record, setup.step, options);
    });
    return fault ? Status::bad_input : Status::success;
  }

  Status view_run() {
    if (!command_->players.empty() || command_->match)
      throw UsageError("a simulation has neither players nor matches");
    viz::LiveRun run({.library = console_->library / "sims",
                      .file = command_->game.file,
                      .settings = settings_,
                      .state = command_->game.state,
                      .seed = file_ ? file_->header().seed.value_or(0) : seed_},
                     command_->look.view, executor_for({}));
    if (file_) run.follow(*file_);
    const bool is_animation = picture_ && picture_->format == viz::PictureFormat::gif;
    std::uint64_t last =
        step_or(file_ && picture_ ? run.last_tick() : ticks_in_an_animation * (is_animation ? 1 : 0));
    if (file_) check_step(last, run.last_tick(), "trace");
    if (last == ~std::uint64_t{0}) last = file_ ? run.last_tick() : ticks_in_an_animation;
    if (!picture_) {
      *console_->err << run.problem();
      if (last > 0) run.advance(last);
      viz::show_run({&run,
                     command_->step.empty() ? std::nullopt : std::optional(run.tick()),
                     {command_->trace},
                     save_file});
      return Status::success;
    }
    viz::RunPictures pictures(run.program(), viz::ViewRules::open(command_->look.view, run.program()),
                              *picture_);
    do {
      pictures.record_tick(run.simulation());
    } while (run.tick() < last && run.advance(is_animation ? 1 : last));
    *console_->err << run.problem();
    write(run.files(), [&](std::ostream& out) { pictures.finish(out, run.simulation()); });
    return run.problem().empty() ? Status::success : Status::bad_input;
  }

  const ViewCommand* command_;
  const Console* console_;
  std::uint64_t seed_;
  std::optional<viz::PictureOptions> picture_;
  std::unique_ptr<std::istream> stream_;
  std::unique_ptr<reasoner::TraceFile> file_;
  gdl::Settings settings_;
};

}  // namespace

Status ViewCommand::run(const Console& console) const { return Viewing(*this, console).run(); }

}  // namespace ruletick::cli
