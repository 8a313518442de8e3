// The young collection: copies what is reachable from the roots and the dirty cards out of the young blocks.
#pragma once

#include "gc/references.h"

namespace dewar::gc {

// Whether there are blocks for the copies even if everything survives and packs badly. A young collection is started
// only then, so it never has to fail half-way.
bool has_room_to_scavenge();

void scavenge(SoftReferencePolicy soft_policy);

}  // namespace dewar::gc
