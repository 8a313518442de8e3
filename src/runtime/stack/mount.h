// A continuation that is running on a thread. Its frames lie between the top of the stack, or the next mount, and the
// entry frame through which Continuation.enterSpecial called it.
#pragma once

#include "runtime/stack/execution_state.h"

namespace dewar {

struct Mount {
  Handle<> continuation;
  bool is_virtual_thread;
  Mount* outer;

  // The thread's state in enterSpecial.
  u8* exit_sp;
  InterpreterFrame* top_frame;
  EntryFrame* entry_frame;
  u64 lock_count;

  u64 pin_count = 0;  // Of Continuation.pin.
};

// Null unless the thread is running a virtual thread's frames.
inline const Mount* virtual_thread_mount(const ExecutionState& state) {
  const Mount* mount = state.mount;
  while (mount != nullptr && !mount->is_virtual_thread) mount = mount->outer;
  return mount;
}

}  // namespace dewar
