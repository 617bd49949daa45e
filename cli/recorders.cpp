#include "cli/recorders.hpp"

#include <fmt/core.h>

#include "cli/view_options.hpp"
#include "sims/trace/trace_writer.hpp"

namespace ruletick::cli {
namespace {

using sims::StateFormat;

constexpr std::string_view standard_output = "-";

std::optional<StateFormat> format_of(const RunCommand& command, const sims::World& world) {
  const auto& names = sims::state_format_names;
  if (const auto* name = std::ranges::find(names, command.format); name != names.end())
    return static_cast<StateFormat>(name - names.begin());
  if (command.output.empty()) return std::nullopt;
  if (const std::optional<StateFormat> format = sims::state_format_of(command.output)) return format;
  const std::string extension = gdl::lower_case(std::filesystem::path(command.output).extension().string());
  if (world.generations && (extension.empty() || extension == ".out" || extension == ".dat"))
    return StateFormat::generations;
  throw UsageError(
      fmt::format("--output: the extension of `{}` is none of .rle, .cells, .txt, .kif, .png, .svg, .pdf and "
                  ".gif; `--format` can "
                  "say what to write",
                  command.output));
}

}  // namespace

Recorders::Recorders(const RunCommand& command, const sims::World& world, reasoner::Simulation& simulation,
                     const Console& console)
    : simulation_(&simulation),
      console_(&console),
      inputs_(world.files),
      uses_standard_output_(command.json) {
  if (const std::optional<viz::PictureOptions> picture =
          picture_of(command.output, command.format, command.look)) {
    pictures_ = std::make_unique<viz::RunPictures>(
        *world.program, viz::ViewRules::open(command.look.view, *world.program), *picture);
    if (const viz::ViewRules* view = pictures_->view())
      std::ranges::move(view->files(), std::back_inserter(inputs_));
  } else {
    format_ = format_of(command, world);
  }
  if (format_ && format_ != StateFormat::state && !world.program->declarations.grid)
    throw UsageError("--output: these rules have no grid, so their state can only be written as .kif");
  if (format_ || pictures_) {
    output_name_ = command.output.empty() ? standard_output : command.output;
    output_ = &open(output_name_);
  }
  for (const std::string& request : command.csv) {
    const std::size_t equals = request.find('=');
    const sims::CsvTable table(*world.program, request.substr(0, equals));
    tables_.emplace_back(table, &open(equals == std::string::npos ? std::string(standard_output)
                                                                  : request.substr(equals + 1)));
  }
  if (!command.trace.empty()) {
    if (std::ranges::count(outputs_,
                           std::filesystem::weakly_canonical(std::filesystem::absolute(command.trace))) > 0)
      throw UsageError(fmt::format("two results would go to `{}`", command.trace));
    trace_ = std::make_unique<StreamedFile>(command.trace, inputs_);
    trace_->write(sims::trace_header(simulation));
  }
  for (const auto& [table, out] : tables_) *out << table.header();
}

std::ostream& Recorders::open(const std::string& path) {
  if (path == standard_output) {
    if (std::exchange(uses_standard_output_, true))
      throw UsageError("only one of `--json`, `--csv` and `--output` can use standard output");
    return *console_->out;
  }
  WholeFile& file = files_.emplace_back(path, inputs_);
  if (std::ranges::count(outputs_, file.target()) > 0)
    throw UsageError(fmt::format("two results would go to `{}`", path));
  outputs_.push_back(file.target());
  return file.stream();
}

void Recorders::record_tick(bool is_last) {
  if (pictures_) pictures_->record_tick(*simulation_);
  for (const auto& [table, out] : tables_) *out << table.lines(*simulation_);
  if (trace_ || format_ == StateFormat::generations) {
    const reasoner::Snapshot state = simulation_->snapshot();
    if (trace_)
      trace_->write(sims::trace_line(simulation_->program(), 0, state, simulation_->is_terminal(), is_last));
    if (format_ == StateFormat::generations) write_output(state);
  }
  for (const WholeFile& file : files_) file.check();
}

void Recorders::finish(const reasoner::Snapshot& state) {
  if (pictures_) pictures_->finish(*output_, *simulation_);
  if (format_ != StateFormat::generations) write_output(state);
  for (WholeFile& file : files_) file.close();
  for (WholeFile& file : files_) file.commit();
}

void Recorders::write_output(const reasoner::Snapshot& state) {
  if (!format_) return;
  try {
    sims::write_state(*output_, *format_, simulation_->program(), state, console_->library / "sims");
  } catch (const std::invalid_argument& refusal) {
    throw gdl::InputError(output_name_, fmt::format("at tick {}: {}", state.tick, refusal.what()));
  }
}

}  // namespace ruletick::cli
