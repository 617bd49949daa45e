#include "reasoner/kernel/kernel.hpp"

#include <gtest/gtest.h>

#include "reasoner/circuit/arithmetic.hpp"
#include "reasoner/circuit/factoring.hpp"
#include "reasoner/kernel/random_lanes.hpp"
#include "support/executors.hpp"

namespace ruletick::reasoner {
namespace {

/// Evaluates one word of lanes gate by gate, raising latches loop by loop.
class Reference {
 public:
  Reference(const Circuit& circuit, const KernelPlan& plan, const Memory& memory, std::size_t word)
      : values_(circuit.nodes().size()) {
    for (const Port& input : plan.inputs) values_[input.signal.node()] = memory[input.slot].words.at(word);
    for (bool changed = true; changed;) {
      for (const NodeId id : values_.ids()) {
        const Circuit::Node& node = circuit.nodes()[id];
        if (node.is_gate())
          values_[id] = node.kind == Circuit::Kind::parity ? value(node.a) ^ value(node.b)
                                                           : value(node.a) & value(node.b);
      }
      const auto ids = values_.ids();
      const auto unsettled = std::ranges::find_if(ids, [&](NodeId id) {
        return circuit.nodes()[id].kind == Circuit::Kind::latch &&
               values_[id] != value(circuit.nodes()[id].a);
      });
      changed = unsettled != ids.end();
      if (changed) values_[*unsettled] = value(circuit.nodes()[*unsettled].a);
    }
  }

  [[nodiscard]] std::uint64_t value(Signal signal) const {
    return signal.is_negated() ? ~values_[signal.node()] : values_[signal.node()];
  }

 private:
  IdVector<NodeId, std::uint64_t> values_;
};

/// Gates, loops and three stages, the last of which overwrites the inputs. There are more values than
/// registers.
struct RandomKernel {
  static constexpr std::size_t inputs = 50;
  Circuit circuit;
  KernelPlan plan;
  Signals signals{never};
  RandomWords random;

  explicit RandomKernel(std::uint64_t seed) : random(seed, 0) {
    for (std::size_t i = 0; i < inputs; ++i) signals.push_back(plan.read(circuit, static_cast<Slot>(i)));
    // Some are long enough to be run in pieces.
    for (std::size_t i = seed % 30 == 0 ? 20'000 : random.below(600); i > 0; --i) {
      const Signal a = any();
      const Signal b = any();
      const std::size_t kind = random.below(100);
      if (kind == 0 && i < 600) add_loop();
      signals.push_back(kind < 40 ? circuit.both(a, b)
                                  : circuit.differ(a, kind < 70 ? b : circuit.both(b, any())));
    }
    plan.stages.resize(3);
    plan.stages[1].optional = true;
    for (std::size_t i = 0; i < inputs; ++i) {
      plan.stages[i % 2].outputs.push_back({any(), static_cast<Slot>(inputs + i)});
      plan.stages[2].outputs.push_back(
          {i % 3 == 0 ? signals[1 + random.below(inputs)] : any(), static_cast<Slot>(i)});
    }
    plan.reserved_slots = 2 * inputs;
  }

  Signal any() { return signals[random.below(signals.size())].negated_if(random.below(2) == 0); }

  void add_loop() {
    const LoopId loop = circuit.add_loop();
    Signals latches(5);
    std::ranges::generate(latches, [&] { return circuit.add_latch(loop); });
    Signals definitions;
    for (const Signal latch : latches) {
      const Signal seed = circuit.both(any(), signals.back());
      const Signal spread =
          circuit.both(latches[random.below(latches.size())], signals[1 + random.below(inputs)]);
      circuit.define_latch(latch, definitions.emplace_back(circuit.either(seed, spread)));
    }
    signals.insert(signals.end(), definitions.begin(), definitions.end());
  }
};

Memory random_memory(std::size_t slots, std::uint64_t seed) {
  Memory memory(slots);
  RandomLanes(seed, 0).fill(memory);
  return memory;
}

void expect_reference_results(const RandomKernel& random, const Kernel& kernel, bool skip) {
  Memory memory = random_memory(kernel.size().slots, 1);
  const Memory before = memory;
  const auto runs = [&](std::size_t stage) { return !skip || !random.plan.stages[stage].optional; };
  for (const std::size_t stage : std::views::iota(0U, 3U) | std::views::filter(runs))
    kernel.run(stage, memory);
  for (const std::size_t word : {0, 3, 7}) {
    const Reference reference(random.circuit, random.plan, before, word);
    for (const std::size_t stage : std::views::iota(0U, 3U) | std::views::filter(runs)) {
      for (const Port& output : random.plan.stages[stage].outputs)
        ASSERT_EQ(memory[output.slot].words.at(word), reference.value(output.signal));
    }
  }
}

TEST(Kernel, EveryExecutorComputesRandomCircuits) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const RandomKernel random(seed);
    for (const Executor& executor : testing::tested_executors()) {
      SCOPED_TRACE(::testing::Message() << executor.name << ", seed " << seed);
      const Kernel kernel(random.circuit, random.plan, executor);
      expect_reference_results(random, kernel, false);
      expect_reference_results(random, kernel, true);
    }
  }
}

/// Each output reads the slot that the one before it writes, and goes to a second slot too.
TEST(Kernel, OutputsInPlaceSeeTheOldValues) {
  constexpr std::size_t count = 1000;
  Circuit circuit;
  KernelPlan plan{.stages = {{}}};
  Signals old(count);
  std::ranges::generate(old, [&] { return plan.read(circuit, plan.add_slot()); });
  for (std::size_t i = 0; i < count; ++i) {
    const Signal before = old[(i + count - 1) % count];
    const std::array next{before, circuit.both(before, old[i]), circuit.differ(before, old[i])};
    for (const Slot slot : {static_cast<Slot>(i), plan.add_slot()})
      plan.stages[0].outputs.push_back({next.at(i % next.size()), slot});
  }
  for (const Executor& executor : testing::tested_executors()) {
    const Kernel kernel(circuit, plan, executor);
    Memory memory = random_memory(kernel.size().slots, 1);
    const Reference reference(circuit, plan, memory, word_count - 1);
    kernel.run(0, memory);
    for (const Port& output : plan.stages[0].outputs)
      ASSERT_EQ(memory[output.slot].words.back(), reference.value(output.signal)) << executor.name;
  }
}

TEST(Kernel, SweepsReadAndWriteBothWindows) {
  constexpr std::ptrdiff_t stride = 2 * word_count;
  constexpr std::size_t steps = 3;
  Circuit circuit;
  KernelPlan plan{.stages = {{.sweeps = true}}};
  const Slot here = WindowSlot{}.slot();
  const Signal own = plan.read(circuit, here);
  const Signal other = plan.read(circuit, WindowSlot{.window = 1, .words = -1}.slot());
  const Signal shared = plan.read(circuit, WindowSlot{.broadcast = true, .words = word_count}.slot());
  plan.stages[0].outputs = {{circuit.differ(circuit.both(own, shared), other), here},
                            {own, WindowSlot{.window = 1, .words = word_count - 1}.slot()}};

  std::array<std::array<std::uint64_t, steps * stride>, 2> before{};
  RandomWords random(1, 0);
  for (auto& window : before) std::ranges::generate(window, [&] { return random.below(1U << 30U); });
  auto wanted = before;
  for (std::size_t step = 0; step < steps * stride; step += stride) {
    for (std::size_t i = step; i < step + word_count; ++i) {
      wanted[0].at(i) = (before[0].at(i) & before[0].at(step + word_count)) ^ before[1].at(i);
      wanted[1].at(i + word_count) = before[0].at(i);
    }
  }
  for (const Executor& executor : testing::tested_executors()) {
    const Kernel kernel(circuit, plan, executor);
    Memory memory(kernel.size().slots);
    auto words = before;
    kernel.run(0, memory, {.windows = {words[0].data(), &words[1][1]}, .stride = stride, .count = steps});
    EXPECT_EQ(words, wanted) << executor.name;
  }
}

TEST(Circuit, FactoringKeepsTheFunction) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    RandomWords random(seed, 0);
    Circuit circuit;
    KernelPlan plan;
    for (const Slot slot : first_ids<Slot>(9)) plan.read(circuit, slot);
    std::vector<Cube> cubes(random.below(12));
    Signals products;
    for (Cube& cube : cubes) {
      for (const Port& input : plan.inputs) {
        if (random.below(2) == 0) cube.push_back(input.signal.negated_if(random.below(4) == 0));
      }
      products.push_back(circuit.all_of(cube));
    }
    const Signal difference = circuit.differ(circuit.any_of(products), sum_of_products(circuit, cubes));
    for (std::size_t word = 0; word < 8; ++word)
      ASSERT_EQ(Reference(circuit, plan, random_memory(9, seed), word).value(difference), 0) << seed;
  }
}

TEST(Circuit, ArithmeticOnConstantsGivesTheNumbers) {
  Circuit circuit;
  const auto number = [](std::uint64_t value) {
    Number result{.most = 31};
    for (unsigned bit = 0; bit < 5; ++bit)
      result.bits.push_back(Signal::constant(((value >> bit) & 1U) != 0));
    return result;
  };
  for (std::uint64_t a = 0; a < 32; ++a) {
    EXPECT_EQ(equals(circuit, count(circuit, number(a).bits), std::popcount(a)), always);
    for (std::uint64_t b = 0; b < 32; ++b) {
      EXPECT_EQ(equals(circuit, add(circuit, number(a), number(b)), a + b), always);
      Number rest = number(a);
      EXPECT_EQ(split_rank(circuit, rest, number(b)), Signal::constant(a >= b));
      EXPECT_EQ(equals(circuit, rest, a >= b ? a - b : b - 1 - a), always);
    }
  }
}

}  // namespace
}  // namespace ruletick::reasoner
