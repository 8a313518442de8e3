// What java.lang.Thread says about a thread: its state and its interrupt status.
#pragma once

#include "runtime/threads/thread.h"

namespace dewar {

// The values of Thread.FieldHolder.threadStatus, which are JVMTI's state bits.
enum class ThreadStatus : i32 {
  New = 0,
  Terminated = 0x2,
  Runnable = 0x5,
  Sleeping = 0xe1,
  Waiting = 0x191,
  TimedWaiting = 0x1a1,
  Parked = 0x291,
  TimedParked = 0x2a1,
  Blocked = 0x401,
};

// These allow for a null thread, and for one whose constructor has not got far.
ThreadStatus status_of(Ref<> java_thread);
void set_status(Ref<> java_thread, ThreadStatus status);
bool is_daemon(Ref<> java_thread);

// Null unless it is alive.
Thread* thread_running(Ref<> java_thread);

bool is_interrupted(const Thread& thread);
// Clears the status, and says whether it was set.
bool take_interrupt(Thread& thread);

// Whether Delays::nanos is kept, which costs two readings of the clock for each delay.
inline std::atomic<bool> are_delays_timed = false;

// The current thread has the status for the scope, which counts as one of its delays.
class StatusScope : Pinned {
 public:
  StatusScope(Thread& thread, ThreadStatus status, Monitor* awaited = nullptr);
  ~StatusScope();

 private:
  Thread& thread_;
  Delays& delays_;
  i64 start_nanos_;
};

}  // namespace dewar
