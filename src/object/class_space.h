// Allocation in the class space (see address_space.h).
#pragma once

#include "object/class.h"

namespace dewar {

// A zeroed class with an empty dispatch table and room for that many virtual methods. Null if the space is full.
Class* allocate_class(size_t vtable_capacity);

}  // namespace dewar
