#include "cli/view_controller.hpp"

#include <fmt/core.h>

#include "cli/controller_options.hpp"
#include "cli/output.hpp"
#include "cli/view_options.hpp"
#include "viz/pictures/chart_pictures.hpp"
#include "viz/window/windows.hpp"

namespace ruletick::cli {
namespace {

/// Unless `--axes` names inputs, the first two inputs that have no value vary.
void choose_axes(const ViewCommand& command, const sims::Controller& controller, const Given& given,
                 viz::Slice& slice) {
  std::vector<std::size_t> inputs;
  for (const std::string& name : command.axes) {
    if (const std::optional<std::size_t> input = controller.find_input(name)) {
      inputs.push_back(*input);
    } else if (const std::optional<std::size_t> output = controller.find_output(name)) {
      slice.output = *output;
    } else {
      const fuzzy::RuleBase& base = controller.rules();
      reject_request(controller, fmt::format("there is no input or output `{}`", name),
                     fmt::format("the inputs are: {}; the outputs are: {}", names_of(base, base.inputs),
                                 names_of(base, base.outputs)));
    }
  }
  if (inputs.size() > 2) throw UsageError("--axes: a chart varies one input or two");
  const bool are_named = !inputs.empty();
  for (std::size_t i = 0; i < given.size() && inputs.size() < 2 && !are_named; ++i) {
    if (!given[i]) inputs.push_back(i);
  }
  if (inputs.empty()) return;
  slice.across = inputs.front();
  slice.up = inputs.back();
}

}  // namespace

Status view_controller(const ViewCommand& command, sims::Controller controller, const Console& console) {
  if (!command.players.empty() || command.match || !command.step.empty() || !command.game.state.empty() ||
      !command.look.view.empty())
    throw UsageError("a controller takes none of --players, --match, --step, --state and --view");
  const Given given = read_given(controller, command.operands);
  viz::ChartChoice choice(controller);
  for (std::size_t i = 0; i < given.size(); ++i)
    choice.slice.point[i] = given[i].value_or(choice.slice.point[i]);
  choose_axes(command, controller, given, choice.slice);
  choice.marks_point = std::ranges::all_of(given, &std::optional<double>::has_value);
  if (const auto* name = std::ranges::find(viz::chart_names, command.chart); name != viz::chart_names.end())
    choice.kind = static_cast<viz::ChartKind>(name - viz::chart_names.begin());

  viz::ControllerLook look(std::move(controller));
  const std::optional<viz::PictureOptions> picture = picture_for(command);
  if (!picture) {
    viz::show_controller({std::move(look), choice, save_file});
    return Status::success;
  }
  write_output(command, look.files(), console, [&, options = *picture](std::ostream& out) {
    if (options.format == viz::PictureFormat::pdf && command.chart.empty()) {
      viz::write_all_charts(out, look, choice);
    } else {
      viz::write_chart(out, look, choice, options);
    }
  });
  return Status::success;
}

}  // namespace ruletick::cli
