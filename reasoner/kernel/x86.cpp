#include "reasoner/kernel/x86.hpp"

#include <algorithm>
#include <map>

#include <xbyak/xbyak.h>
#include <xbyak/xbyak_util.h>

namespace ruletick::reasoner {
namespace {

constexpr auto first_input = input_tables[0];
constexpr auto second_input = input_tables[1];

/// The memory, then a sweep's windows, its stride in bytes and its count.
using Entry = void (*)(Lanes*, void*, void*, std::ptrdiff_t, std::size_t);

/// An Entry of the System V ABI, in memory that is writable until it is sealed and executable after.
class Assembler : public Xbyak::CodeGenerator {
 public:
  explicit Assembler(std::size_t instructions)
      : Xbyak::CodeGenerator(overhead + (instructions * longest_translation), Xbyak::DontSetProtectRWE) {}
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;
  ~Assembler() override { protect(top_, maxSize_, PROTECT_RW); }  // The allocator takes the pages back.

  static bool computes(Opcode opcode) { return opcode.kind != Opcode::Kind::library; }

 protected:
  static Location last_operand(const Instruction& instruction) {
    return instruction.operands.at(std::max<std::size_t>(instruction.arity, 1) - 1);
  }
  static std::optional<WindowSlot> in_window(Location location) {
    const Slot slot{location.number};
    return location.in_memory && WindowSlot::is_one(slot) ? std::optional(WindowSlot::of(slot))
                                                          : std::nullopt;
  }
  [[nodiscard]] Xbyak::RegExp window_address(WindowSlot slot) const {
    return (slot.window == 0 ? rsi : rdx) + static_cast<std::size_t>(slot.bytes());
  }

  /// The operations that both instruction sets spell alike. Returns false for the others.
  bool common_arithmetic(Opcode opcode, const Xbyak::Xmm& result, const Xbyak::Xmm& first,
                         const Xbyak::Operand& last) {
    using Kind = Opcode::Kind;
    // clang-format off
    switch (opcode.kind) {
      case Kind::add: vaddpd(result, first, last); return true;
      case Kind::subtract: vsubpd(result, first, last); return true;
      case Kind::multiply: vmulpd(result, first, last); return true;
      case Kind::divide: vdivpd(result, first, last); return true;
      case Kind::minimum: vminpd(result, first, last); return true;
      case Kind::maximum: vmaxpd(result, first, last); return true;
      case Kind::root: vsqrtpd(result, last); return true;
      case Kind::shift_left: vpsllq(result, first, opcode.detail); return true;
      case Kind::shift_right: vpsrlq(result, first, opcode.detail); return true;
      default: return false;
    }
    // clang-format on
  }

  /// The immediate of `vroundpd` and `vrndscalepd`, with the inexact exception suppressed.
  static std::uint8_t rounding(Opcode opcode) { return opcode.kind == Opcode::Kind::floor ? 9 : 8; }

  void seal(const Xbyak::Label& top, bool sweeps) {
    if (sweeps) {
      add(rsi, rcx);
      add(rdx, rcx);
      dec(r8);
      jnz(top, T_NEAR);
    }
    vzeroupper();
    ret();
    setProtectModeRE();
  }

 private:
  static constexpr std::size_t overhead = 256;
  static constexpr std::size_t longest_translation = 80;
};

/// One instruction for each gate.
class Avx512 : public Assembler {
 public:
  Avx512(std::span<const Instruction> instructions, bool sweeps) : Assembler(instructions.size()) {
    choose_bases(instructions, sweeps);
    Xbyak::Label top;
    L(top);
    for (const Instruction& instruction : instructions) {
      const Location last = last_operand(instruction);
      if (instruction.result.in_memory) {
        vmovdqu64(address(instruction.result), vector(last));
      } else if (const std::optional<WindowSlot> slot = in_window(last);
                 slot && slot->broadcast && instruction.kind == Instruction::Kind::copy) {
        vpbroadcastq(vector(instruction.result), qword[window_address(*slot)]);
      } else if (last.in_memory) {
        translate(instruction, address(last));
      } else {
        translate(instruction, vector(last));
      }
    }
    seal(top, sweeps);
  }

 private:
  static constexpr int page_slots = 256;

  static Xbyak::Zmm vector(Location location) { return Xbyak::Zmm(static_cast<int>(location.number)); }

  /// Large kernels wait for their instructions. A one-byte displacement reaches 256 slots and saves three
  /// bytes, so the spare registers point into the busiest pages of that size.
  void choose_bases(std::span<const Instruction> instructions, bool sweeps) {
    std::map<std::uint32_t, std::size_t> traffic;
    for (const Instruction& instruction : instructions) {
      for (const Location location : {instruction.result, last_operand(instruction)}) {
        if (location.in_memory && !in_window(location)) ++traffic[location.number / page_slots];
      }
    }
    const std::array spare{rax, r9, r10, r11, rcx, rdx, rsi, r8};
    for (const Xbyak::Reg64& base : std::span(spare).first(sweeps ? 4 : spare.size())) {
      if (traffic.empty()) break;
      const auto busiest =
          std::ranges::max_element(traffic, {}, [](const auto& entry) { return entry.second; });
      lea(base, ptr[rdi + ((std::size_t{busiest->first} * page_slots) + (page_slots / 2)) * sizeof(Lanes)]);
      bases_.emplace(busiest->first, base);
      traffic.erase(busiest);
    }
  }

  Xbyak::Address address(Location location) {
    if (const std::optional<WindowSlot> slot = in_window(location))
      return (slot->broadcast ? zword_b : zword)[window_address(*slot)];
    const auto base = bases_.find(location.number / page_slots);
    if (base == bases_.end()) return zword[rdi + location.number * sizeof(Lanes)];
    return zword[base->second + (location.number % page_slots) * sizeof(Lanes) -
                 (page_slots / 2) * sizeof(Lanes)];
  }

  void arithmetic(Opcode opcode, const Xbyak::Zmm& result, const Xbyak::Zmm& first,
                  const Xbyak::Operand& last) {
    if (common_arithmetic(opcode, result, first, last)) return;
    if (opcode.kind == Opcode::Kind::multiply_words) {
      vpmullq(result, first, last);
    } else if (opcode.is_unary()) {
      vrndscalepd(result, last, rounding(opcode));
    } else {
      opcode.kind == Opcode::Kind::less ? vcmpltpd(k1, first, last) : vpcmpeqq(k1, first, last);
      vpmovm2q(result, k1);
    }
  }

  void translate(const Instruction& instruction, const Xbyak::Operand& last) {
    const Xbyak::Zmm result = vector(instruction.result);
    const Xbyak::Zmm first = instruction.operands[0].in_memory ? result : vector(instruction.operands[0]);
    const TruthTable table = instruction.table;
    if (instruction.kind == Instruction::Kind::copy) {
      vmovdqu64(result, last);
    } else if (instruction.kind == Instruction::Kind::arithmetic) {
      arithmetic(instruction.opcode, result, first, last);
    } else if (instruction.arity == 3) {
      vpternlogq(result, vector(instruction.operands[1]), last, table);
    } else if (instruction.arity == 2 && table == (first_input & second_input)) {
      vpandq(result, first, last);
    } else if (instruction.arity == 2 && table == (first_input | second_input)) {
      vporq(result, first, last);
    } else if (instruction.arity == 2 && table == (first_input ^ second_input)) {
      vpxorq(result, first, last);
    } else if (instruction.arity == 2 && table == TruthTable(~first_input & second_input)) {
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

  Avx2(std::span<const Instruction> instructions, bool sweeps) : Assembler(instructions.size()) {
    const std::size_t pieces =
        instructions.size() <= longest_whole ? 1 : 1 + (instructions.size() / longest_piece);
    Xbyak::Label top;
    L(top);
    if (pieces > 1) {
      mov(r9, rsp);
      sub(rsp, (registers + 1) * sizeof(Lanes));
      and_(rsp, -static_cast<int>(sizeof(Lanes)));
    }
    for (std::size_t left = pieces; left > 0; --left) {
      const std::size_t length = instructions.size() / left;
      both_halves(instructions.first(length), left < pieces, left > 1);
      instructions = instructions.subspan(length);
    }
    if (pieces > 1) mov(rsp, r9);
    seal(top, sweeps);
  }

 private:
  /// A piece this short runs its second half from the processor's caches of decoded instructions and data.
  static constexpr std::size_t longest_piece = 800;
  /// Shorter code stays in those caches as it is.
  static constexpr std::size_t longest_whole = 3000;

  /// Between pieces, each half's registers wait on the stack.
  void both_halves(std::span<const Instruction> instructions, bool resumes, bool suspends) {
    constexpr int half = sizeof(Lanes) / 2;
    const auto saved = [&](std::uint32_t number) { return yword[rsp + rax + number * sizeof(Lanes)]; };
    Xbyak::Label top;
    xor_(eax, eax);
    L(top);
    for (std::uint32_t i = 0; resumes && i < registers; ++i) vmovdqa(vector({i}), saved(i));
    for (const Instruction& instruction : instructions) {
      const Location last = last_operand(instruction);
      if (instruction.result.in_memory) {
        vmovdqu(address(instruction.result), vector(last));
      } else if (const std::optional<WindowSlot> slot = in_window(last); slot && slot->broadcast) {
        vpbroadcastq(ymm15, qword[window_address(*slot)]);
        translate(instruction, ymm15);
      } else if (last.in_memory) {
        translate(instruction, address(last));
      } else {
        translate(instruction, vector(last));
      }
    }
    for (std::uint32_t i = 0; suspends && i < registers; ++i) vmovdqa(saved(i), vector({i}));
    xor_(rdi, half);
    xor_(eax, half);
    jnz(top, T_NEAR);
  }

  static Xbyak::Ymm vector(Location location) { return Xbyak::Ymm(static_cast<int>(location.number)); }
  Xbyak::Address address(Location location) {
    const std::optional<WindowSlot> slot = in_window(location);
    return slot ? yword[window_address(*slot) + rax] : yword[rdi + location.number * sizeof(Lanes)];
  }

  /// The product of the low halves, plus the two cross products moved up.
  void multiply_words(const Xbyak::Ymm& result, const Xbyak::Ymm& first, const Xbyak::Operand& last) {
    const Xbyak::Address red_zone = yword[rsp - sizeof(Lanes)];
    const bool is_scratch = last.isYMM() && last.getIdx() == ymm15.getIdx();
    if (is_scratch) vmovdqu(red_zone, ymm15);
    vpshufd(ymm15, last, 0b10'11'00'01);
    vpmulld(ymm15, ymm15, first);
    vpmuludq(result, first, is_scratch ? red_zone : last);
    vphaddd(ymm15, ymm15, ymm15);
    vpshufd(ymm15, ymm15, 0b01'01'00'00);
    vpsllq(ymm15, ymm15, 32);
    vpaddq(result, result, ymm15);
  }

  void arithmetic(Opcode opcode, const Xbyak::Ymm& result, const Xbyak::Ymm& first,
                  const Xbyak::Operand& last) {
    if (common_arithmetic(opcode, result, first, last)) return;
    if (opcode.kind == Opcode::Kind::multiply_words) {
      multiply_words(result, first, last);
    } else if (opcode.is_unary()) {
      vroundpd(result, last, rounding(opcode));
    } else {
      opcode.kind == Opcode::Kind::less ? vcmpltpd(result, first, last) : vpcmpeqq(result, first, last);
    }
  }

  void translate(const Instruction& instruction, const Xbyak::Operand& last) {
    const Xbyak::Ymm result = vector(instruction.result);
    const Xbyak::Ymm first = instruction.operands[0].in_memory ? result : vector(instruction.operands[0]);
    const bool negate = instruction.kind == Instruction::Kind::gate && (instruction.table & 1U) != 0;
    const TruthTable table = negate ? TruthTable(~instruction.table) : instruction.table;
    if (instruction.kind == Instruction::Kind::arithmetic) {
      arithmetic(instruction.opcode, result, first, last);
    } else if (instruction.kind == Instruction::Kind::copy || table == second_input) {
      vmovdqu(result, last);
    } else if (table == first_input) {
      vmovdqa(result, first);
    } else if (table == (first_input & second_input)) {
      vpand(result, first, last);
    } else if (table == (first_input | second_input)) {
      vpor(result, first, last);
    } else if (table == (first_input ^ second_input)) {
      vpxor(result, first, last);
    } else if (table == TruthTable(~first_input & second_input)) {
      vpandn(result, first, last);
    } else if (table == TruthTable(first_input & ~second_input)) {
      if (last.isMEM()) vmovdqu(ymm15, last);
      vpandn(result, last.isMEM() ? ymm15 : Xbyak::Ymm(last.getIdx()), first);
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
  GeneratedCode(std::span<const Instruction> instructions, bool sweeps)
      : generator_(instructions, sweeps), entry_(generator_.template getCode<Entry>()) {}

  static std::unique_ptr<Code> make(std::span<const Instruction> instructions, bool sweeps) {
    return std::make_unique<GeneratedCode>(instructions, sweeps);
  }
  void run(Lanes* memory, const Sweep& sweep) const override {
    entry_(memory, sweep.windows[0], sweep.windows[1], WindowSlot{.words = sweep.stride}.bytes(),
           sweep.count);
  }

 private:
  Generator generator_;
  Entry entry_;
};

template <class Generator>
Executor executor_of(std::string_view name, std::size_t gate_width, std::size_t registers) {
  return {name, gate_width, registers, Generator::computes, GeneratedCode<Generator>::make};
}

}  // namespace

std::vector<Executor> x86_executors() {
  if (!Assembler(0).setProtectModeRE(false)) return {};
  using Xbyak::util::Cpu;
  const Cpu cpu;
  std::vector<Executor> executors;
  if (cpu.has(Cpu::tAVX512F) && cpu.has(Cpu::tAVX512DQ))
    executors.push_back(executor_of<Avx512>("avx512", 3, 32));
  if (cpu.has(Cpu::tAVX2)) executors.push_back(executor_of<Avx2>("avx2", 2, Avx2::registers));
  return executors;
}

}  // namespace ruletick::reasoner
