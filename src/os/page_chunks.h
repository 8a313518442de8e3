// Memory for arenas that grow large and fill what they take, as those of metadata do during start-up.
#pragma once

#include "base/arena.h"

namespace dewar::os {

// Large chunks arrive with their pages already present, which costs much less than a fault for each.
extern const ChunkSource kPageChunks;

}  // namespace dewar::os
