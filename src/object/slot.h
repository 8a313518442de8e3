// One Java value of any type: a local variable, an operand, an argument or a result.
//
// All 64 bits are always written, and narrower values are zero-extended from 32 bits, because compiled code takes
// slots straight into registers. A long or a double is whole in the first of its two slots; the second is unused.
#pragma once

#include <bit>

#include "base/address.h"
#include "object/ref.h"

namespace dewar {

class Slot {
 public:
  Slot() = default;
  Slot(i32 value) : bits_(static_cast<u32>(value)) {}  // Also bool, i8, i16 and u16.
  Slot(i64 value) : bits_(value) {}
  Slot(float value) : bits_(std::bit_cast<u32>(value)) {}
  Slot(double value) : bits_(std::bit_cast<u64>(value)) {}
  Slot(std::nullptr_t) {}
  template <typename T>
  Slot(Ref<T> value) : bits_(value.bits()) {}

  static Slot from_bits(u64 bits) { return static_cast<i64>(bits); }
  u64 bits() const { return bits_; }

  // T is bool, an integer, a floating-point type or a Ref.
  template <typename T>
  T as() const {
    if constexpr (std::is_same_v<T, bool>) {
      return static_cast<u8>(bits_) != 0;
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(bits_);
    } else if constexpr (sizeof(T) == 4) {
      return std::bit_cast<T>(static_cast<u32>(bits_));
    } else {
      return std::bit_cast<T>(bits_);
    }
  }
  template <typename T = Object>
  Ref<T> ref() const {
    return as<Ref<T>>();
  }

  // The reference in place, for the collector to update or a Handle to borrow.
  Ref<>& ref_slot() { return *reinterpret_cast<Ref<>*>(&bits_); }

 private:
  static_assert(std::endian::native == std::endian::little);
  u64 bits_ = 0;
};

}  // namespace dewar
