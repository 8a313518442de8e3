// A virtual thread that has given up its carrier to wait for a monitor, or in one.
//
// It takes part in the monitor's protocol as a sleeping thread does: it marks the lock word as having sleepers, and a
// release that finds the mark wakes one sleeper of each sort. So a virtual thread that cannot get a carrier never holds
// up a thread that has one. The woken thread tries for the lock before its frames are copied back.
#pragma once

#include <memory>

#include "runtime/threads/inflated_monitor.h"

namespace dewar {

class UnmountedWaiter : public QueueLinks<UnmountedWaiter> {
 public:
  // These two do not return if the thread unmounts. The first says whether it got the lock without.
  static bool lock(Thread& thread, Monitor& monitor);
  static void wait(Thread& thread, Monitor& monitor, i64 timeout_millis);

  // For the mounted thread, before it has its frames again. Unless it is still blocked, it owns the monitor, and the
  // waiter is deleted.
  enum class Outcome : u8 { StillBlocked, Entered, WaitEnded, WaitInterrupted };
  static Outcome resume(Thread& thread, UnmountedWaiter* waiter);

  // For the monitor's owner, which has taken the waiter from the wait set.
  void notify();
  // For a thread that has just released the monitor.
  static void wake_one(Monitor& monitor);

  const Monitor& monitor() const { return monitor_; }

  ~UnmountedWaiter();

 private:
  UnmountedWaiter(Thread& thread, Monitor& monitor);

  // Null if the thread has to keep its carrier.
  static std::unique_ptr<UnmountedWaiter> prepare(Thread& thread, Monitor& monitor);
  bool lock_or_queue();
  void queue();

  Monitor& monitor_;
  Ref<>* virtual_thread_;
  Monitor::Waiter in_wait_set_{.unmounted = this};
  u64 depth_before_wait_ = 0;  // 0 if it is only entering.
  bool is_queued_ = false;     // For the lock.
};

}  // namespace dewar
