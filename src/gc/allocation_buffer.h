// A stretch of young memory, already zeroed, that one thread allocates from without synchronising.
// Its bounds are in the units of a reference, so `top` is the next object's reference.
#pragma once

#include "object/ref.h"

namespace dewar {

struct AllocationBuffer {
  // Null if it does not fit. `size` is aligned.
  Ref<> try_allocate(size_t size) {
    const u64 next = top + (size >> kReferenceShift);
    if (next > end) [[unlikely]]
      return nullptr;
    const Ref<> object = Ref<>::from_bits(top);
    top = next;
    return object;
  }

  u64 top = 0;
  u64 end = 0;
};

}  // namespace dewar
