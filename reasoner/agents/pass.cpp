#include "reasoner/agents/pass.hpp"

#include <algorithm>
#include <bit>

#include <oneapi/tbb/parallel_for.h>

#include "gdl/diagnostic.hpp"

namespace ruletick::reasoner {
namespace {

using Accumulator = AgentRules::Accumulator;

constexpr std::size_t agents_per_task = 512;
constexpr std::size_t least_parallel_agents = 1024;

double number_in(const Lanes& lanes, std::size_t lane) { return std::bit_cast<double>(lanes.words[lane]); }

/// The accumulators that the results need, by how many loops must come before theirs, and by family.
std::map<std::pair<std::size_t, FamilyId>, std::vector<const Accumulator*>> group_into_loops(
    const AgentRules& rules, const Numerics& circuit, Signals roots) {
  std::vector<const Accumulator*> needed;
  for (std::size_t known = 0; known != roots.size();) {
    known = roots.size();
    const IdVector<NodeId, bool> used = circuit.cone(roots);
    for (const Accumulator& each : rules.accumulators) {
      if ((!used[each.after.node()] && !used[each.before.node()]) || std::ranges::count(needed, &each) > 0)
        continue;
      needed.push_back(&each);
      roots.push_back(each.update);
    }
  }
  std::ranges::sort(needed);
  std::map<const Accumulator*, std::size_t> depths;
  std::map<std::pair<std::size_t, FamilyId>, std::vector<const Accumulator*>> loops;
  for (const Accumulator* each : needed) {
    const IdVector<NodeId, bool> used = circuit.cone(Signals{each->update, each->together});
    std::size_t depth = 0;
    for (const auto& [earlier, its_depth] : depths)
      depth = std::max(depth, used[earlier->after.node()] ? its_depth + 1 : 0);
    loops[{depths[each] = depth, each->over}].push_back(each);
  }
  return loops;
}

/// The signals that a loop reads but does not change.
Signals invariants(Numerics& circuit, const Signals& updates) {
  const IdVector<NodeId, bool> used = circuit.cone(updates);
  const auto varies = [&](Signal signal) { return (circuit.variation(signal) & with_other) != 0; };
  Signals result;
  for (const NodeId id : used.ids()) {
    const Circuit::Node& node = circuit.nodes()[id];
    if (!used[id] || !node.is_computed() || !varies(Signal(id))) continue;
    std::ranges::remove_copy_if(std::array{node.a, node.b}, std::back_inserter(result), varies);
  }
  return result;
}

}  // namespace

CompiledPass::CompiledPass(const AgentRules& rules, const AgentRules::Pass& pass, gdl::Program& program,
                           const Executor& executor)
    : pass_(&pass), columns_(rules.columns.at(pass.family).size()) {
  Numerics circuit = rules.circuit;
  KernelPlan plan;
  for (const AgentRules::Column& column : rules.columns.at(pass.family))
    plan.inputs.push_back({column.self, plan.add_slot()});
  for (const auto& [family, columns] : rules.columns) {
    for (std::ptrdiff_t i = 0; const AgentRules::Column& column : columns)
      plan.inputs.push_back({column.other, WindowSlot{.broadcast = true, .words = i++}.slot()});
  }
  Signals results{never};
  for (std::size_t i = pass.faults.size(); i-- > 0;)
    results[0] = circuit.choose(pass.faults[i].when, circuit.number(static_cast<double>(i + 1)), results[0]);
  for (const auto& [column, value] : pass.derived) results.push_back(value);
  for (const AgentRules::Emission& emission : pass.emissions) {
    results.push_back(emission.guard);
    results.insert(results.end(), emission.columns.begin(), emission.columns.end());
  }
  add_loops(rules, circuit, results, plan);
  first_result_ = plan.reserved_slots;
  plan.stages.emplace_back();
  for (const Signal result : results) plan.stages.back().outputs.push_back({result, plan.add_slot()});
  uniforms_ = std::make_unique<Uniforms>(circuit, rules.uniforms, plan, program);
  kernel_ = std::make_unique<Kernel>(circuit, plan, executor);
}

/// Two stages for each: what does not change in the loop, and the loop.
void CompiledPass::add_loops(const AgentRules& rules, Numerics& circuit, const Signals& results,
                             KernelPlan& plan) {
  for (const auto& [key, accumulators] : group_into_loops(rules, circuit, results)) {
    Loop& loop = loops_.emplace_back(Loop{.over = key.second});
    KernelPlan::Stage body{.optional = true, .sweeps = true};
    Signals guards;
    Signals updates;
    for (const Accumulator* each : accumulators) {
      const Slot slot = loop.accumulators.emplace_back(plan.add_slot());
      plan.inputs.insert(plan.inputs.end(), {{each->before, slot}, {each->after, slot}});
      body.outputs.push_back({updates.emplace_back(each->update), slot});
      guards.push_back(each->guard);
    }
    loop.bounds = find_distance_bounds(rules, pass_->family, loop.over, guards);
    plan.stages.push_back({.early = invariants(circuit, updates)});
    plan.stages.push_back(std::move(body));
  }
}

void CompiledPass::run(Herds& herds) const {
  const Herd& herd = herds.at(pass_->family);
  std::vector<Task> tasks;
  for (std::int64_t strip = 0; strip < herd.axes()[1].cells; ++strip) {
    const std::size_t end = herd.start(strip + 1, 0);
    for (std::size_t begin = herd.start(strip, 0); begin < end; begin += agents_per_task)
      tasks.push_back({.begin = begin, .end = std::min(end, begin + agents_per_task)});
  }
  const auto work = [&](const tbb::blocked_range<std::size_t>& range) {
    Memory memory(kernel_->size().slots);
    uniforms_->fill(memory);
    for (std::size_t i = range.begin(); i < range.end(); ++i) run_task(herds, memory, tasks[i]);
  };
  const tbb::blocked_range<std::size_t> all(0, tasks.size());
  herd.size() < least_parallel_agents ? work(all) : tbb::parallel_for(all, work);

  for (const Task& task : tasks) {
    if (task.fault != 0) {
      const Fault& fault = pass_->faults[static_cast<std::size_t>(task.fault) - 1];
      throw gdl::InputError(gdl::error_at(fault.span, fault.message));
    }
    for (const auto& birth : task.births)
      herds.at(birth.first).add(1, [&](std::size_t, double* row) { std::ranges::copy(birth.second, row); });
  }
}

void CompiledPass::run_task(Herds& herds, Memory& memory, Task& task) const {
  Herd& herd = herds.at(pass_->family);
  for (std::size_t first = task.begin; first < task.end; first += word_count) {
    const std::size_t count = std::min(word_count, task.end - first);
    // Spare lanes repeat the last agent.
    for (std::size_t lane = 0; lane < word_count; ++lane) {
      const double* row = herd.row(first + std::min(lane, count - 1));
      for (std::size_t column = 0; column < columns_; ++column)
        memory[static_cast<Slot>(column)].words[lane] = std::bit_cast<std::uint64_t>(row[column]);
    }
    for (std::size_t i = 0; i < loops_.size(); ++i) sweep(i, herd, herds.at(loops_[i].over), memory);
    kernel_->run(2 * loops_.size(), memory);
    collect(herd, first, count, memory, task);
  }
}

/// The cells of a strip that are near the lanes' agents are one run of rows, or two across the seam.
void CompiledPass::sweep(std::size_t number, const Herd& self, Herd& other, Memory& memory) const {
  const Loop& loop = loops_[number];
  const auto cells_near = [&](std::size_t along) -> std::pair<std::int64_t, std::int64_t> {
    const CellAxis& axis = other.axes()[along];
    const std::optional<double> radius = loop.radius[along];
    if (!radius) return {0, axis.cells - 1};
    const Lanes& positions = memory[static_cast<Slot>(self.position()[along].value_or(0))];
    double low = axis.period;
    double high = 0;
    for (std::size_t lane = 0; lane < word_count; ++lane) {
      const double position = axis.wound(number_in(positions, lane));
      low = std::min(low, position);
      high = std::max(high, position);
    }
    return axis.cells_near(low, high, *radius);
  };
  const auto visit = [&](std::size_t begin, std::size_t end) {
    if (begin == end) return;
    kernel_->run((2 * number) + 1, memory,
                 {.windows = {other.row(begin)},
                  .stride = static_cast<std::ptrdiff_t>(other.width()),
                  .count = end - begin});
  };
  const auto [left, right] = cells_near(0);
  const auto [top, bottom] = cells_near(1);
  const std::int64_t cells = other.axes()[0].cells;
  const std::int64_t strips = other.axes()[1].cells;
  for (const Slot slot : loop.accumulators) memory[slot] = {};
  kernel_->run(2 * number, memory);
  for (std::int64_t at = top; at <= bottom; ++at) {
    const std::int64_t strip = at < strips ? at : at - strips;
    visit(other.start(strip, left), other.start(strip, std::min(right + 1, cells)));
    if (right >= cells) visit(other.start(strip, 0), other.start(strip, right + 1 - cells));
  }
}

void CompiledPass::collect(Herd& herd, std::size_t first, std::size_t count, const Memory& memory,
                           Task& task) const {
  const Lanes* result = &memory[static_cast<Slot>(first_result_)];
  for (std::size_t lane = 0; lane < count && task.fault == 0; ++lane) task.fault = number_in(*result, lane);
  ++result;
  for (const auto& [column, value] : pass_->derived) {
    for (std::size_t lane = 0; lane < count; ++lane)
      herd.row(first + lane)[column] = number_in(*result, lane);
    ++result;
  }
  for (const AgentRules::Emission& emission : pass_->emissions) {
    const std::size_t columns = emission.columns.size();
    const bool survives = &emission == pass_->emissions.data();
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (result->words[lane] == 0) continue;
      double* row = survives ? herd.keep(first + lane)
                             : task.births.emplace_back(emission.family, columns).second.data();
      for (std::size_t column = 0; column < columns; ++column)
        row[column] = number_in(result[1 + column], lane);
    }
    result += 1 + columns;
  }
}

}  // namespace ruletick::reasoner
