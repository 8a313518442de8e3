// The VM's part in java.lang.ScopedValue. The library restores a thread's bindings in a finally block, which an
// exhausted stack or heap can defeat. So the VM then makes it forget them, and finds them again from the frames.
#pragma once

#include "runtime/threads/thread.h"

namespace dewar {

void forget_scoped_value_bindings(Thread& thread);

// Null if no frame has any.
Ref<> find_scoped_value_bindings(Thread& thread);

}  // namespace dewar
