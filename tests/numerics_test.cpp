#include "reasoner/specialise/numerics.hpp"

#include <gtest/gtest.h>

#include "reasoner/circuit/resubstitution.hpp"
#include "reasoner/kernel/kernel.hpp"
#include "support/executors.hpp"

namespace ruletick::testing {
namespace {

using gdl::Function;
using reasoner::Signal;
using reasoner::Signals;
using reasoner::Slot;

/// Runs the function on every pair, with the second operand read from a sweep's window.
void expect_same_bits(Function function, const reasoner::Executor& executor) {
  constexpr std::array values{0.0, 1.0, -1.0, 0.3, -2.5, 7.0, 1e-300, -123456.789};
  constexpr double period = 3;
  reasoner::Numerics circuit;
  reasoner::KernelPlan plan{.stages = {{.sweeps = true}}};
  const Signal a = plan.read(circuit, plan.add_slot());
  const Signal b = plan.read(circuit, reasoner::WindowSlot{.broadcast = true}.slot());
  const Slot out = plan.add_slot();
  const Signal result =
      circuit.apply(function, a, function == Function::nearest_image ? circuit.number(period) : b);
  plan.stages[0].outputs.push_back({result, out});
  for (const auto& [node, bits] : circuit.constants()) plan.inputs.push_back({Signal(node), plan.add_slot()});
  const reasoner::Kernel kernel(circuit, plan, executor);
  reasoner::Memory memory(kernel.size().slots);
  std::ranges::transform(values, memory.front().words.begin(),
                         [](double value) { return std::bit_cast<std::uint64_t>(value); });
  for (std::size_t slot = index(out); const auto& [node, bits] : circuit.constants())
    memory[static_cast<Slot>(++slot)].words.fill(bits);

  for (double second : values) {
    kernel.run(0, memory, {.windows = {&second}});
    for (std::size_t lane = 0; lane < values.size(); ++lane) {
      const double wanted =
          gdl::apply(function, values.at(lane), function == Function::nearest_image ? period : second);
      const std::uint64_t word = memory[out].words.at(lane);
      const double got =
          function >= Function::less ? static_cast<double>(word & 1U) : std::bit_cast<double>(word);
      EXPECT_TRUE(got == wanted || (std::isnan(got) && std::isnan(wanted)))
          << executor.name << ", function " << index(function) << " of " << values.at(lane) << " and "
          << second << ": " << got;
    }
  }
}

TEST(Numerics, EveryExecutorComputesAsTheInterpreterDoes) {
  for (const reasoner::Executor& executor : tested_executors()) {
    for (std::size_t function = index(Function::add); function <= index(Function::less_or_equal); ++function)
      expect_same_bits(static_cast<Function>(function), executor);
  }
}

/// On 64 patterns: the inputs' words follow from their numbers.
std::vector<std::uint64_t> simulate(const reasoner::Circuit& circuit, const Signals& roots,
                                    std::uint64_t seed) {
  IdVector<reasoner::NodeId, std::uint64_t> words;
  const auto value = [&](Signal signal) {
    return signal.is_negated() ? ~words[signal.node()] : words[signal.node()];
  };
  for (const reasoner::Circuit::Node& node : circuit.nodes()) {
    if (node.is_gate()) {
      words.add(node.kind == reasoner::Circuit::Kind::parity ? value(node.a) ^ value(node.b)
                                                             : value(node.a) & value(node.b));
    } else {
      words.add(words.empty() ? 0 : reasoner::RandomWords(seed, words.size()).next());
    }
  }
  std::vector<std::uint64_t> results;
  std::ranges::transform(roots, std::back_inserter(results), value);
  return results;
}

TEST(Resubstitution, KeepsTheFunctionAndNeverAddsAGate) {
  std::ptrdiff_t saved = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    reasoner::RandomWords random(seed, 0);
    reasoner::Circuit circuit;
    Signals signals(3 + random.below(14));
    std::ranges::generate(signals, [&] { return circuit.add_input(); });
    const auto any = [&] {
      return signals[signals.size() - 1 - random.below(std::min<std::size_t>(signals.size(), 20))].negated_if(
          random.below(2) == 0);
    };
    for (int gate = 0; gate < 50; ++gate) {
      const Signal first = any();
      signals.push_back(gate % 3 == 0 ? circuit.differ(first, any()) : circuit.both(first, any()));
    }
    const Signals roots{any(), any(), any()};
    const Signals smaller = resubstitute(circuit, roots, [](reasoner::NodeId) { return false; });
    for (std::uint64_t patterns = 0; patterns < 100; ++patterns)
      ASSERT_EQ(simulate(circuit, smaller, patterns), simulate(circuit, roots, patterns)) << "seed " << seed;
    const auto gates = [&](const Signals& of) {
      const auto used = circuit.cone(of);
      return static_cast<std::ptrdiff_t>(std::ranges::count_if(
          used.ids(), [&](reasoner::NodeId id) { return used[id] && circuit.nodes()[id].is_gate(); }));
    };
    EXPECT_LE(gates(smaller), gates(roots)) << "seed " << seed;
    saved += gates(roots) - gates(smaller);
  }
  EXPECT_GT(saved, 300);
}

}  // namespace
}  // namespace ruletick::testing
