// The threads that help with a long collection. They are started when first needed, and sleep in between.
#pragma once

#include <functional>

#include "base/types.h"

namespace dewar::gc {

// With the thread that collects.
u32 worker_count();

// Runs `job(0)` on this thread, and `job(n)` on each helper that wakes before that returns; then waits for those.
// So a job must take its work from a common supply, and a helper that the system does not schedule delays nothing.
void run_on_workers(const std::function<void(u32 worker)>& job);

// Calls `action` once for each index below `count`, on any of the workers.
void parallel_for(size_t count, const std::function<void(size_t index)>& action);

}  // namespace dewar::gc
