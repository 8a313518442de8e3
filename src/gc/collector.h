// Running a collection. The runtime stops the world, retires the allocation buffers, and supplies the threads' roots
// through a RootSource.
#pragma once

#include "base/types.h"

namespace dewar::gc {

enum class Collection : u8 {
  Young,
  Full,
  LastResort,  // A full one that also clears every soft reference and leaves no holes.
};

// Which kind the state of the heap calls for, when allocation has used up its budget.
Collection due_collection();

// `cause` is for the log.
void collect(Collection collection, const char* cause);

// Whether collecting has all but stopped the program, which should get an OutOfMemoryError instead. It says so once.
bool take_thrashing_verdict();

}  // namespace dewar::gc
