#include "reasoner/kernel/portable.hpp"

#include <cmath>
#include <functional>

#include "gdl/function.hpp"
#include "reasoner/kernel/portable_program.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reasoner/kernel/portable.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ruletick::reasoner::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Word = std::uint64_t;
using Tag = hn::CappedTag<Word, word_count>;

/// A run's steps, and what their offsets count from.
struct Operands {
  std::span<const PortableProgram::Step> steps;
  Word* results;
  const Word* sources;
};

template <class Function>
HWY_INLINE void each_vector(Operands run, const Function& function) {
  const Tag tag;
  for (const PortableProgram::Step& step : run.steps) {
    const Word* a = run.sources + step.first;
    const Word* b = run.sources + step.second;
    Word* result = run.results + step.result;
    for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag))
      hn::StoreU(function(hn::LoadU(tag, a + at), hn::LoadU(tag, b + at)), tag, result + at);
  }
}

/// A plain loop, which the compiler vectorises for each target.
template <class T, class Function>
HWY_INLINE void each_word(Operands run, const Function& function) {
  const Tag tag;
  for (const PortableProgram::Step& step : run.steps) {
    const Word* a = run.sources + step.first;
    const Word* b = run.sources + step.second;
    Word* result = run.results + step.result;
    Lanes out;
    for (std::size_t i = 0; i < word_count; ++i)
      out.words[i] = std::bit_cast<Word>(function(std::bit_cast<T>(a[i]), std::bit_cast<T>(b[i])));
    // Whole vectors: a load that spans two recent stores has to wait for them.
    for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag))
      hn::StoreU(hn::LoadU(tag, out.words.data() + at), tag, result + at);
  }
}

HWY_INLINE void broadcasts(Operands run) {
  const Tag tag;
  for (const PortableProgram::Step& step : run.steps) {
    const auto spread = hn::Set(tag, run.sources[step.first]);
    Word* result = run.results + step.result;
    for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag)) hn::StoreU(spread, tag, result + at);
  }
}

/// The scheduler negates a gate that gives 1 for two 0s, so little but constants is left for the last case.
HWY_INLINE void gates(TruthTable table, Operands run) {
  using V = hn::Vec<Tag>;
  constexpr TruthTable x = input_tables[0];
  constexpr TruthTable y = input_tables[1];
  // clang-format off
  switch (table) {
    case x & y: each_vector(run, [](V a, V b) HWY_ATTR { return hn::And(a, b); }); break;
    case x | y: each_vector(run, [](V a, V b) HWY_ATTR { return hn::Or(a, b); }); break;
    case x ^ y: each_vector(run, [](V a, V b) HWY_ATTR { return hn::Xor(a, b); }); break;
    case x & ~y: each_vector(run, [](V a, V b) HWY_ATTR { return hn::AndNot(b, a); }); break;
    case x: each_vector(run, [](V a, V) HWY_ATTR { return a; }); break;
    case x ^ 0xFF: each_vector(run, [](V a, V) HWY_ATTR { return hn::Not(a); }); break;
    default: each_word<Word>(run, [&](Word a, Word b) { return apply(table, a, b, Word{0}); }); break;
  }
  // clang-format on
}

HWY_INLINE void arithmetic(Opcode opcode, Operands run) {
  const auto on = [&]<class T>(T /*type*/, const auto& function) HWY_ATTR { each_word<T>(run, function); };
  const auto mask = [](bool holds) { return Word{0} - Word{holds}; };
  using Kind = Opcode::Kind;
  // clang-format off
  switch (opcode.kind) {
    case Kind::add: on(0.0, std::plus()); break;
    case Kind::subtract: on(0.0, std::minus()); break;
    case Kind::multiply: on(0.0, std::multiplies()); break;
    case Kind::divide: on(0.0, std::divides()); break;
    case Kind::minimum: on(0.0, [](double a, double b) { return a < b ? a : b; }); break;
    case Kind::maximum: on(0.0, [](double a, double b) { return a > b ? a : b; }); break;
    case Kind::less: on(0.0, [&](double a, double b) { return mask(a < b); }); break;
    case Kind::library: on(0.0, [&](double a, double b) { return gdl::apply(gdl::Function{opcode.detail}, a, b); }); break;
    case Kind::equal_words: on(Word{}, [&](Word a, Word b) { return mask(a == b); }); break;
    case Kind::multiply_words: on(Word{}, std::multiplies()); break;
    case Kind::root: on(0.0, [](double a, double) { return std::sqrt(a); }); break;
    case Kind::floor: on(0.0, [](double a, double) { return std::floor(a); }); break;
    case Kind::round_to_even: on(0.0, [](double a, double) { return std::nearbyint(a); }); break;
    case Kind::shift_left: on(Word{}, [&](Word a, Word) { return a << opcode.detail; }); break;
    case Kind::shift_right: on(Word{}, [&](Word a, Word) { return a >> opcode.detail; }); break;
  }
  // clang-format on
}

void interpret(const PortableProgram& program, Lanes* memory, const Sweep& sweep) {
  for (Sweep at = sweep; at.count > 0; --at.count, at.move_by(at.stride)) {
    const std::array<void*, 3> bases{at.windows[0], at.windows[1], memory};
    const PortableProgram::Step* next = program.steps.data();
    for (const auto& [action, length] : program.runs) {
      const Operands run{.steps = {next, length},
                         .results = static_cast<Word*>(bases[action.to]),
                         .sources = static_cast<const Word*>(bases[action.from])};
      next += length;
      switch (action.kind) {
        case PortableProgram::Kind::gate:
          gates(action.table, run);
          break;
        case PortableProgram::Kind::arithmetic:
          arithmetic(action.opcode, run);
          break;
        case PortableProgram::Kind::broadcast:
          broadcasts(run);
          break;
      }
    }
  }
}

}  // namespace
}  // namespace ruletick::reasoner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruletick::reasoner {

HWY_EXPORT(interpret);

namespace {

class InterpretedCode final : public Code {
 public:
  explicit InterpretedCode(std::span<const Instruction> instructions) : program_(instructions) {}

  static std::unique_ptr<Code> make(std::span<const Instruction> instructions, bool /*sweeps*/) {
    return std::make_unique<InterpretedCode>(instructions);
  }
  void run(Lanes* memory, const Sweep& sweep) const override {
    HWY_DYNAMIC_DISPATCH(interpret)(program_, memory, sweep);
  }

 private:
  PortableProgram program_;
};

}  // namespace

Executor portable_executor() {
  return {.name = "portable",
          .gate_width = 2,
          .registers = 0,
          .computes = [](Opcode) { return true; },
          .translate = InterpretedCode::make};
}

}  // namespace ruletick::reasoner
#endif
