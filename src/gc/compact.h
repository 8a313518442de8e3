// The second half of a full collection: slides the live objects of fragmented blocks together, in place, and frees the
// blocks left over. Everything is old afterwards.
//
// No forwarding address is stored in an object. The objects that start on one card move together, so a new address is
// a table entry for the card plus the number of live words before the object. That lets a single pass both update an
// object's references and move it.
#pragma once

#include "gc/mark.h"

namespace dewar::gc {

// Blocks that are nearly full stay as they are, unless the compaction is `thorough`. Pinned blocks always do.
void compact(Liveness& liveness, bool thorough);

}  // namespace dewar::gc
