#include "runtime/threads/parking.h"

#include "os/thread.h"
#include "runtime/exceptions.h"
#include "runtime/threads/status.h"

namespace dewar {

void park(Thread& thread, bool is_absolute, i64 time) {
  if (thread.park_permit.take() || is_interrupted(thread) || time < 0 || (is_absolute && time == 0)) return;
  os::Deadline deadline;
  if (time > 0) deadline = is_absolute ? os::Deadline::at_wall_clock_millis(time) : os::Deadline::after_nanos(time);
  const StatusScope status(thread, time > 0 ? ThreadStatus::TimedParked : ThreadStatus::Parked);
  const SafeRegion safe(thread);
  thread.park_permit.wait(deadline);
}

void unpark(Ref<> java_thread) {
  if (Thread* target = thread_running(java_thread)) target->park_permit.raise();
}

void wake_interrupted(Ref<> java_thread) {
  if (Thread* target = thread_running(java_thread)) {
    target->park_permit.raise();
    target->wakeup.raise();
  }
}

Result<void> sleep(Thread& thread, i64 nanos) {
  if (nanos < 0) return raise(thread, exception::IllegalArgument, "nanosecond timeout value out of range");
  {
    const os::Deadline deadline = os::Deadline::after_nanos(nanos);
    const StatusScope status(thread, ThreadStatus::Sleeping);
    for (bool has_time_left = true; has_time_left && !is_interrupted(thread);) {
      const SafeRegion safe(thread);
      if (nanos == 0) os::yield_processor();
      has_time_left = nanos > 0 && thread.wakeup.wait(deadline);
    }
  }
  if (take_interrupt(thread)) return raise(thread, exception::Interrupted, "sleep interrupted");
  return {};
}

}  // namespace dewar
