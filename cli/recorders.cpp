#include "cli/recorders.hpp"

#include <fmt/core.h>

#include "sims/patterns/writers.hpp"
#include "sims/run/automata.hpp"
#include "sims/run/fluents.hpp"
#include "sims/trace/trace_writer.hpp"

namespace ruletick::cli {
namespace {

constexpr std::string_view standard_output = "-";

std::string format_of(const RunCommand& command, const sims::World& world) {
  if (command.output.empty() || !command.format.empty()) return command.format;
  const std::string extension = gdl::lower_case(std::filesystem::path(command.output).extension().string());
  if (extension == ".rle") return "rle";
  if (extension == ".cells") return "plaintext";
  if (extension == ".kif") return "state";
  if (extension == ".txt" ||
      (world.generations && (extension.empty() || extension == ".out" || extension == ".dat")))
    return "generations";
  throw UsageError(
      fmt::format("--output: the extension of `{}` is none of .rle, .cells, .txt and .kif; `--format` can "
                  "say what to write",
                  command.output));
}

}  // namespace

Recorders::Recorders(const RunCommand& command, const sims::World& world, reasoner::Simulation& simulation,
                     const Console& console)
    : simulation_(&simulation),
      console_(&console),
      inputs_(world.files),
      uses_standard_output_(command.json),
      format_(format_of(command, world)) {
  if (!format_.empty()) {
    if (format_ != "state" && !world.program->declarations.grid)
      throw UsageError("--output: these rules have no grid, so their state can only be written as .kif");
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
  for (const auto& [table, out] : tables_) *out << table.lines(*simulation_);
  if (trace_ || format_ == "generations") {
    const reasoner::Snapshot state = simulation_->snapshot();
    if (trace_)
      trace_->write(sims::trace_line(simulation_->program(), 0, state, simulation_->is_terminal(), is_last));
    if (format_ == "generations") write_output(state);
  }
  for (const WholeFile& file : files_) file.check();
}

void Recorders::finish(const reasoner::Snapshot& state) {
  if (!format_.empty() && format_ != "generations") write_output(state);
  for (WholeFile& file : files_) file.close();
  for (WholeFile& file : files_) file.commit();
}

std::vector<reasoner::Bitmap> Recorders::numbered_states(const reasoner::Snapshot& state) const {
  const sims::StateNumbers numbers(simulation_->program());
  if (std::optional<std::vector<reasoner::Bitmap>> states = numbers.states_of(state))
    return std::move(*states);
  std::string reason = "a pattern has one of 255 states in each cell, and these cells hold more";
  for (const auto& [layer, cells] : state.layers | std::views::reverse) {
    if (!numbers.state(layer))
      reason = fmt::format("`{}` is none of a pattern's states, which are numbered from 1",
                           sims::layer_text(simulation_->program(), layer));
  }
  throw std::invalid_argument(reason + "; a .kif file can hold any state");
}

void Recorders::write_output(const reasoner::Snapshot& state) {
  const gdl::Program& program = simulation_->program();
  const gdl::GridAxes grid = program.declarations.axes();
  try {
    if (format_ == "state") {
      sims::for_each_fluent(program, state, [&](const std::string& fluent) { *output_ << fluent << '\n'; });
    } else if (format_ == "generations") {
      sims::write_generation(*output_, state.tick, state.occupied(program), grid);
    } else if (format_ == "plaintext") {
      sims::write_plaintext(*output_, {.states = numbered_states(state)});
    } else {
      const sims::RuleHeader rule{.text = sims::unnamed_rule,
                                  .automaton = sims::identify(program, console_->library / "sims")};
      sims::write_rle(*output_, {.states = numbered_states(state), .grid = grid, .rule = rule});
    }
  } catch (const std::invalid_argument& refusal) {
    throw gdl::InputError(output_name_, fmt::format("at tick {}: {}", state.tick, refusal.what()));
  }
}

}  // namespace ruletick::cli
