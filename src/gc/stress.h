// -XX:StressGC.
#pragma once

#include "base/flags.h"

namespace dewar::gc {

// Under the hardest stress threads get no allocation buffers, so that any allocation can be made to collect.
inline size_t stress_buffer_size() { return flags::StressGC < 64 ? 0 : kKiB; }

}  // namespace dewar::gc
