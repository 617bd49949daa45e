#include "cli/controller_options.hpp"

#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/simulation_options.hpp"
#include "games/match/engine.hpp"
#include "reasoner/samples/sampler.hpp"
#include "sims/fuzzy/typed_number.hpp"

namespace ruletick::cli {
namespace {

/// A decimal comma will do, unless it might set off thousands.
double value_for(const sims::Controller& controller, const fuzzy::Variable& input, std::string_view text) {
  const std::optional<double> by_point = sims::typed_number(text, '.');
  const std::optional<double> by_comma = sims::typed_number(text, ',');
  if (!by_point && !by_comma)
    reject_request(controller, fmt::format("`{}` is {:?}, which is not a number", input.name, text));
  if (by_point && by_comma && text.find(',') != std::string_view::npos)
    reject_request(controller,
                   fmt::format("`{}` is {:?}, which may be {} or {}", input.name, text, *by_comma, *by_point),
                   "write one of those");
  const double value = by_point.value_or(by_comma.value_or(0));
  if (!input.admits(value)) reject_request(controller, sims::refusal(input, value));
  return value;
}

}  // namespace

sims::Controller open_controller(const std::string& file, const gdl::Settings& settings,
                                 const std::string& engine, const Console& console) {
  gdl::LoadResult loaded = sims::load_rule_file(file, settings);
  if (!loaded.program) throw gdl::InputError(std::move(loaded.diagnostics));
  for (const gdl::Diagnostic& warning : loaded.diagnostics) *console.err << render(warning);
  sims::Controller controller(std::move(loaded.program), executor_for(engine));
  if (const std::optional<reasoner::Unsupported>& reason = controller.sampler().refusal();
      reason && engine == "compiled")
    throw games::NotCompilable(
        gdl::error_at(reason->span, fmt::format("the rules cannot be compiled: {}", reason->what())));
  return controller;
}

void reject_request(const sims::Controller& controller, std::string message, std::string help) {
  throw gdl::InputError(gdl::Diagnostic{.place = {.file = controller.program().source().name()},
                                        .message = std::move(message),
                                        .help = std::move(help)});
}

std::string names_of(const fuzzy::RuleBase& base, const std::vector<fuzzy::VariableId>& ids) {
  const auto name = [&](fuzzy::VariableId id) { return base.variables[id].name; };
  return fmt::to_string(fmt::join(ids | std::views::transform(name), ", "));
}

Given read_given(const sims::Controller& controller, const std::vector<std::string>& assignments) {
  const fuzzy::RuleBase& base = controller.rules();
  Given given(base.inputs.size());
  for (const std::string_view assignment : assignments) {
    const std::size_t equals = assignment.rfind('=');
    if (equals == std::string_view::npos)
      throw UsageError(
          fmt::format("`{}` is not NAME=VALUE; a file of rows goes after `eval --csv`", assignment));
    const std::string_view name = assignment.substr(0, equals);
    const std::optional<std::size_t> input = controller.find_input(name);
    if (!input)
      reject_request(controller, fmt::format("there is no input `{}`", name),
                     "the inputs are: " + names_of(base, base.inputs));
    if (given[*input]) reject_request(controller, fmt::format("`{}` is given twice", name));
    given[*input] =
        value_for(controller, controller.input(*input), sims::without_blanks(assignment.substr(equals + 1)));
  }
  return given;
}

}  // namespace ruletick::cli
