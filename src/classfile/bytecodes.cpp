#include "classfile/bytecodes.h"

namespace dewar {
namespace {

struct Row {
  const char* name;
  u8 length;
  std::string_view effect;
};

constexpr Row kRows[] = {
#define BYTECODE(name, length, effect) {#name, length, effect},
#include "classfile/bytecodes.def"
#undef BYTECODE
};

constexpr u32 distance(Bytecode from, Bytecode to) { return static_cast<u32>(to) - static_cast<u32>(from); }

}  // namespace

const char* name_of(Bytecode bytecode) { return kRows[static_cast<u8>(bytecode)].name; }

std::string_view stack_effect_of(Bytecode bytecode) { return kRows[static_cast<u8>(bytecode)].effect; }

Instruction::Instruction(std::span<const u8> code, u32 bci)
    : at_(&code[bci]), bci_(bci), length_(kRows[*at_].length), opcode_(static_cast<Bytecode>(*at_)) {
  using enum Bytecode;
  const auto fold_local = [this](Bytecode first_short_form, Bytecode first_long_form) {
    const u32 number = distance(first_short_form, opcode_);
    local_ = number % 4;
    opcode_ = static_cast<Bytecode>(static_cast<u32>(first_long_form) + number / 4);
  };
  if (in_range(opcode_, iload_0, aload_3)) {
    fold_local(iload_0, iload);
  } else if (in_range(opcode_, istore_0, astore_3)) {
    fold_local(istore_0, istore);
  } else if (opcode_ == wide) {
    opcode_ = static_cast<Bytecode>(at_[1]);
    local_ = read16(2);
    length_ = opcode_ == iinc ? 6 : 4;
  } else if (is_switch()) {
    length_ = 4 - bci % 4 + 4 * (is_table() ? 3 + case_count() : 2 + 2 * case_count());
  } else if (length_ > 1) {
    local_ = at_[1];
  }
}

BasicType Instruction::local_type() const {
  return static_cast<BasicType>("IJFDL"[distance(is_load() ? Bytecode::iload : Bytecode::istore, opcode_)]);
}

i32 Instruction::immediate() const {
  if (opcode_ == Bytecode::sipush) return read16(1);
  return length_ == 6 ? read16(4) : static_cast<i8>(at_[length_ - 1]);
}

}  // namespace dewar
