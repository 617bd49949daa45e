#include "cli/solve.hpp"

#include <charconv>
#include <chrono>
#include <cmath>

#include <fmt/ranges.h>

#include "cli/game_options.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/trace_path.hpp"
#include "games/solving/counters.hpp"
#include "games/solving/solve.hpp"
#include "games/solving/storage.hpp"
#include "games/trace/trace_writer.hpp"

namespace ruletick::cli {
namespace {

constexpr double gigabyte = 1e9;
constexpr double most_gigabytes = 1e6;
constexpr double default_share_of_memory = 0.75;
// A search passes this many positions in a fraction of a second, so advice is still early.
constexpr std::uint64_t many_positions = 1'000'000;
constexpr std::size_t most_listed_moves = 200;

std::uint64_t memory_limit(const std::string& text) {
  if (text.empty())
    return static_cast<std::uint64_t>(default_share_of_memory * static_cast<double>(games::usable_memory()));
  double size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  const std::string unit = gdl::lower_case(end);
  if (unit == "m" || unit == "mb") size /= 1000;
  const bool has_known_unit = unit.empty() || unit == "g" || unit == "gb" || unit == "m" || unit == "mb";
  if (error != std::errc() || !has_known_unit || std::isnan(size) || size <= 0 || size > most_gigabytes)
    throw UsageError(fmt::format("--memory: `{}` is not a size such as 12, 1.5GB or 500MB", text));
  return static_cast<std::uint64_t>(size * gigabyte);
}

/// Says how far the search has come, and what to do if a counter is what makes it long.
class SolveWatcher {
 public:
  SolveWatcher(const Console& console, const games::Engine& engine) : console_(&console), engine_(&engine) {}
  SolveWatcher(const SolveWatcher&) = delete;
  SolveWatcher& operator=(const SolveWatcher&) = delete;
  ~SolveWatcher() { wipe(); }

  void operator()(const games::SolveProgress& progress) {
    if (progress.positions > many_positions && !has_looked_ && !advice().empty()) {
      wipe();
      *console_->err << fmt::format("{}: note: {}\n", engine_->game().program->source().name(), advice())
                     << std::flush;
    }
    if (!console_->interactive || Clock::now() < next_) return;
    next_ = Clock::now() + std::chrono::milliseconds(200);
    wipe();
    visible_ = true;
    *console_->err << fmt::format("{} positions, {:.1f} GB; {} {} from the {}", grouped(progress.positions),
                                  static_cast<double>(progress.bytes) / gigabyte,
                                  progress.is_counting ? "counting at" : "valuing at",
                                  counted(progress.moves, "move"), progress.is_counting ? "start" : "end")
                   << std::flush;
  }

  const std::string& advice() {
    if (std::exchange(has_looked_, true)) return advice_;
    if (const std::optional<std::string> counter = games::find_multiplying_counter(*engine_)) {
      advice_ = fmt::format(
          "`{0}` counts the moves, which multiplies the positions; `--ignore {0}` leaves it out", *counter);
    }
    return advice_;
  }

  void wipe() {
    if (std::exchange(visible_, false)) *console_->err << "\r\033[K" << std::flush;
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Console* console_;
  const games::Engine* engine_;
  Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(500);
  bool visible_ = false;
  bool has_looked_ = false;
  std::string advice_;
};

games::Solution solve_watched(const games::Engine& engine, std::uint64_t memory, const Console& console) {
  SolveWatcher watcher(console, engine);
  try {
    return games::solve(engine, {.memory = memory, .progress = std::ref(watcher)});
  } catch (const games::TooLarge& error) {
    gdl::Diagnostic diagnostic = error.diagnostics().front();
    diagnostic.help = watcher.advice().empty()
                          ? "`--memory` raises the limit, and `--state` starts from a later position"
                          : watcher.advice();
    throw gdl::InputError(std::move(diagnostic));
  }
}

/// The line as a trace of the whole game, ignored fluents included. It stops where that game does.
std::string trace_of_line(const games::Game& game, const games::PerfectPlay& play, const Console& console) {
  const games::Engine engine = games::Engine::interpreter(game);
  const std::unique_ptr<reasoner::Machine> machine = engine.make_machine();
  std::string text =
      games::trace_header(engine, 0, games::PerRole<std::string>(game.roles.size(), "perfect"));
  games::TraceWriter writer(game);
  games::Match match(game, *machine);
  const auto is_legal = [&](const games::JointMove& moves) {
    return !match.is_over() && std::ranges::all_of(moves.ids(), [&](games::RoleId role) {
      return std::ranges::count(match.legal(role), moves[role]) != 0;
    });
  };
  for (const games::JointMove& moves : play.line) {
    if (!is_legal(moves)) break;
    writer.write_state(text, 0, match, &moves);
    match.make(moves);
  }
  writer.write_state(text, 0, match, nullptr);
  if (match.step() < play.line.size()) {
    *console.err << fmt::format(
        "{}: warning: with the ignored fluents, the best line stops after {} of its {}\n",
        game.program->source().name(), match.step(), counted(play.line.size(), "move"));
  }
  return text;
}

std::optional<games::RoleId> winner_of(const games::PerfectPlay& play) {
  if (play.value.front() == play.value.back()) return std::nullopt;
  return games::RoleId{play.value.front() > play.value.back() ? 0U : 1U};
}

Json solution_json(const games::Game& game, const games::Solution& solution) {
  Json json{{"positions", solution.positions},
            {"terminal", solution.terminal},
            {"depth", solution.depth},
            {"value", nullptr}};
  if (solution.refusal) json["refusal"] = name_of(solution.refusal->kind);
  if (!solution.play) return json;
  const games::PerfectPlay& play = *solution.play;
  const auto name = [&](games::RoleId role) { return game.terms().text(game.roles[role]); };
  for (const games::RoleId role : game.roles.ids()) {
    const double value = play.value[role];
    json["value"][name(role)] = value == std::floor(value) ? Json(std::llround(value)) : Json(value);
  }
  const std::optional<games::RoleId> winner = winner_of(play);
  json["winner"] = winner ? Json(name(*winner)) : Json();
  json["distance"] = play.distance ? Json(*play.distance) : Json();
  json["line"] = Json::array();
  for (const games::JointMove& moves : play.line) {
    Json& step = json["line"].emplace_back();
    for (const games::RoleId role : moves.ids()) step[name(role)] = game.terms().text(moves[role]);
  }
  return json;
}

std::string play_text(const games::Game& game, const games::PerfectPlay& play) {
  std::vector<std::string> values;
  values.reserve(game.roles.size());
  for (const games::RoleId role : game.roles.ids())
    values.push_back(fmt::format("{}: {}", game.terms().text(game.roles[role]), play.value[role]));
  std::string result = game.roles.size() == 1 ? "the best goal" : "a draw";
  if (const std::optional<games::RoleId> winner = winner_of(play))
    result = fmt::format("a win for {}", game.terms().text(game.roles[*winner]));
  std::string text = fmt::format("value      {} ({})\ndistance   {}\n", fmt::join(values, ", "), result,
                                 play.distance ? counted(*play.distance, "move") : "play goes on for ever");
  if (!play.line.empty()) text += "\nA best line:\n";
  for (std::size_t i = 0; i < std::min(play.line.size(), most_listed_moves); ++i)
    text += fmt::format("{:5}. {}\n", i + 1, games::describe(game, play.line[i]));
  if (play.line.size() > most_listed_moves) {
    text += "       ... (`--trace` and `--json` have them all)\n";
  } else if (!play.distance) {
    text += "       and the position has occurred before\n";
  }
  return text;
}

gdl::Diagnostic refusal_message(const games::Game& game, const games::Refusal& refusal) {
  const bool is_fault = refusal.kind == games::Refusal::Kind::ill_formed;
  gdl::Diagnostic message{
      .severity = is_fault ? gdl::Severity::error : gdl::Severity::warning,
      .place = {.file = game.program->source().name()},
      .message = fmt::format("this game is given no value ({}): {}", name_of(refusal.kind), refusal.reason)};
  if (refusal.example) {
    message.notes = {
        {"the state is " +
         (refusal.example->empty() ? "empty" : games::describe(game.terms(), *refusal.example))}};
  }
  if (is_fault) {
    message.help = "`ruletick why` shows which literal of each rule fails in that state";
  } else if (refusal.kind != games::Refusal::Kind::no_ending) {
    message.help = "`solve` values puzzles, and constant-sum games of two roles that take turns";
  }
  return message;
}

}  // namespace

Status SolveCommand::run(const Console& console) const {
  const std::uint64_t limit = memory_limit(memory);
  const games::Game whole = open_game(game);
  const games::ReducedGame reduced = games::ignore_fluents(whole, ignored);
  for (const gdl::Diagnostic& warning : reduced.warnings) *console.err << gdl::render(warning);
  refuse_rule_file_as_trace(trace);
  std::optional<WholeFile> file;
  if (!trace.empty()) file.emplace(trace, files_of(game, whole));

  const games::Solution solution =
      solve_watched(games::Engine::compiled(reduced.game, reasoner::default_executor()), limit, console);
  if (game.json) {
    print(solution_json(whole, solution), *console.out);
  } else {
    *console.out << fmt::format("{}{}{}\n\npositions  {} ({} terminal), all within {} of the start\n",
                                game.file, ignored.empty() ? "" : ", without ", fmt::join(ignored, " and "),
                                grouped(solution.positions), grouped(solution.terminal),
                                counted(solution.depth, "move"))
                 << (solution.play ? play_text(whole, *solution.play) : "");
  }
  if (solution.play && (file || !ignored.empty())) {
    const std::string text = trace_of_line(whole, *solution.play, console);
    if (file) {
      file->stream() << text;
      file->close();
      file->commit();
    }
  }
  if (!solution.refusal) return Status::success;
  *console.err << gdl::render(refusal_message(whole, *solution.refusal));
  return file || solution.refusal->kind == games::Refusal::Kind::ill_formed ? Status::bad_input
                                                                            : Status::success;
}

}  // namespace ruletick::cli
