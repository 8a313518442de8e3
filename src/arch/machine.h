// The vocabulary that the compiler and the assembler share: types, conditions and operations that any CPU has.
#pragma once

#include "base/types.h"

namespace dewar::arch {

// A register holds an I32 zero-extended, so that it can serve as an index. Narrower types exist only in memory.
enum class MachineType : u8 { I8, U8, I16, U16, I32, I64, F32, F64 };

constexpr bool is_floating(MachineType type) { return type >= MachineType::F32; }
constexpr u32 size_of(MachineType type) { return "\1\1\2\2\4\10\4\10"[static_cast<u8>(type)]; }

// For floating-point operands the unsigned conditions mean "unordered, or", and NotEqual includes unordered.
enum class Condition : u8 {
  Equal,
  NotEqual,
  Less,
  GreaterEqual,
  Greater,
  LessEqual,
  Below,
  AboveEqual,
  Above,
  BelowEqual,
  NoBits,  // left & right == 0
  AnyBits,
};

constexpr Condition negate(Condition condition, bool floating) {
  const u8 opposite = static_cast<u8>(condition) ^ 1;
  if (!floating || condition <= Condition::NotEqual) return static_cast<Condition>(opposite);
  return static_cast<Condition>(condition < Condition::Below ? opposite + 4 : opposite - 4);
}

// The same test with its operands exchanged.
constexpr Condition mirror(Condition condition) {
  using enum Condition;
  constexpr Condition kMirrors[] = {Equal, NotEqual,   Greater, LessEqual,  Less,   GreaterEqual,
                                    Above, BelowEqual, Below,   AboveEqual, NoBits, AnyBits};
  return kMirrors[static_cast<u8>(condition)];
}

// With Java's semantics: shift counts are masked, and MIN_VALUE / -1 wraps. A divisor is never zero.
enum class BinaryOp : u8 { Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Sar, Shr, RotateRight, MulHigh, UMulHigh };

enum class UnaryOp : u8 { Neg, Abs, Sqrt, Floor, Ceil, Rint, PopCount, LeadingZeros, TrailingZeros, ByteSwap };

struct Register {
  constexpr bool operator==(const Register&) const = default;
  constexpr bool is_valid() const { return code != kNone; }
  constexpr u64 bit() const { return u64{1} << code; }

  static constexpr u8 kNone = 0xff;
  u8 code = kNone;  // The general registers come first.
};

}  // namespace dewar::arch
