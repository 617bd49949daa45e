#include "reasoner/kernel/x86.hpp"

#include <algorithm>
#include <map>

#include <xbyak/xbyak.h>
#include <xbyak/xbyak_util.h>

namespace ruletick::reasoner {
namespace {

constexpr auto a = input_tables[0];
constexpr auto b = input_tables[1];

/// A function of the System V ABI, in memory that is writable until it is sealed and executable after.
class Assembler : public Xbyak::CodeGenerator {
 public:
  explicit Assembler(std::size_t instructions)
      : Xbyak::CodeGenerator(overhead + (instructions * longest_translation), Xbyak::DontSetProtectRWE) {}
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;
  ~Assembler() override { protect(top_, maxSize_, PROTECT_RW); }  // The allocator takes the pages back.

  void seal() {
    vzeroupper();
    ret();
    setProtectModeRE();
  }

 private:
  static constexpr std::size_t overhead = 256;
  static constexpr std::size_t longest_translation = 32;
};

/// One instruction for each gate.
class Avx512 : public Assembler {
 public:
  explicit Avx512(std::span<const Instruction> instructions) : Assembler(instructions.size()) {
    choose_bases(instructions);
    for (const Instruction& instruction : instructions) {
      const Location last = instruction.operands.at(std::max<std::size_t>(instruction.arity, 1) - 1);
      if (instruction.result.in_memory) {
        vmovdqa64(address(instruction.result), vector(last));
      } else if (last.in_memory) {
        translate(instruction, address(last));
      } else {
        translate(instruction, vector(last));
      }
    }
    seal();
  }

 private:
  static constexpr int window_slots = 256;

  static Xbyak::Zmm vector(Location location) { return Xbyak::Zmm(static_cast<int>(location.number)); }

  /// Large kernels wait for their instructions. A one-byte displacement reaches 256 slots and saves three
  /// bytes, so the spare registers point into the busiest windows of that size.
  void choose_bases(std::span<const Instruction> instructions) {
    std::map<std::uint32_t, std::size_t> traffic;
    for (const Instruction& instruction : instructions) {
      for (const Location location :
           {instruction.result, instruction.operands[0], instruction.operands[1], instruction.operands[2]}) {
        if (location.in_memory) ++traffic[location.number / window_slots];
      }
    }
    for (const Xbyak::Reg64& base : {rax, rcx, rdx, rsi, r8, r9, r10, r11}) {
      if (traffic.empty()) break;
      const auto busiest =
          std::ranges::max_element(traffic, {}, [](const auto& entry) { return entry.second; });
      lea(base,
          ptr[rdi + ((std::size_t{busiest->first} * window_slots) + (window_slots / 2)) * sizeof(Lanes)]);
      bases_.emplace(busiest->first, base);
      traffic.erase(busiest);
    }
  }

  Xbyak::Address address(Location slot) {
    const auto base = bases_.find(slot.number / window_slots);
    if (base == bases_.end()) return zword[rdi + slot.number * sizeof(Lanes)];
    return zword[base->second + (slot.number % window_slots) * sizeof(Lanes) -
                 (window_slots / 2) * sizeof(Lanes)];
  }

  void translate(const Instruction& instruction, const Xbyak::Operand& last) {
    const Xbyak::Zmm result = vector(instruction.result);
    const Xbyak::Zmm first = vector(instruction.operands[0]);
    const TruthTable table = instruction.table;
    if (instruction.kind == Instruction::Kind::copy) {
      vmovdqa64(result, last);
    } else if (instruction.arity == 3) {
      vpternlogq(result, vector(instruction.operands[1]), last, table);
    } else if (instruction.arity == 2 && table == (a & b)) {
      vpandq(result, first, last);
    } else if (instruction.arity == 2 && table == (a | b)) {
      vporq(result, first, last);
    } else if (instruction.arity == 2 && table == (a ^ b)) {
      vpxorq(result, first, last);
    } else if (instruction.arity == 2 && table == TruthTable(~a & b)) {
      vpandnq(result, first, last);
    } else {
      vpternlogq(result, first, last, apply<TruthTable>(table, input_tables[1], input_tables[2], 0));
    }
  }

  std::map<std::uint32_t, Xbyak::Reg64> bases_;
};

/// Two-input gates on 256 lanes, in a loop over the two halves of every slot.
class Avx2 : public Assembler {
 public:
  static constexpr std::size_t registers = 15;  // And one for scratch.

  explicit Avx2(std::span<const Instruction> instructions) : Assembler(instructions.size()) {
    constexpr int half = sizeof(Lanes) / 2;
    Xbyak::Label top;
    L(top);
    for (const Instruction& instruction : instructions) {
      const Location last = instruction.operands.at(std::max<std::size_t>(instruction.arity, 1) - 1);
      if (instruction.result.in_memory) {
        vmovdqa(address(instruction.result), vector(last));
      } else if (last.in_memory) {
        translate(instruction, address(last));
      } else {
        translate(instruction, vector(last));
      }
    }
    add(rdi, half);
    test(dil, half);
    jnz(top, T_NEAR);
    seal();
  }

 private:
  static Xbyak::Ymm vector(Location location) { return Xbyak::Ymm(static_cast<int>(location.number)); }
  Xbyak::Address address(Location slot) { return yword[rdi + slot.number * sizeof(Lanes)]; }

  void translate(const Instruction& instruction, const Xbyak::Operand& last) {
    const Xbyak::Ymm result = vector(instruction.result);
    const Xbyak::Ymm first = vector(instruction.operands[0]);
    const bool copy = instruction.kind == Instruction::Kind::copy;
    const bool negate = !copy && (instruction.table & 1U) != 0;
    const TruthTable table = negate ? TruthTable(~instruction.table) : instruction.table;
    if (copy || table == b) {
      vmovdqa(result, last);
    } else if (table == a) {
      vmovdqa(result, first);
    } else if (table == (a & b)) {
      vpand(result, first, last);
    } else if (table == (a | b)) {
      vpor(result, first, last);
    } else if (table == (a ^ b)) {
      vpxor(result, first, last);
    } else if (table == TruthTable(~a & b)) {
      vpandn(result, first, last);
    } else if (table == TruthTable(a & ~b)) {
      if (last.isMEM()) vmovdqa(ymm15, last);
      vpandn(result, last.isMEM() ? ymm15 : vector(instruction.operands[1]), first);
    } else {
      vpxor(result, result, result);
    }
    if (negate) {
      vpcmpeqd(ymm15, ymm15, ymm15);
      vpxor(result, result, ymm15);
    }
  }
};

template <class Generator>
class GeneratedCode final : public Code {
 public:
  explicit GeneratedCode(std::span<const Instruction> instructions)
      : generator_(instructions), entry_(generator_.template getCode<void (*)(Lanes*)>()) {}

  static std::unique_ptr<Code> make(std::span<const Instruction> instructions) {
    return std::make_unique<GeneratedCode>(instructions);
  }
  void run(Lanes* memory) const override { entry_(memory); }

 private:
  Generator generator_;
  void (*entry_)(Lanes*);
};

}  // namespace

std::vector<Executor> x86_executors() {
  if (!Assembler(0).setProtectModeRE(false)) return {};
  using Xbyak::util::Cpu;
  const Cpu cpu;
  std::vector<Executor> executors;
  if (cpu.has(Cpu::tAVX512F))
    executors.push_back(
        {.name = "avx512", .gate_width = 3, .registers = 32, .translate = GeneratedCode<Avx512>::make});
  if (cpu.has(Cpu::tAVX2))
    executors.push_back({.name = "avx2",
                         .gate_width = 2,
                         .registers = Avx2::registers,
                         .translate = GeneratedCode<Avx2>::make});
  return executors;
}

}  // namespace ruletick::reasoner
