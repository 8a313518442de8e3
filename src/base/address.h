// The only conversions between pointers and integers. The class library keeps native addresses in `long`s, and
// machine registers are integers; everywhere else a pointer stays a pointer.
#pragma once

#include "base/types.h"

namespace dewar {

template <typename T = void>
T* pointer_from_bits(u64 bits) {
  return reinterpret_cast<T*>(bits);  // NOLINT(performance-no-int-to-ptr)
}

template <typename T>
u64 bits_of_pointer(T* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

}  // namespace dewar
