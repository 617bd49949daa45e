#include "reasoner/kernel/portable.hpp"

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

void interpret(std::span<const Instruction> instructions, const std::array<Lanes*, 2>& places) {
  const hn::CappedTag<std::uint64_t, lane_count / Lanes::word_bits> tag;
  const auto words = [&](Location at) { return places[at.in_memory ? 1 : 0][at.number].words.data(); };
  for (const Instruction& instruction : instructions) {
    const auto& k = coefficients[instruction.table];
    const auto k0 = hn::Set(tag, k[0]);
    const auto k1 = hn::Set(tag, k[1]);
    const auto k2 = hn::Set(tag, k[2]);
    const auto k3 = hn::Set(tag, k[3]);
    const std::uint64_t* first = words(instruction.operands[0]);
    const std::uint64_t* second = words(instruction.operands[1]);
    std::uint64_t* result = words(instruction.result);
    for (std::size_t at = 0; at < lane_count / Lanes::word_bits; at += hn::Lanes(tag)) {
      const auto a = hn::Load(tag, first + at);
      const auto b = hn::Load(tag, second + at);
      hn::Store(hn::Xor(hn::Xor(k0, hn::And(k1, a)), hn::And(b, hn::Xor(k2, hn::And(k3, a)))), tag,
                result + at);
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

/// The "registers" are an array on the stack, which stays in the first-level cache.
constexpr std::size_t registers = 64;

class InterpretedCode final : public Code {
 public:
  explicit InterpretedCode(std::span<const Instruction> instructions)
      : instructions_(instructions.begin(), instructions.end()) {}

  static std::unique_ptr<Code> make(std::span<const Instruction> instructions) {
    return std::make_unique<InterpretedCode>(instructions);
  }
  void run(Lanes* memory) const override {
    std::array<Lanes, registers> file;
    HWY_DYNAMIC_DISPATCH(interpret)(instructions_, {file.data(), memory});
  }

 private:
  std::vector<Instruction> instructions_;
};

}  // namespace

Executor portable_executor() {
  return {.name = "portable", .gate_width = 2, .registers = registers, .translate = InterpretedCode::make};
}

}  // namespace ruletick::reasoner
#endif
