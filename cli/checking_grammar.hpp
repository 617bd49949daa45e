#pragma once

#include <CLI/CLI.hpp>

#include "cli/checking_commands.hpp"

// The options of those commands. Only cli.cpp includes this, so that only it pays for compiling CLI11.

namespace ruletick::cli {

using WholeNumber = CLI::Validator (*)(std::uint64_t least, std::uint64_t most);

template <class Command>
void add_budget(CLI::App& app, Command& command, WholeNumber whole_number) {
  constexpr std::uint64_t most_effort = 100;
  app.add_option("--seed", command.seed, "Of the random matches")
      ->transform(whole_number(0, ~std::uint64_t{0}))
      ->capture_default_str();
  app.add_option("--effort", command.effort, "Play so many times as much")
      ->transform(whole_number(1, most_effort))
      ->capture_default_str();
}

inline void add_options(CLI::App& app, CheckCommand& check, WholeNumber whole_number) {
  app.add_option("FILE", check.files, "Rule files")->required();
  app.add_flag("--strict", check.strict, "Treat warnings as errors");
  CLI::Option* no_play = app.add_flag("--no-play", check.no_play, "Only read the rules");
  app.add_option("--trace", check.trace, "Save the moves that lead to each finding")
      ->type_name("FILE")
      ->excludes(no_play);
  add_budget(app, check, whole_number);
  app.add_flag("--json", check.json, "Print the findings as JSON too");
}

inline void add_options(CLI::App& app, CompareCommand& compare, WholeNumber whole_number) {
  app.add_option("REFERENCE", compare.reference, "The rule file to compare with")->required();
  app.add_option("FILE", compare.files, "Rule files")->required();
  add_budget(app, compare, whole_number);
  app.add_flag("--json", compare.json, "Print the verdicts as JSON");
}

inline void add_options(CLI::App& app, FmtCommand& command) {
  app.add_option("FILE", command.files, "Rule files; one is printed unless an option says otherwise")
      ->required();
  app.add_flag("--check", command.check,
               "List the files that are not laid out, and exit with 1 if there is one")
      ->excludes(app.add_flag("-w,--write", command.write, "Rewrite the files"));
}

inline void add_options(CLI::App& app, DescribeCommand& describe, WholeNumber whole_number) {
  app.add_option("--output", describe.output, "Write .md with pictures beside it, or one .pdf")
      ->type_name("FILE");
  app.add_option("--format", describe.format, "What to write, whatever the extension")
      ->check(CLI::IsMember({"md", "pdf"}));
  app.add_option("--pictures", describe.pictures,
                 "Where Markdown's pictures go; NAME-pictures beside NAME.md by default")
      ->type_name("FOLDER");
  app.add_option("--view", describe.view, "Rules for the pictures; NAME.view.kif by default")
      ->type_name("FILE");
  add_budget(app, describe, whole_number);
}

}  // namespace ruletick::cli
