// Decoding of bytecode that is known to be well formed.
#pragma once

#include <span>
#include <string_view>

#include "classfile/descriptor.h"

namespace dewar {

enum class Bytecode : u8 {
#define BYTECODE(name, length, effect) name,
#include "classfile/bytecodes.def"
#undef BYTECODE
};

constexpr u32 kBytecodeCount = static_cast<u32>(Bytecode::jsr_w) + 1;

const char* name_of(Bytecode bytecode);
std::string_view stack_effect_of(Bytecode bytecode);

constexpr bool in_range(Bytecode bytecode, Bytecode first, Bytecode last) {
  return first <= bytecode && bytecode <= last;
}

// One instruction. `wide` is folded away, and so are the forms with a built-in local: aload_2 reads as aload of 2.
class Instruction {
 public:
  Instruction(std::span<const u8> code, u32 bci);

  Bytecode opcode() const { return opcode_; }
  u32 bci() const { return bci_; }
  u32 length() const { return length_; }
  u32 next_bci() const { return bci_ + length_; }

  bool is_load() const { return in_range(opcode_, Bytecode::iload, Bytecode::aload); }
  bool is_store() const { return in_range(opcode_, Bytecode::istore, Bytecode::astore); }
  bool is_conditional_branch() const {
    return in_range(opcode_, Bytecode::ifeq, Bytecode::if_acmpne) || opcode_ == Bytecode::ifnull ||
           opcode_ == Bytecode::ifnonnull;
  }
  bool is_goto() const { return opcode_ == Bytecode::goto_ || opcode_ == Bytecode::goto_w; }
  bool is_jsr() const { return opcode_ == Bytecode::jsr || opcode_ == Bytecode::jsr_w; }
  bool is_switch() const { return opcode_ == Bytecode::tableswitch || opcode_ == Bytecode::lookupswitch; }
  bool is_return() const { return in_range(opcode_, Bytecode::ireturn, Bytecode::return_); }
  bool is_invoke() const { return in_range(opcode_, Bytecode::invokevirtual, Bytecode::invokedynamic); }
  bool falls_through() const {
    return !is_goto() && !is_jsr() && !is_switch() && !is_return() && opcode_ != Bytecode::athrow &&
           opcode_ != Bytecode::ret;
  }

  // Of a load, a store, iinc or ret.
  u32 local() const { return local_; }
  // Of a load or a store.
  BasicType local_type() const;
  // The constant of bipush or sipush, or the increment of iinc.
  i32 immediate() const;
  u16 pool_index() const { return opcode_ == Bytecode::ldc ? at_[1] : static_cast<u16>(read16(1)); }
  u32 branch_target() const { return bci_ + (length_ == 5 ? read32(1) : read16(1)); }
  // Of newarray.
  BasicType element_type() const { return static_cast<BasicType>("ZCFDBSIJ"[at_[1] - 4]); }
  // Of multianewarray.
  u32 dimensions() const { return at_[3]; }

  // Of either switch. Keys ascend.
  u32 default_target() const { return bci_ + switch_word(0); }
  u32 case_count() const { return is_table() ? static_cast<u32>(switch_word(2)) - switch_word(1) + 1 : switch_word(1); }
  i32 case_key(u32 index) const {
    return is_table() ? static_cast<i32>(switch_word(1) + index) : switch_word(2 + 2 * index);
  }
  u32 case_target(u32 index) const { return bci_ + switch_word(3 + (is_table() ? index : 2 * index)); }

 private:
  bool is_table() const { return opcode_ == Bytecode::tableswitch; }
  i16 read16(u32 offset) const { return static_cast<i16>(at_[offset] << 8 | at_[offset + 1]); }
  i32 read32(u32 offset) const { return read16(offset) << 16 | static_cast<u16>(read16(offset + 2)); }
  i32 switch_word(u32 index) const { return read32(4 - bci_ % 4 + 4 * index); }

  const u8* at_;
  u32 bci_;
  u32 length_;
  u16 local_ = 0;
  Bytecode opcode_;
};

}  // namespace dewar
