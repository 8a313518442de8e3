#include "classfile/bytecodes.h"

#include <array>
#include <utility>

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

// What an opcode alone says of its instruction. Opcodes follow no pattern, so a table beats branching on them.
struct Form {
  Bytecode opcode;
  u8 length;
  u8 built_in_local;
  u8 operand_mask;
};

constexpr auto kForms = [] {
  using enum Bytecode;
  std::array<Form, kBytecodeCount> forms{};
  for (u32 code = 0; code < kBytecodeCount; ++code) {
    const u8 length = kRows[code].length;
    forms[code] = {static_cast<Bytecode>(code), length, 0, static_cast<u8>(length > 1 ? 0xff : 0)};
  }
  for (const auto& [first_short, first_long] : {std::pair(iload_0, iload), {istore_0, istore}}) {
    for (u32 number = 0; number <= distance(iload_0, aload_3); ++number) {
      Form& form = forms[static_cast<u32>(first_short) + number];
      form.opcode = static_cast<Bytecode>(static_cast<u32>(first_long) + number / 4);
      form.built_in_local = number % 4;
    }
  }
  return forms;
}();

}  // namespace

const char* name_of(Bytecode bytecode) { return kRows[static_cast<u8>(bytecode)].name; }

std::string_view stack_effect_of(Bytecode bytecode) { return kRows[static_cast<u8>(bytecode)].effect; }

Instruction::Instruction(std::span<const u8> code, u32 bci) : at_(&code[bci]), bci_(bci) {
  const Form form = kForms[*at_];
  opcode_ = form.opcode;
  length_ = form.length;
  local_ = form.built_in_local | (at_[form.length > 1 ? 1 : 0] & form.operand_mask);
  if (length_ != 0) [[likely]]
    return;
  if (opcode_ == Bytecode::wide) {
    opcode_ = static_cast<Bytecode>(at_[1]);
    local_ = read16(2);
    length_ = opcode_ == Bytecode::iinc ? 6 : 4;
  } else {
    length_ = 4 - bci % 4 + 4 * (is_table() ? 3 + case_count() : 2 + 2 * case_count());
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
