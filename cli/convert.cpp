#include <fmt/core.h>

#include "cli/controller_options.hpp"
#include "cli/controller_report.hpp"
#include "cli/fuzzy_commands.hpp"
#include "cli/game_options.hpp"
#include "cli/output.hpp"
#include "sims/fuzzy_formats/fis_writer.hpp"

namespace ruletick::cli {

Status ConvertCommand::run(const Console& console) const {
  const bool is_foreign = sims::is_foreign_controller(file);
  std::string wanted =
      format.empty() ? gdl::lower_case(std::filesystem::path(output).extension().string()) : "." + format;
  if (format.empty() && output.empty()) wanted = is_foreign ? ".kif" : ".fis";
  if (wanted != ".kif" && wanted != ".fis")
    throw UsageError(fmt::format("`{}` must end in .kif or .fis, unless --format says which", output));
  if (wanted == ".kif" && !is_foreign)
    throw UsageError("only a .fis, .fcl or .fll file can be converted to .kif");

  const sims::Controller controller = open_controller(file, settings_of(parameters), "interpreter", console);
  gdl::Diagnostics warnings;
  const std::string text =
      wanted == ".kif"
          ? std::string(controller.program().source().text())
          : sims::to_fis(controller.rules(), std::filesystem::path(file).stem().string(), warnings);
  for (const gdl::Diagnostic& warning : warnings) *console.err << render(warning);
  if (output.empty()) {
    *console.out << text;
    return Status::success;
  }
  std::vector<std::string> inputs;
  for (const auto& source : controller.program().sources) inputs.push_back(source->name());
  WholeFile written(output, inputs);
  written.stream() << text;
  written.close();
  written.commit();
  return Status::success;
}

}  // namespace ruletick::cli
