// Loading, linking and resolution recurse as deeply as their input says, with no Java frame to check the stack.
#pragma once

#include "base/address.h"
#include "runtime/exceptions.h"

namespace dewar {

// Throws StackOverflowError once half of the room below the Java limit is used. The first half lets code that has just
// caught one still load and initialise classes.
inline Result<void> check_native_stack(Thread& thread) {
  if (bits_of_pointer(__builtin_frame_address(0)) + kNativeStackReserve / 2 < thread.execution.native_stack_limit)
    return raise_stack_overflow(thread);
  return {};
}

}  // namespace dewar
