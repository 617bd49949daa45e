#include "cli/cli.hpp"

#include <algorithm>
#include <charconv>
#include <functional>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "cli/commands.hpp"
#include "games/match/perft.hpp"
#include "games/match/random_play.hpp"
#include "gdl/diagnostic.hpp"

namespace ruletick::cli {
namespace {

constexpr std::uint64_t most_matches = 1'000'000'000'000'000;
constexpr std::uint64_t most_steps = 1'000'000;
constexpr std::uint64_t most_threads = 4096;

/// Decimal digits only. Left to itself, CLI11 reads `010` as 8 and `-1` as a huge number.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
  const auto check = [=](std::string& text) {
    std::uint64_t value = 0;
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value);
    if (error != std::errc() || end != last || value < least || value > most) {
      return fmt::format("`{}` is not a whole number from {} to {}", text, least, most);
    }
    text = std::to_string(value);
    return std::string();
  };
  return {check, ""};
}

/// The grammar of the command line. It is all here so that only this file pays for compiling CLI11.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "ruletick " RULETICK_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Examples:\n  ruletick play games/tiger_dogs.kif\n  ruletick play games/tiger_dogs.kif --matches "
        "10000000\n  ruletick check my_game.kif");

    CLI::App* check = add("check", "Report every error and warning in rule files", check_);
    check->add_option("FILE", check_.files, "Rule files")->required();
    check->add_flag("--json", check_.json, "Print the findings as JSON too");

    CLI::App* play = add("play", "Play matches between random players", play_);
    add_game(*play, play_.game, "Print the summary as JSON");
    play->add_option("--players", play_.players, "A player for each role: random")
        ->delimiter(',')
        ->allow_extra_args(false);
    play->add_option("--matches", play_.matches, "How many; one is printed in full")
        ->transform(whole_number(1, most_matches))
        ->capture_default_str();
    play->add_option("--seed", play_.seed, "Repeats a run; a fresh one is chosen and printed by default")
        ->transform(whole_number(0, ~std::uint64_t{0}));
    play->add_option("--max-steps", play_.step_limit, "A longer match is an error")
        ->transform(whole_number(1, most_steps))
        ->capture_default_str();
    play->add_option("--trace", play_.trace, "Record every state as JSON Lines")->type_name("FILE");
    add_threads(*play);

    CLI::App* replay = add("replay", "Recompute a trace from its moves, and verify it", replay_);
    add_game(*replay, replay_.game, "Print the full line of every state");
    replay->add_option("TRACE", replay_.trace, "A trace in JSON Lines")->required();

    CLI::App* perft = add("perft", "Count sequences of joint moves", perft_);
    add_game(*perft, perft_.game, "Print the counts as JSON");
    perft->add_option("DEPTH", perft_.depth, "The longest sequences to count")
        ->required()
        ->transform(whole_number(1, games::max_perft_depth));
    add_threads(*perft);
  }

  Status run(std::vector<std::string> arguments, const Console& console) {
    try {
      std::ranges::reverse(arguments);
      app_.parse(arguments);
    } catch (const CLI::Success& request) {
      app_.exit(request, *console.out, *console.err);
      return Status::success;
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what());
    }
    if (!chosen_) {
      *console.err << app_.help();
      return Status::wrong_usage;
    }
    return tbb::task_arena(std::min(threads_, tbb::this_task_arena::max_concurrency())).execute([&] {
      return chosen_(console);
    });
  }

 private:
  template <class Command>
  CLI::App* add(const char* name, const char* description, const Command& command) {
    return app_.add_subcommand(name, description)->footer("")->callback([this, &command] {
      chosen_ = std::bind_front(&Command::run, &command);
    });
  }

  static void add_game(CLI::App& command, GameOptions& options, const char* json) {
    command.add_option("GAME", options.file, "The rule file")->required();
    command.add_option("--state", options.state, "Start from these fluents, written in KIF")
        ->type_name("FILE");
    command.add_option("--engine", options.engine, "Chosen by the size of the job by default")
        ->check(CLI::IsMember({"interpreter", "compiled"}));
    command.add_flag("--json", options.json, json);
  }

  void add_threads(CLI::App& command) {
    command.add_option("--threads", threads_, "At most so many; all cores by default")
        ->transform(whole_number(1, most_threads));
  }

  CLI::App app_{"Plays any game from its rules in GDL.", "ruletick"};
  CheckCommand check_;
  PlayCommand play_{.step_limit = games::default_step_limit};
  ReplayCommand replay_;
  PerftCommand perft_;
  int threads_ = most_threads;
  std::function<Status(const Console&)> chosen_;
};

Status run_guarded(std::vector<std::string> arguments, const Console& console) {
  try {
    const Status status = CommandLine().run(std::move(arguments), console);
    if (console.out->flush()) return status;
    *console.err << "ruletick: error: cannot write the results\n";
  } catch (const games::NotCompilable& error) {
    *console.err << error.what();
    return Status::not_compilable;
  } catch (const gdl::InputError& error) {
    *console.err << error.what();
  } catch (const std::invalid_argument& error) {
    *console.err << fmt::format(
        "ruletick: error: {}\nhelp: `ruletick --help` lists the commands, and `ruletick COMMAND --help` "
        "their options\n",
        error.what());
    return Status::wrong_usage;
  } catch (const std::bad_alloc&) {
    *console.err << "ruletick: error: out of memory\n";
  }
  return Status::bad_input;
}

}  // namespace

int run(std::vector<std::string> arguments, const Console& console) {
  return static_cast<int>(run_guarded(std::move(arguments), console));
}

}  // namespace ruletick::cli
