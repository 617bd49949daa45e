#include <iostream>

#include <fmt/ranges.h>

#include "cli/controller_options.hpp"
#include "cli/controller_report.hpp"
#include "cli/fuzzy_commands.hpp"
#include "cli/game_options.hpp"
#include "sims/fuzzy/csv_evaluation.hpp"
#include "sims/fuzzy/search.hpp"

namespace ruletick::cli {
namespace {

std::vector<double> whole_point(const sims::Controller& controller, const Given& given) {
  std::vector<double> point;
  gdl::Diagnostics missing;
  for (const std::optional<double>& value : given) {
    const fuzzy::Variable& input = controller.input(point.size());
    point.push_back(value.value_or(0));
    if (value) continue;
    missing.push_back({.place = {.file = controller.program().source().name()},
                       .message = fmt::format("the input `{}` is missing", input.name),
                       .help = fmt::format("give it a value from {} to {}, as in {}={}", input.low,
                                           input.high, input.name, (input.low + input.high) / 2)});
  }
  if (!missing.empty()) throw gdl::InputError(std::move(missing));
  return point;
}

std::vector<double> best_point(sims::Controller& controller, const Given& given, const std::string& name,
                               sims::Goal goal) {
  const fuzzy::RuleBase& base = controller.rules();
  const std::optional<std::size_t> output =
      name.empty() && base.outputs.size() == 1 ? 0 : controller.find_output(name);
  if (!output) {
    reject_request(controller,
                   name.empty() ? "name the output to search" : fmt::format("there is no output `{}`", name),
                   "the outputs are: " + names_of(base, base.outputs));
  }
  const std::optional<std::vector<double>> point = sims::find_extremum(controller, given, *output, goal);
  if (!point)
    reject_request(controller, fmt::format("`{}` has no value at any point that was tried",
                                           controller.output(*output).name));
  return *point;
}

void evaluate_rows(const EvalCommand& command, sims::Controller& controller, Given given,
                   const Console& console) {
  const bool is_piped = command.csv == "-";
  sims::CsvJob job{.name = is_piped ? "standard input" : command.csv,
                   .given = std::move(given),
                   .warn = [&](const gdl::Diagnostic& warning) { *console.err << render(warning); }};
  if (!command.decimal.empty()) job.decimal_mark = command.decimal == "point" ? '.' : ',';
  std::ifstream file = is_piped ? std::ifstream() : gdl::open_input(command.csv);
  sims::evaluate_csv(controller, job, is_piped ? std::cin : file, *console.out);
}

void report_point(const EvalCommand& command, sims::Controller& controller, const std::vector<double>& point,
                  const Given& given, const Console& console) {
  const fuzzy::RuleBase& base = controller.rules();
  std::vector<double> results(base.outputs.size());
  controller.evaluate(point, results);
  const bool needs_telling =
      command.explain || std::ranges::any_of(results, [](double x) { return std::isnan(x); });
  const sims::Explanation told = needs_telling ? controller.explain(point) : sims::Explanation();
  Json json{{"inputs", Json::object()}};
  std::string text = command.explain ? explanation_text(base, told) : "";
  for (std::size_t i = 0; i < point.size(); ++i) {
    json["inputs"][controller.input(i).name] = point[i];
    if (!given[i]) text += value_line(controller.input(i), point[i]);
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    const fuzzy::Variable& output = controller.output(i);
    json["outputs"][output.name] = results[i];
    text += value_line(output, std::isnan(results[i]) ? std::nullopt : std::optional(results[i]));
    if (!std::isnan(results[i])) continue;
    *console.err << gdl::render({.severity = gdl::Severity::warning,
                                 .place = {.file = command.file},
                                 .message = fmt::format("`{}` has no value: {}", output.name,
                                                        told.variables[base.outputs[i]].why_none)});
  }
  if (command.explain) json.update(explanation_json(base, told));
  if (command.json)
    print(json, *console.out);
  else
    *console.out << text;
}

}  // namespace

Status EvalCommand::run(const Console& console) const {
  gdl::Settings settings = settings_of(parameters);
  settings.resolution = resolution;
  sims::Controller controller = open_controller(file, settings, engine, console);
  std::optional<std::string> target = minimize ? minimize : maximize;
  std::vector<std::string> assignments = inputs;
  // The output's name may be left out, and then the option has taken the next word for it.
  if (target && target->find('=') != std::string::npos) assignments.push_back(std::exchange(*target, {}));
  const Given given = read_given(controller, assignments);
  if (!csv.empty()) {
    evaluate_rows(*this, controller, given, console);
  } else {
    const sims::Goal goal = minimize ? sims::Goal::minimum : sims::Goal::maximum;
    report_point(*this, controller,
                 target ? best_point(controller, given, *target, goal) : whole_point(controller, given),
                 given, console);
  }
  return Status::success;
}

}  // namespace ruletick::cli
