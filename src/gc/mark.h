// The first half of a full collection: finds every live object, and processes the references.
#pragma once

#include <vector>

#include "gc/heap_map.h"
#include "gc/references.h"

namespace dewar::gc {

struct Liveness {
  explicit Liveness(BlockIndex end) : marks(end), bytes_in_block(end) {}

  WordBitmap marks;                 // The first word of each live object.
  std::vector<u32> bytes_in_block;  // Meaningless for large objects.
};

void mark(Liveness& liveness, SoftReferencePolicy soft_policy);

}  // namespace dewar::gc
