#include "verifier/code_layout.h"

#include "classfile/bytecodes.h"

namespace dewar::verifier {
namespace {

// 0 if the length varies, or the opcode is not one.
constexpr u8 kFixedLengths[256] = {
#define BYTECODE(name, length, effect) length,
#include "classfile/bytecodes.def"
#undef BYTECODE
};

// These are 0 for an instruction that is malformed. The result may reach beyond the code.
u64 switch_length(std::span<const u8> bytecode, u32 bci) {
  ByteReader reader(bytecode.subspan(bci));
  const u32 header = 4 - bci % 4 + 4;
  reader.skip(header);
  const i64 first = static_cast<i32>(reader.read_u32());
  if (static_cast<Bytecode>(bytecode[bci]) == Bytecode::lookupswitch) return first < 0 ? 0 : header + 4 + 8 * first;
  const i64 last = static_cast<i32>(reader.read_u32());
  return last < first ? 0 : header + 8 + 4 * (last - first + 1);
}

u64 wide_length(std::span<const u8> bytecode, u32 bci) {
  using enum Bytecode;
  const auto widened = bci + 1 < bytecode.size() ? static_cast<Bytecode>(bytecode[bci + 1]) : nop;
  if (widened == iinc) return 6;
  return in_range(widened, iload, aload) || in_range(widened, istore, astore) || widened == ret ? 4 : 0;
}

u64 variable_length(std::span<const u8> bytecode, u32 bci) {
  switch (static_cast<Bytecode>(bytecode[bci])) {
    case Bytecode::tableswitch:
    case Bytecode::lookupswitch: return switch_length(bytecode, bci);
    case Bytecode::wide: return wide_length(bytecode, bci);
    default: return 0;
  }
}

}  // namespace

Result<void> CodeLayout::scan(std::span<const u8> bytecode, Reporter& reporter) {
  size_ = bytecode.size();
  starts_.assign(size_, 0);
  u8* const starts = starts_.data();
  for (u32 bci = 0; bci < bytecode.size();) {
    u64 length = kFixedLengths[bytecode[bci]];
    if (length == 0) [[unlikely]]
      length = variable_length(bytecode, bci);
    if (length == 0 || length > bytecode.size() - bci) [[unlikely]] {
      reporter.bci = bci;
      return reporter.reject("Bad instruction");
    }
    starts[bci] = 1;
    bci += length;
  }
  return {};
}

}  // namespace dewar::verifier
