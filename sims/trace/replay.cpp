#include "sims/trace/replay.hpp"

#include <fmt/format.h>

#include "sims/patterns/writers.hpp"
#include "sims/run/fluents.hpp"

namespace ruletick::sims {
namespace {

namespace dom = simdjson::dom;
using reasoner::TraceFile;

struct Line {
  std::uint64_t run = 0;
  std::uint64_t step = 0;
  std::optional<Snapshot> state;
  std::optional<bool> terminal;
  bool is_last = true;
};

void read_fluent(const TraceFile& trace, std::string_view key, std::string_view text,
                 const std::function<void(const gdl::Expression&)>& add) {
  const gdl::Source source({}, std::string(text));
  gdl::Diagnostics errors;
  const std::vector<gdl::Expression> parsed = gdl::parse(source, errors);
  if (!errors.empty() || parsed.size() != 1)
    trace.fail(fmt::format("in `{}`, {:?} is not one term", key, text), key);
  try {
    add(parsed.front());
  } catch (const gdl::InputError& error) {
    trace.fail(fmt::format("in `{}`, {:?}: {}", key, text, error.diagnostics().front().message), key);
  } catch (const std::invalid_argument& error) {
    trace.fail(fmt::format("in `{}`, {:?}: {}", key, text, error.what()), key);
  }
}

std::optional<Snapshot> read_snapshot(const gdl::Program& program, const TraceFile& trace,
                                      const dom::object& object) {
  FluentReader reader(program);
  dom::element value;
  const bool has_state = object["state"].get(value) == simdjson::SUCCESS;
  if (has_state) {
    for (const dom::element item : trace.as<dom::array>(value, "state", "a list of terms"))
      read_fluent(trace, "state", trace.as<std::string_view>(item, "state", "terms as strings"),
                  [&](const auto& fluent) { reader.add(fluent); });
  }
  if (object["cells"].get(value) == simdjson::SUCCESS) {
    for (const dom::key_value_pair layer : trace.as<dom::object>(value, "cells", "an entry for each layer")) {
      const auto cells = trace.as<std::string_view>(layer.value, "cells", "cells as strings");
      read_fluent(trace, "cells", layer.key,
                  [&](const auto& fluent) { reader.add(fluent, decode_cells(cells)); });
    }
  } else if (!has_state) {
    return std::nullopt;
  }
  try {
    return std::move(reader).finish({});
  } catch (const gdl::InputError& error) {
    trace.fail(error.diagnostics().front().message, "state");
  }
}

Line read_line(const gdl::Program& program, const TraceFile& trace, const dom::object& object) {
  dom::element value;
  const auto number = [&](const char* key) {
    if (object[key].get(value) != simdjson::SUCCESS) trace.fail(fmt::format("this line has no `{}`", key));
    return trace.as<std::uint64_t>(value, key, "a whole number");
  };
  Line line{.run = number("match"), .step = number("step"), .state = read_snapshot(program, trace, object)};
  if (line.state) line.state->tick = line.step;
  if (object["terminal"].get(value) == simdjson::SUCCESS)
    line.terminal = trace.as<bool>(value, "terminal", "true or false");
  line.is_last = object["moves"].get(value) != simdjson::SUCCESS || value.is_null();
  return line;
}

/// Leaves the simulation in the recorded state, and the line with one.
void verify(reasoner::Simulation& simulation, const TraceFile& trace, Line& line) {
  Snapshot truth = simulation.snapshot();
  if (!line.state) {
    line.state = std::move(truth);
  } else if (*line.state != truth) {
    if (const auto fault = difference(simulation.program(), *line.state, truth, replay_tolerance))
      trace.fail(fmt::format("the state at tick {} is wrong: {}", line.step, *fault), "step");
    simulation.restore(*line.state);
  }
  const bool is_terminal = simulation.is_terminal();
  if (line.terminal.value_or(is_terminal) != is_terminal)
    trace.fail(fmt::format("the state at tick {} is {}terminal", line.step, is_terminal ? "" : "not "),
               "terminal");
  if (is_terminal && !line.is_last)
    trace.fail(fmt::format("the run goes on, but it ends at tick {}", line.step), "moves");
}

}  // namespace

std::uint64_t replay(const std::shared_ptr<const gdl::Program>& program,
                     const std::optional<reasoner::Executor>& executor, TraceFile& trace,
                     const std::function<void(reasoner::Simulation&, const ReplayedState&)>& observe) {
  trace.expect_rules(*program);
  std::unique_ptr<reasoner::Simulation> simulation;
  std::uint64_t states = 0;
  for (const dom::object* object = trace.next(); object != nullptr; object = trace.next(), ++states) {
    Line line = read_line(*program, trace, *object);
    if (const std::uint64_t due = simulation ? simulation->tick() + 1 : 0; line.step != due)
      trace.fail(fmt::format("step {} belongs here, not step {}", due, line.step), "step");
    if (simulation) {
      simulation->advance();
    } else {
      if (program->declarations.chance && !trace.header().seed)
        trace.fail("the rules draw random numbers, so the trace needs a header with its `seed`");
      if (!line.state) trace.fail("the first line of a run needs its `state`");
      simulation = std::make_unique<reasoner::Simulation>(program, *line.state,
                                                          trace.header().seed.value_or(0), executor);
    }
    verify(*simulation, trace, line);
    if (line.state) observe(*simulation, {line.run, &*line.state, line.is_last});
    if (line.is_last) simulation.reset();
  }
  if (simulation)
    trace.fail(fmt::format("the trace is cut short: it has no line for step {}", simulation->tick() + 1));
  if (states == 0) trace.fail("the trace has no state");
  return states;
}

}  // namespace ruletick::sims
