// When the collector runs, and what the class library is told afterwards.
#pragma once

#include "runtime/threads/thread.h"

namespace dewar {

// A full collection, as for System.gc(). `cause` is for the log.
void collect_fully(Thread& thread, const char* cause);
void collect_clearing_soft_references(Thread& thread, const char* cause);

// Blocks until there has been a collection since it last returned, or until it is ended. One thread at most may use it.
void wait_for_collection(Thread& thread, os::Deadline deadline);
void end_wait_for_collection();

// -XX:StressGC waits for this, which comes once the first classes have their mirrors.
void allow_stress_collections();

// The references that collections have cleared, for the library's handler thread.
bool has_pending_references();
Ref<> take_pending_references();
void wait_for_pending_references(Thread& thread);

}  // namespace dewar
