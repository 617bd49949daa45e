#include "sims/trace/trace_writer.hpp"

#include <fmt/core.h>

#include "reasoner/trace/trace_header.hpp"
#include "sims/patterns/writers.hpp"
#include "sims/run/fluents.hpp"

namespace ruletick::sims {

std::string trace_header(const reasoner::Simulation& simulation) {
  return reasoner::TraceHeader::of(simulation.program(), simulation.engine_name(), simulation.seed()).line();
}

std::string trace_line(const gdl::Program& program, std::uint64_t run, const reasoner::Snapshot& state,
                       bool is_terminal, bool is_last) {
  std::string line = fmt::format(R"({{"match":{},"step":{},"state":[)", run, state.tick);
  const auto close = [&](char bracket) {
    if (line.back() == ',') line.pop_back();
    line += bracket;
  };
  for_each_fluent(
      program, state,
      [&](const std::string& fluent) { line.append(reasoner::quoted(fluent)).push_back(','); }, false);
  close(']');
  if (program.declarations.grid) {
    line += R"(,"cells":{)";
    for (const auto& [layer, cells] : state.layers)
      line += fmt::format(R"({}:"{}",)", reasoner::quoted(layer_text(program, layer)), encode_cells(cells));
    close('}');
  }
  line += fmt::format(R"(,"terminal":{}{}}})", is_terminal, is_last ? "" : R"(,"moves":{})") + '\n';
  if (line.size() > reasoner::max_trace_line_bytes) {
    throw gdl::InputError(
        program.source().name(),
        fmt::format("at tick {}: the state passes the limit of {} MiB for one line of a trace", state.tick,
                    reasoner::max_trace_line_bytes >> 20U));
  }
  return line;
}

}  // namespace ruletick::sims
