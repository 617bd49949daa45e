#include "reasoner/kernel/portable.hpp"

#include <cmath>
#include <functional>

#include "gdl/function.hpp"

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

/// Every function of two bits is k0 ^ k1·a ^ k2·b ^ k3·a·b. Taking the k from a table costs more operations
/// than a switch on the gate, but no branch, and a long list of gates defeats the branch predictor.
constexpr auto coefficients = [] {
  std::array<std::array<std::uint64_t, 4>, 256> all{};
  for (unsigned table = 0; table < all.size(); ++table) {
    const auto at = [&](unsigned a, unsigned b) {
      return std::uint64_t{0} - ((table >> ((4 * a) + (2 * b))) & 1U);
    };
    all.at(table) = {at(0, 0), at(0, 0) ^ at(1, 0), at(0, 0) ^ at(0, 1),
                     at(0, 0) ^ at(0, 1) ^ at(1, 0) ^ at(1, 1)};
  }
  return all;
}();

using Words = std::uint64_t*;

void gate(TruthTable table, Words result, const std::uint64_t* first, const std::uint64_t* second) {
  const hn::CappedTag<std::uint64_t, word_count> tag;
  const auto& k = coefficients[table];
  const auto k0 = hn::Set(tag, k[0]);
  const auto k1 = hn::Set(tag, k[1]);
  const auto k2 = hn::Set(tag, k[2]);
  const auto k3 = hn::Set(tag, k[3]);
  for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag)) {
    const auto a = hn::LoadU(tag, first + at);
    const auto b = hn::LoadU(tag, second + at);
    hn::StoreU(hn::Xor(hn::Xor(k0, hn::And(k1, a)), hn::And(b, hn::Xor(k2, hn::And(k3, a)))), tag,
               result + at);
  }
}

/// Plain loops, which the compiler vectorises for each target.
void arithmetic(Opcode opcode, Words result, const std::uint64_t* first, const std::uint64_t* second) {
  using Word = std::uint64_t;
  const auto on = [&]<class T>(T /*type*/, const auto& function) {
    std::array<Word, word_count> out{};
    for (std::size_t i = 0; i < word_count; ++i)
      out[i] = std::bit_cast<Word>(function(std::bit_cast<T>(first[i]), std::bit_cast<T>(second[i])));
    std::ranges::copy(out, result);
  };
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

void interpret(std::span<const Instruction> instructions, const std::array<Lanes*, 2>& places, Sweep sweep) {
  Lanes spread;  // At most one operand is in a window.
  const auto words = [&](Location at) -> Words {
    if (!WindowSlot::is_one(Slot{at.number})) return places[at.in_memory ? 1 : 0][at.number].words.data();
    const WindowSlot slot = WindowSlot::of(Slot{at.number});
    Words place = static_cast<Words>(sweep.windows[slot.window]) + slot.words;
    if (slot.broadcast) spread.words.fill(*place);
    return slot.broadcast ? spread.words.data() : place;
  };
  for (; sweep.count > 0; --sweep.count, sweep.move_by(sweep.stride)) {
    for (const Instruction& instruction : instructions) {
      Words first = words(instruction.operands[0]);
      Words second = words(instruction.operands[1]);
      if (instruction.kind == Instruction::Kind::arithmetic) {
        arithmetic(instruction.opcode, words(instruction.result), first, second);
      } else {
        gate(instruction.table, words(instruction.result), first, second);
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

/// The "registers" are an array that stays in the first-level cache.
constexpr std::size_t registers = 64;

class InterpretedCode final : public Code {
 public:
  explicit InterpretedCode(std::span<const Instruction> instructions)
      : instructions_(instructions.begin(), instructions.end()) {}

  static std::unique_ptr<Code> make(std::span<const Instruction> instructions, bool /*sweeps*/) {
    return std::make_unique<InterpretedCode>(instructions);
  }
  void run(Lanes* memory, const Sweep& sweep) const override {
    thread_local std::array<Lanes, registers> file;
    HWY_DYNAMIC_DISPATCH(interpret)(instructions_, {file.data(), memory}, sweep);
  }

 private:
  std::vector<Instruction> instructions_;
};

}  // namespace

Executor portable_executor() {
  return {.name = "portable",
          .gate_width = 2,
          .registers = registers,
          .computes = [](Opcode) { return true; },
          .translate = InterpretedCode::make};
}

}  // namespace ruletick::reasoner
#endif
