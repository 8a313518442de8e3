// Membership of the set of threads that safepoints stop. For runtime/threads alone.
#pragma once

#include "runtime/threads/thread.h"

namespace dewar {

// A new thread, which is safe. `creator` is the current thread, or null if that is not attached.
Thread& create_thread(Thread* creator);

void set_current_thread(Thread* thread);

// `thread` is `remover` itself, or has never run. It must not be used afterwards.
void remove_thread(Thread& remover, Thread& thread);

}  // namespace dewar
