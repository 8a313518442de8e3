// Xbyak, with operands in the assembler's terms, and labels of its own, which are much cheaper than Xbyak's.
#pragma once

#include <xbyak/xbyak.h>
#include <xbyak/xbyak_util.h>

#include <utility>
#include <vector>

#include "arch/assembler.h"

namespace dewar::arch {

inline bool cpu_has(const Xbyak::util::Cpu::Type& feature) {
  static const Xbyak::util::Cpu cpu;
  return cpu.has(feature);
}

class Assembler::Encoder : public Xbyak::CodeGenerator {
 public:
  // The low nibble of a conditional jump, set or move.
  enum Flags : u8 {
    kOverflow = 0x0,
    kNoOverflow = 0x1,
    kBelow = 0x2,
    kAboveEqual = 0x3,
    kEqual = 0x4,
    kNotEqual = 0x5,
    kBelowEqual = 0x6,
    kAbove = 0x7,
    kParity = 0xa,
    kLess = 0xc,
    kGreaterEqual = 0xd,
    kLessEqual = 0xe,
    kGreater = 0xf,
  };

  static constexpr size_t kCapacity = kMiB;
  static constexpr u32 kUnbound = ~0U;
  static constexpr u32 kAlias = 1U << 31;

  // A 32-bit field that gets the distance from `origin` to a label.
  struct Fixup {
    u32 at;
    u32 origin;
    arch::Label target;
  };

  explicit Encoder(std::unique_ptr<u8[]> memory) : CodeGenerator(kCapacity, memory.get()), buffer(std::move(memory)) {}

  static Xbyak::Reg32e word(MachineType type, Register reg) {
    return Xbyak::Reg32e(reg.code, type == MachineType::I64 ? 64 : 32);
  }
  static Xbyak::Reg64 quad(Register reg) { return Xbyak::Reg64(reg.code); }
  static Xbyak::Reg sized(MachineType type, Register reg) { return quad(reg).changeBit(8 * size_of(type)); }
  static Xbyak::Xmm vector(Register reg) { return Xbyak::Xmm(reg.code - kGeneralRegisterCount); }
  static bool is_vector(Register reg) { return reg.code >= kGeneralRegisterCount; }

  Xbyak::Address memory(MachineType type, arch::Address address) const {
    const Xbyak::AddressFrame frame(8 * size_of(type));
    if (!address.base.is_valid()) return frame[rip + static_cast<const void*>(buffer.get() + address.offset)];
    const Xbyak::RegExp direct = Xbyak::RegExp(quad(address.base)) + static_cast<size_t>(address.offset);
    return frame[address.index.is_valid() ? direct + quad(address.index) * (1 << address.shift) : direct];
  }

  // Calls `emit` with a register or memory operand.
  template <typename Emit>
  void with(MachineType type, const arch::Operand& operand, Emit emit) {
    if (operand.kind == arch::Operand::Kind::Memory) {
      emit(memory(type, operand.address));
    } else if (is_vector(operand.reg)) {
      emit(vector(operand.reg));
    } else {
      emit(sized(type, operand.reg));
    }
  }

  void refer_to(arch::Label target, u32 origin) {
    fixups.push_back({static_cast<u32>(getSize()), origin, target});
    dd(0);
  }

  void jump_if(Flags flags, arch::Label target) {
    if (!try_short_jump(0x70 | flags, target)) {
      dw(0x800f | flags << 8);
      refer_to(target, getSize() + 4);
    }
  }

  bool try_short_jump(u8 opcode, arch::Label target) {
    const u32 position = labels[target.id];
    if (position >= kAlias || getSize() + 2 - position > 128) return false;
    db(opcode);
    db(static_cast<u8>(position - getSize() - 1));
    return true;
  }

  // Emits `body`, which is short, behind a jump over it.
  template <typename Body>
  void skip_if(Flags flags, Body body) {
    dw(0x70 | flags);
    const size_t start = getSize();
    body();
    rewrite(start - 1, getSize() - start, 1);
  }

  // Sets the flags. A floating-point Equal or NotEqual must also heed kParity.
  Flags compare(const Comparison& comparison);

  std::unique_ptr<u8[]> buffer;
  std::vector<u32> labels;
  std::vector<Fixup> fixups;
  std::vector<u32> frame_size_fields;
  u32 last_atomic = 0;
};

}  // namespace dewar::arch
