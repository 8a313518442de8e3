// The operations where Java's result is not simply that of C++, shared by the interpreter and constant folding.
// The build makes signed overflow wrap.
#pragma once

#include <cmath>
#include <limits>

#include "classfile/descriptor.h"

namespace dewar::java {

template <typename T>
constexpr i32 kShiftMask = 8 * sizeof(T) - 1;

// An integer divisor is not zero.
template <typename T>
T divide(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    if (right == -1) return -left;
  }
  return left / right;
}

template <typename T>
T remainder(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    return right == -1 ? 0 : left % right;
  } else {
    return std::fmod(left, right);
  }
}

template <typename T>
T shift_left(T value, i32 count) {
  return value << (count & kShiftMask<T>);
}

template <typename T>
T shift_right(T value, i32 count) {
  return value >> (count & kShiftMask<T>);
}

template <typename T>
T shift_right_unsigned(T value, i32 count) {
  return static_cast<std::make_unsigned_t<T>>(value) >> (count & kShiftMask<T>);
}

template <typename To, typename From>
To convert(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<From>(Limits::min())) return Limits::min();
    if (value >= static_cast<From>(Limits::max())) return Limits::max();
  }
  return static_cast<To>(value);
}

// What a method of that return type gives for an int (JVMS 6.5, ireturn).
inline i32 narrow(BasicType type, i32 value) {
  switch (type) {
    case BasicType::Boolean: return value & 1;
    case BasicType::Byte: return static_cast<i8>(value);
    case BasicType::Char: return static_cast<u16>(value);
    case BasicType::Short: return static_cast<i16>(value);
    default: return value;
  }
}

}  // namespace dewar::java
