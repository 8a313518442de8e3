// The VM's half of java.lang.VirtualThread's protocol. The library schedules, parks and times virtual threads; the VM
// only announces the states that monitors cause, and lists the threads that may try for their monitor again.
#pragma once

#include "runtime/threads/thread.h"

namespace dewar {

// The values of VirtualThread.state that the VM uses. The library turns each that ends in "ing" into the next once the
// thread has unmounted.
enum class VirtualState : i32 {
  Running = 2,
  Blocking = 12,
  Blocked = 13,
  Waiting = 15,
  Wait = 16,
  TimedWaiting = 17,
  TimedWait = 18,
};

bool is_virtual_thread(Ref<> java_thread);
VirtualState virtual_state_of(Ref<> virtual_thread);
// Null if it is not mounted.
Thread* carrier_of(Ref<> virtual_thread);

// Thread.setCurrentThread: from now on `java_thread`, a virtual thread or the carrier, owns what the thread locks.
void switch_java_thread(Thread& thread, Ref<> java_thread);

// Each comes just before the thread unmounts. A timeout of 0 is none.
void announce_blocking(Ref<> virtual_thread);
void announce_waiting(Ref<> virtual_thread, i64 timeout_millis);

// A thread in Object.wait is now waiting for the monitor.
void announce_notified(Ref<> virtual_thread);

// Has the library run the thread again, if it is blocked or about to be. Takes a leaf lock.
void unblock(Ref<> virtual_thread);
// For the library's unblocker thread: waits for at least one such thread, and returns the head of their list.
Ref<> take_threads_to_unblock(Thread& thread);

}  // namespace dewar
