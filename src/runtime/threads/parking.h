// Blocking that another thread can end: LockSupport.park and Thread.sleep.
#pragma once

#include "runtime/root.h"

namespace dewar {

// Unsafe.park: `time` is milliseconds since the epoch if absolute, and else nanoseconds, with 0 for ever.
void park(Thread& thread, bool is_absolute, i64 time);

// Both do nothing to a thread that is not alive. The caller is managed; neither collects.
void unpark(Ref<> java_thread);
// Wakes the thread from park, sleep or wait. The library has already set its interrupt status.
void wake_interrupted(Ref<> java_thread);

// Thread.sleepNanos0, with its exceptions.
Result<void> sleep(Thread& thread, i64 nanos);

}  // namespace dewar
