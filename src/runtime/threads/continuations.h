// jdk.internal.vm.Continuation: running one on a thread, and parking its frames in its chunk (stack_chunk.h).
//
// Parking abandons the C++ frames above the Java ones, without running destructors, and makes run_continuation return.
// When the continuation next runs, the call that its top frame was in returns 0. So C++ may park only where Java called
// it directly, and where it has nothing left to do.
#pragma once

#include "runtime/root.h"

namespace dewar {

class ParkedFrames;
class UnmountedWaiter;

// Why a continuation cannot park, numbered as in Continuation.pinnedReason.
enum class Pinning : i32 {
  None = 0,
  CriticalSection = 2,
  Native = 3,   // C or C++ lies between its frames: a native method, or the VM running a class initialiser, say.
  Monitor = 4,  // It holds one, and is no virtual thread, so the monitor belongs to the thread beneath.
};

// Before any of the following.
void prepare_continuations(Class& continuation_class);

// Starts or resumes it, and returns when it has parked or ended.
Result<void> run_continuation(Thread& thread, Handle<> continuation, bool is_virtual_thread);

// For the builtin Continuation.doYield: parks the innermost continuation, or returns why it cannot.
Result<Pinning> yield_continuation(Thread& thread);

// Of the running continuations, out to the innermost one of that scope.
Pinning pinning_within(Thread& thread, Ref<> scope);

// Null unless the continuation is parked.
ParkedFrames* parked_frames_of(Ref<> continuation);
Ref<> scope_of(Ref<> continuation);

// Parking a virtual thread that has to wait for a monitor takes three steps, with no poll after the second. That one
// may collect, and is false if the heap has no room for the frames.
bool can_unmount_virtual_thread(Thread& thread);
[[nodiscard]] bool prepare_to_unmount(Thread& thread);
[[noreturn]] void unmount_virtual_thread(Thread& thread, UnmountedWaiter& waiter);

}  // namespace dewar
