#include "cli/cli.hpp"

#include <algorithm>
#include <charconv>
#include <functional>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "cli/checking_grammar.hpp"
#include "cli/commands.hpp"
#include "cli/fuzzy_commands.hpp"
#include "cli/query.hpp"
#include "cli/situation_options.hpp"
#include "cli/solve.hpp"
#include "cli/why.hpp"
#include "games/match/perft.hpp"
#include "games/match/random_play.hpp"
#include "gdl/diagnostic.hpp"
#include "gdl/fuzzy/rule_base.hpp"
#include "viz/window/no_display.hpp"

namespace ruletick::cli {
namespace {

constexpr std::uint64_t most_matches = 1'000'000'000'000'000;
constexpr std::uint64_t most_ticks = 1'000'000'000'000;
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

CLI::Validator step_or_last() {
  return {[number = whole_number(0, most_ticks)](std::string& text) {
            return text == "last" ? "" : number(text);
          },
          ""};
}

/// The grammar of the command line. It is all here so that only this file pays for compiling CLI11.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "ruletick " RULETICK_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Examples:\n  ruletick play games/tiger_dogs.kif\n  ruletick play games/tiger_dogs.kif --matches "
        "10000000\n  ruletick view games/tiger_dogs.kif --players human,random\n  ruletick run "
        "sims/life.kif\n  ruletick check my_game.kif");

    add_checking();

    CLI::App* play = add("play", "Play matches between random players", play_);
    add_game(*play, play_.game, "Print the summary as JSON");
    play->add_option("--players", play_.players, "A player for each role: random")
        ->delimiter(',')
        ->allow_extra_args(false);
    play->add_option("--matches", play_.matches, "How many; one is printed in full")
        ->transform(whole_number(1, most_matches))
        ->capture_default_str();
    add_seed(*play, play_.seed);
    play->add_option("--max-steps", play_.step_limit, "A longer match is an error")
        ->transform(whole_number(1, most_steps))
        ->capture_default_str();
    play->add_option("--trace", play_.trace, "Record every state as JSON Lines")->type_name("FILE");
    add_threads(*play);

    CLI::App* replay = add("replay", "Recompute a game's or a simulation's trace, and verify it", replay_);
    add_game(*replay, replay_.game, "Print the full line of every state");
    replay->add_option("TRACE", replay_.trace, "A trace in JSON Lines")->required();

    CLI::App* perft = add("perft", "Count sequences of joint moves", perft_);
    add_game(*perft, perft_.game, "Print the counts as JSON");
    perft->add_option("DEPTH", perft_.depth, "The longest sequences to count")
        ->required()
        ->transform(whole_number(1, games::max_perft_depth));
    add_threads(*perft);

    add_solve();
    add_why();
    add_view();
    add_run();
    add_eval();
    add_convert();
    add_query();

    CLI::App* inspect = add("inspect", "Say which path each rule takes, and why not a faster one", inspect_);
    add_simulation(*inspect, inspect_.simulation);
    inspect->add_flag("--json", inspect_.json, "Print the report as JSON");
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

  void add_solve() {
    CLI::App* solve = add("solve", "Count a game's positions, and find its value under perfect play", solve_);
    add_rules(*solve, solve_.game);
    solve->add_option("--ignore", solve_.ignored, "Leave out a counter, so that it never ends the game")
        ->type_name("FLUENT")
        ->delimiter(',')
        ->allow_extra_args(false);
    solve
        ->add_option("--memory", solve_.memory,
                     "At most so many GB; three quarters of the machine's by default")
        ->type_name("SIZE");
    solve->add_option("--trace", solve_.trace, "Record a best line as JSON Lines")->type_name("FILE");
    solve->add_flag("--json", solve_.game.json, "Print the solution as JSON");
    add_threads(*solve);
  }

  void add_why() {
    CLI::App* why = add("why", "Explain why a fact holds in a game, or why it does not", why_);
    add_rules(*why, why_.game);
    why->add_option("FACT", why_.fact, "In KIF, like '(legal x (mark 1 1))'; it may have variables")
        ->required();
    add_situation(*why, why_.situation);
    why->add_option("--depth", why_.depth, "Follow so many rules down")
        ->transform(whole_number(0, max_why_depth));
    why->add_flag("--all", why_.all, "Explain every literal, not only those that decide");
    why->add_flag("--json", why_.game.json, "Print the explanation as JSON");
  }

  static void add_situation(CLI::App& command, SituationOptions& options) {
    CLI::Option* trace =
        command.add_option("--trace", options.trace, "Ask at a step of this trace")->type_name("FILE");
    command.add_option("--match", options.match, "The number of the trace's match; the first by default")
        ->transform(whole_number(0, most_matches))
        ->needs(trace);
    command.add_option("--step", options.step, "The trace's step; the last by default")
        ->type_name("N")
        ->transform(step_or_last())
        ->needs(trace);
    command.add_option("--after", options.after, "Make this joint move first; may be repeated")
        ->type_name("MOVES")
        ->allow_extra_args(false);
    command.add_option("--moves", options.moves, "What the roles do; those without a choice may be left out")
        ->type_name("MOVES");
  }

  void add_checking() {
    CLI::App* check = add("check", "Find the faults of rule files, by reading them and by playing", check_);
    add_options(*check, check_, whole_number);
    add_parameters(*check, check_.parameters);
    add_threads(*check);
    CLI::App* compare = add("compare", "Tell whether rule files describe the same game", compare_);
    add_options(*compare, compare_, whole_number);
    add_threads(*compare);
    add_options(*add("fmt", "Lay rule files out canonically", fmt_), fmt_);
    CLI::App* describe = add("describe", "Write a game's mathematical description", describe_);
    add_rules(*describe, describe_.game);
    add_options(*describe, describe_, whole_number);
  }

  void add_view() {
    CLI::App* view = add("view", "Watch or play in a window, or write PNG, SVG, PDF or GIF", view_);
    add_rules(*view, view_.game);
    CLI::Option* trace =
        view->add_option("TRACE", view_.operands, "A trace to show, or a controller's inputs as NAME=VALUE");
    view->add_option("--players", view_.players, "A player for each role: random or human")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->excludes(trace);
    add_seed(*view, view_.seed);
    view->add_option("--match", view_.match, "The number of the trace's match; the first by default")
        ->transform(whole_number(0, most_matches))
        ->needs(trace);
    view->add_option("--step", view_.step, "The step to show, or `last`")
        ->type_name("N")
        ->transform(step_or_last());
    view->add_option("--output", view_.output, "Write a step as .png or .svg, or the match as .pdf or .gif")
        ->type_name("FILE");
    view->add_option("--format", view_.format, "What to write, whatever the extension")
        ->check(CLI::IsMember({"png", "svg", "pdf", "gif"}));
    view->add_option("--chart", view_.chart, "Of a controller; its surface by default")
        ->check(CLI::IsMember({"surface", "heat", "rules", "sets"}));
    view->add_option("--axes", view_.axes,
                     "The one or two inputs that a controller's chart varies, and its output")
        ->type_name("NAME,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    add_look(*view, view_.look);
  }

  static void add_look(CLI::App& command, LookOptions& options) {
    command.add_option("--view", options.view, "Rules for the picture; NAME.view.kif by default")
        ->type_name("FILE");
    command.add_option("--size", options.size, "Of a picture, in pixels")->type_name("WIDTH[,HEIGHT]");
  }

  void add_run() {
    CLI::App* run = add("run", "Run a simulation or a Life pattern, in a window or without one", run_);
    add_simulation(*run, run_.simulation);
    run->add_option("--ticks", run_.ticks,
                    "How many; by default the pattern file's number, or until `terminal`, or 100")
        ->transform(whole_number(0, most_ticks));
    add_seed(*run, run_.seed);
    add_engine(*run, run_.simulation.engine, "All that can be is compiled by default");
    run->add_flag("--headless", run_.headless, "Open no window; print the summary and the last state");
    run->add_flag("--json", run_.json, "Print the summary as JSON");
    run->add_option(
           "--output", run_.output,
           "Write the last state as .rle, .cells, .kif, .png, .svg or .pdf, or every tick as .txt or .gif")
        ->type_name("FILE");
    run->add_option("--format", run_.format, "What to write, whatever the extension")
        ->check(CLI::IsMember({"rle", "plaintext", "generations", "state", "png", "svg", "pdf", "gif"}));
    run->add_option("--csv", run_.csv, "Write a relation's facts in every tick")
        ->type_name("RELATION[=FILE]")
        ->allow_extra_args(false);
    run->add_option("--trace", run_.trace, "Record every state as JSON Lines")->type_name("FILE");
    add_look(*run, run_.look);
    add_threads(*run);
  }

  void add_eval() {
    CLI::App* eval = add("eval", "Evaluate a fuzzy rule base", eval_);
    eval->add_option("FILE", eval_.file, "A controller: .kif, .fis, .fcl or .fll")->required();
    eval->add_option("INPUT", eval_.inputs, "An input's value")->type_name("NAME=VALUE");
    CLI::Option* csv =
        eval->add_option("--csv", eval_.csv, "Evaluate each row of this file, or of standard input for -")
            ->type_name("ROWS");
    eval->add_option("--decimal", eval_.decimal, "The rows' decimal mark, where they do not show it")
        ->check(CLI::IsMember({"point", "comma"}))
        ->needs(csv);
    eval->add_flag("--explain", eval_.explain,
                   "Show the memberships, the rules' strengths and the defuzzification")
        ->excludes(csv);
    const auto add_search = [&](const char* name, std::optional<std::string>& output,
                                const char* description) {
      return eval
          ->add_option_function<std::string>(
              name, [&output](const std::string& word) { output = word; }, description)
          ->expected(0, 1)
          ->type_name("[OUTPUT]")
          ->excludes(csv);
    };
    add_search("--minimize", eval_.minimize,
               "Search the inputs that are not given for an output's least value")
        ->excludes(add_search("--maximize", eval_.maximize, "Search them for its greatest value"));
    eval->add_option("--resolution", eval_.resolution,
                     "Sample each output at so many points, as MATLAB does at 101; exact by default")
        ->transform(whole_number(2, fuzzy::max_resolution));
    add_parameters(*eval, eval_.parameters);
    add_engine(*eval, eval_.engine, "Compiled by default");
    eval->add_flag("--json", eval_.json, "Print the result as JSON")->excludes(csv);
  }

  void add_convert() {
    CLI::App* convert =
        add("convert", "Write a .fis, .fcl or .fll controller as .kif, or any as .fis", convert_);
    convert->add_option("FILE", convert_.file, "The controller")->required();
    convert->add_option("OUTPUT,--output", convert_.output, "A .kif or .fis file; standard output by default")
        ->type_name("FILE");
    convert->add_option("--format", convert_.format, "What to write, whatever the extension")
        ->check(CLI::IsMember({"kif", "fis"}));
    add_parameters(*convert, convert_.parameters);
  }

  void add_query() {
    CLI::App* query = add("query", "Answer a pattern in a game, a simulation or plain Datalog", query_);
    query->add_option("FILE", query_.game.file, "The rule file")->required();
    query->add_option("PATTERN", query_.pattern, "Literals in KIF, such as '(legal ?role ?move)'")
        ->required();
    query->add_option("--state", query_.game.state, "Start from these fluents, written in KIF")
        ->type_name("FILE");
    add_parameters(*query, query_.game.parameters);
    add_situation(*query, query_.situation);
    query->add_option("--ticks", query_.ticks, "Ask after so many ticks of a simulation")
        ->transform(whole_number(0, most_ticks))
        ->excludes("--trace");
    query->add_option("--seed", query_.seed, "For rules that draw random numbers; 0 by default")
        ->transform(whole_number(0, ~std::uint64_t{0}))
        ->excludes("--trace");
    query->add_flag("--count", query_.count, "Print only the number of answers");
    query->add_flag("--json", query_.game.json, "Print the answers as JSON");
  }

  static void add_simulation(CLI::App& command, SimulationOptions& options) {
    command.add_option("FILE", options.file, "A rule file, or a pattern")->required();
    add_parameters(command, options.parameters);
    CLI::Option* pattern =
        command.add_option("--pattern", options.pattern, "Start from this pattern")->type_name("FILE");
    CLI::Option* state =
        command.add_option("--state", options.state, "Start from these fluents, written in KIF")
            ->type_name("FILE")
            ->excludes(pattern);
    CLI::Option* soup = command.add_option("--soup", options.soup, "Start from a rectangle of random cells")
                            ->type_name("WIDTH[,HEIGHT]")
                            ->delimiter(',')
                            ->expected(1, 2)
                            ->allow_extra_args(false)
                            ->transform(whole_number(1, gdl::max_coordinate))
                            ->excludes(pattern)
                            ->excludes(state);
    const CLI::Validator share(
        [](const std::string& text) {
          const double value = std::strtod(text.c_str(), nullptr);
          return value >= 0 && value <= 1 ? "" : fmt::format("`{}` is not a number from 0 to 1", text);
        },
        "");
    command.add_option("--density", options.density, "The share of the soup that is alive")
        ->check(share)
        ->needs(soup)
        ->capture_default_str();
    command
        .add_option("--grid", options.grid, "Replaces the grid: P80,50 has dead edges, and T80,50 is a torus")
        ->type_name("GRID");
  }

  static void add_parameters(CLI::App& command, std::vector<std::string>& parameters) {
    command.add_option("--set", parameters, "Gives one of the file's parameters a value")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
  }

  static void add_seed(CLI::App& command, std::optional<std::uint64_t>& seed) {
    command.add_option("--seed", seed, "Repeats a run; a fresh one is chosen and printed by default")
        ->transform(whole_number(0, ~std::uint64_t{0}));
  }

  static void add_engine(CLI::App& command, std::string& engine, const char* description) {
    command.add_option("--engine", engine, description)->check(CLI::IsMember({"interpreter", "compiled"}));
  }

  static void add_rules(CLI::App& command, GameOptions& options) {
    command.add_option("GAME", options.file, "The rule file")->required();
    command.add_option("--state", options.state, "Start from these fluents, written in KIF")
        ->type_name("FILE");
    add_parameters(command, options.parameters);
  }

  static void add_game(CLI::App& command, GameOptions& options, const char* json) {
    add_rules(command, options);
    add_engine(command, options.engine, "Chosen by the size of the job by default");
    command.add_flag("--json", options.json, json);
  }

  void add_threads(CLI::App& command) {
    command.add_option("--threads", threads_, "At most so many; all cores by default")
        ->transform(whole_number(1, most_threads));
  }

  CLI::App app_{"Plays any game, and runs simulations, from their rules in GDL.", "ruletick"};
  CheckCommand check_;
  CompareCommand compare_;
  FmtCommand fmt_;
  DescribeCommand describe_;
  PlayCommand play_{.step_limit = games::default_step_limit};
  ReplayCommand replay_;
  PerftCommand perft_;
  SolveCommand solve_;
  WhyCommand why_;
  ViewCommand view_;
  RunCommand run_;
  EvalCommand eval_;
  ConvertCommand convert_;
  QueryCommand query_;
  InspectCommand inspect_;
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
  } catch (const viz::NoDisplay& error) {
    *console.err << fmt::format(
        "ruletick: error: {}\nhelp: `--output FILE` writes a picture instead, and `ruletick run --headless` "
        "runs a simulation without a window\n",
        error.what());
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
