// The VM's half of java.lang.VirtualThread's protocol. The library schedules, parks and times virtual threads; the VM
// only announces the states that monitors cause, and lists the threads that may try for their monitor again.
#pragma once

#include "runtime/threads/status.h"

namespace dewar {

// The values of VirtualThread.state that the VM tells apart. Once the thread has unmounted, the library turns Blocking,
// Waiting and TimedWaiting each into the next.
enum class VirtualState : i32 {
  New = 0,
  Running = 2,
  Parked = 4,
  Pinned = 5,
  TimedParked = 7,
  TimedPinned = 8,
  Blocking = 12,
  Blocked = 13,
  Waiting = 15,
  Wait = 16,
  TimedWaiting = 17,
  TimedWait = 18,
  Terminated = 99,
};

bool is_virtual_thread(Ref<> java_thread);
VirtualState virtual_state_of(Ref<> virtual_thread);
ThreadStatus status_of_virtual_thread(Ref<> virtual_thread);
Ref<> continuation_of(Ref<> virtual_thread);

// Null if it is not mounted. It is mounted a little before its frames are on the carrier, and a little after.
Thread* carrier_of(Ref<> virtual_thread);
bool is_running_on(Ref<> virtual_thread, const Thread& stopped_carrier);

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
