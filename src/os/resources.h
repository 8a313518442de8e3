// What the machine, or the container that the process is in, has to offer.
// These obey ActiveProcessorCount and UseContainerSupport.
#pragma once

#include "base/types.h"

namespace dewar::os {

// At least 1. It may change while the process runs.
u32 processor_count();

// In bytes.
u64 memory_limit();

// Whether a control group limits memory or processors.
bool is_containerized();

}  // namespace dewar::os
