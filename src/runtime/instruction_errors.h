// Exceptions that instructions throw, worded the same in every tier.
#pragma once

#include "runtime/exceptions.h"

namespace dewar {

inline Thrown raise_division_by_zero(Thread& thread) { return raise(thread, exception::Arithmetic, "/ by zero"); }

inline Thrown raise_out_of_bounds(Thread& thread, i32 index, i32 length) {
  return raise(thread, exception::ArrayIndexOutOfBounds, "Index %d out of bounds for length %d", index, length);
}

}  // namespace dewar
